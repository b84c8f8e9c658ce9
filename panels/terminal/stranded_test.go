package terminal_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"quay/panels/api"
	"quay/panels/panelstest"
)

func TestAConversationThatCannotFollowItsProjectIsNotResumed(t *testing.T) {
	for leftBehind, want := range map[string]string{"talk": "started with []", "an-earlier-one": "started with [--resume talk]"} {
		w := panelstest.Open(t)
		w.Install("grok", `echo "started with [$*]"; exec cat`)
		id := w.Start(api.Spec{Kind: "grok", Name: "one", Flags: "--first"})
		w.Quit()
		file := filepath.Join(w.Folders.Data, "workspace.json")
		moved := `$0, "session": "talk", "talked": true, "left_behind": "` + leftBehind + `"`
		saved := regexp.MustCompile(`"id": ?"`+id+`"`).ReplaceAll(panelstest.Must(os.ReadFile(file))(t), []byte(moved))
		panelstest.Check(t, os.WriteFile(file, []byte(strings.ReplaceAll(string(saved), "--first", "")), 0o600))
		w.Reopen()
		panelstest.Must(w.Script.Terminals.Type(id, nil))(t) // It wakes the agent.
		w.WaitText(id, want)
		if warning := w.Panel(id).ResumeWarning; strings.Contains(warning, "its project has moved") != (leftBehind == "talk") {
			t.Errorf("with %s left behind it says %q", leftBehind, warning)
		}
	}
}
