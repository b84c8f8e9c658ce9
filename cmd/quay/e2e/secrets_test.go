package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/peer"
	"quay/memory"
	"quay/panels/git/gittest"
)

func TestSecretsReachNoNameCardOrSavedTask(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	gittest.Git(t, q.Project, "init", "--quiet")
	gittest.Git(t, q.Project, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--allow-empty", "-m", "Start")
	q.WriteFile(filepath.Join(q.QuayHome, "config", "projects.toml"), fmt.Sprintf("[projects.%q.env]\nSHOP_PASSWORD = 'walnutgrove'\n", q.Project))
	// The file is outside the project, whose own files the records of turns keep exactly.
	imported := filepath.Join(t.TempDir(), "cards.jsonl")
	q.WriteFile(imported, `{"session_id":"old","repo":"`+filepath.Base(q.Project)+`","title":"Try walnutgrove, MAPS_KEY=`+strings.Repeat("9f3c07be", 4)+`"}`)
	q.Run("memory", "import", imported)
	q.Serve()
	leak := regexp.MustCompile(`.{0,60}(hunter2|walnut|plumtree|9f3c07be)`)

	q.Run("new", "claude", "--worktree", "--prompt=DB_PASSWORD=hunter2x9 fails at login")
	q.Run("close", q.Run("new", "claude", "--worktree", "--env=MAIL_TOKEN=plumtree41", "--prompt=use plumtree41 or walnutgrove"))
	branches := gittest.Git(t, q.Project, "branch")
	rig.WantText(t, branches, "db-password-masked-fails-at-login", "use-masked-or-masked")

	// The task is cut at 200 characters, in the middle of the value.
	agent := q.Agent("claude", "builder")
	agent.Hook(peer.Hook{Event: "UserPromptSubmit", Prompt: strings.Repeat("word ", 38) + "in walnutgrove"})
	agent.Call("memory_capture", memory.Notes{Title: "Sent with plumtree41"})
	told := fmt.Sprint(agent.Call("quay_list_agents", struct{}{}))
	rig.WantText(t, told, "word in [masked")
	cards := q.Run("memory", "export")
	rig.WantText(t, cards, "Sent with [masked]", "Try [masked], MAPS_KEY=[masked]")
	q.Run("quit")

	if found := leak.FindAllString(branches+told+cards, -1); found != nil {
		t.Errorf("in clear: %q", found)
	}
	err := filepath.WalkDir(filepath.Join(q.QuayHome, "data"), func(path string, entry fs.DirEntry, err error) error {
		// A terminal's saved text is what its screen showed.
		if data, _ := os.ReadFile(path); leak.MatchString(path) || !strings.Contains(path, "terminals") && leak.Match(data) {
			t.Errorf("%s holds %q", path, leak.Find(data))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
