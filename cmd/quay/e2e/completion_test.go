package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

func TestTabCompletesInEachShell(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("codex")
	q.WriteFile(filepath.Join(q.Bin, "quay"), "#!/bin/sh\nexec '"+q.Binary+`' "$@"`)
	q.WriteFile("shop/total.go", "")
	rig.WantText(t, q.Refused("completion", "tcsh"), "bash, zsh, fish or powershell")
	q.Serve()
	reviewer := q.Agent("codex", "reviewer")
	const hostile = "rev$(touch ran)`touch ran`"
	q.Agent("codex", hostile)
	q.Run("next", "add", hostile)
	for shell, start := range map[string]string{
		"bash --norc":      ". /usr/share/bash-completion/bash_completion; . <(quay completion bash)",
		"zsh -f":           "autoload compinit; compinit -uD; . <(quay completion zsh)",
		"fish --no-config": "set fish_autosuggestion_enabled 0; quay completion fish | source",
	} {
		panel := q.Open("command", shell, "--command=exec "+shell)
		panel.Type(start + "; expr 1200 + 34\r")
		panel.WaitText("1234")
		for _, step := range []struct{ typed, want string }{
			{"quay sen\trev\t", "quay send reviewer"},
			{"quay read " + reviewer.ID[:len(reviewer.ID)-1] + "\t", "quay read " + reviewer.ID},
			{"quay new anti\t--wor\t--project sh\t", "quay new antigravity --worktree --project shop"},
			{"quay next done \t", "quay next done 1"},
			{"quay swarm revi\t", "quay swarm review"},
			{"quay ./sh\t", "quay ./shop"},
			{"quay close \t\t", "touch ran"},
		} {
			// Ctrl+U empties the line.
			panel.Type("\x15" + step.typed)
			panel.WaitText(step.want)
		}
		if screen := panel.Screen(); q.Exists("ran") || strings.Contains(screen, "$(") {
			t.Errorf("an agent's text reached %s as it is:\n%s", shell, screen)
		}
		q.Run("close", panel.ID)
	}
}
