package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/git/gittest"
)

func TestARealCLIGetsATasksImageAndIsForkedAndReopened(t *testing.T) {
	rig.Slow(t)
	for _, cli := range []string{"claude", "codex", "gemini", "pi", "opencode", rig.OpenCode2} {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			q, kind := rig.New(t).Real(cli), strings.TrimSuffix(cli, "2")
			gittest.Init(t, q.Project)
			// Gemini asks about each new worktree, until the user trusts the folder that holds them.
			q.WriteFile(filepath.Join(q.Env["HOME"], ".gemini", "trustedFolders.json"), fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, q.QuayHome))
			q.Model.On("Try it in green", model.Shell("touch green"), model.Say("It is green."))
			w := q.Window()
			var picture bytes.Buffer
			if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 40, 30))); err != nil {
				t.Fatal(err)
			}
			q.WriteFile(filepath.Join(q.Root, "picture.png"), picture.String())
			q.Exec("sh", "-c", `xclip -selection clipboard -target image/png "$0" >/dev/null 2>&1`, filepath.Join(q.Root, "picture.png"))

			w.Key("ctrl+shift+Return")
			w.Type("Match the mockup ")
			w.Key("ctrl+v", "ctrl+Return")
			first := q.WaitPrompt(kind, "Match the mockup")
			// The others are given only the path, which their model can read.
			if attached := strings.Contains(first.Body, base64.StdEncoding.EncodeToString(picture.Bytes()[:24])); !attached && (kind == "claude" || kind == "codex") || !strings.Contains(first.Body, "/images/image-") {
				t.Errorf("the image did not go with the prompt %q", first.Prompt)
			}
			q.Find("match-the-mockup").WaitText("ACK")
			q.Wait("the conversation to be known", func() bool {
				saved, _ := os.ReadFile(filepath.Join(q.QuayHome, "data", "workspace.json"))
				return bytes.Contains(saved, []byte(`"session"`))
			})
			original := worktreesOf(t, q.Project)[0]
			q.WriteFile(filepath.Join(original, "draft.txt"), "unfinished")
			rig.WaitFocused(q, w, "match-the-mockup")

			rig.FromPalette(w, "fork the conversation")
			w.Type("Try it in green")
			w.Key("ctrl+Return")
			if forked := q.WaitPrompt(kind, "Try it in green"); !strings.Contains(forked.Body, "Match the mockup") {
				t.Errorf("the fork lacks the conversation: %s", forked.Prompt)
			}
			fork, trees := q.Find("try-it-in-green"), worktreesOf(t, q.Project)
			copied := trees[1-slices.Index(trees, original)]
			rig.WaitFocused(q, w, "try-it-in-green")
			q.Wait("the fork's command", func() bool {
				if fork.Info().Status == "waiting" || fork.Shows("Allow once") {
					w.Key("Return")
				}
				return q.Exists(filepath.Join(copied, "green")) || q.Exists(filepath.Join(original, "green"))
			})
			if draft, _ := os.ReadFile(filepath.Join(copied, "draft.txt")); string(draft) != "unfinished" || q.Exists(filepath.Join(original, "green")) {
				t.Errorf("the fork does not work in a copy of its own: it has the draft %q", draft)
			}
			fork.WaitText("It is green.")

			q.Run("send", "match-the-mockup", "And the original?")
			if body := q.WaitPrompt(kind, "And the original?").Body; strings.Contains(body, "Try it in green") {
				t.Error("the fork's turn is in the original conversation")
			}
			q.Run("close", "try-it-in-green")
			w.Key("ctrl+alt+shift+t")
			q.Find("try-it-in-green")
			q.Run("send", "try-it-in-green", "Still there?")
			if body := q.WaitPrompt(kind, "Still there?").Body; !strings.Contains(body, "It is green.") || strings.Contains(body, "And the original?") {
				t.Error("the reopened panel is not in the fork's conversation")
			}
		})
	}
}
