//go:build unix

package launch_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/panelstest"
)

func TestCommonShellsReportAFailureAndStillReadTheUsersFiles(t *testing.T) {
	for shell, own := range map[string]struct{ file, text string }{
		"bash": {".bashrc", "export PROMPT_COMMAND='PS1=\"mine $?> \"'\nfalse\n"},
		"zsh":  {"zsh/.zshrc", "PROMPT='mine %?> '\n"},
		"fish": {".config/fish/config.fish", "function fish_prompt; echo \"mine $status> \"; end\n"},
	} {
		t.Run(shell, func(t *testing.T) {
			path, err := exec.LookPath(shell)
			if err != nil {
				t.Skip(err)
			}
			t.Parallel()
			w, home := panelstest.Open(t), t.TempDir()
			file := filepath.Join(home, own.file)
			panelstest.Check(t, os.MkdirAll(filepath.Dir(file), 0o700))
			panelstest.Check(t, os.WriteFile(file, []byte(own.text), 0o600))
			// Without this folder fish would start to read every manual page.
			panelstest.Check(t, os.MkdirAll(filepath.Join(home, ".local/share/fish/generated_completions"), 0o700))
			id := w.Start(api.Spec{Kind: agents.Shell, Variables: map[string]string{"SHELL": path, "HOME": home, "ZDOTDIR": filepath.Join(home, "zsh")}})
			if w.WaitText(id, "mine "); w.Panel(id).Unread {
				t.Error("a shell that has run nothing is marked")
			}
			panelstest.Must(w.Script.Terminals.Type(id, []byte("sh -c 'exit 7'\r")))(t)
			w.WaitPanel(id, "the failure", func(p *api.Panel) bool { return p.Failure.Code == 7 && p.Unread })
			w.WaitText(id, "mine 7>")
			panelstest.Must(w.Script.Terminals.Type(id, []byte("true\r")))(t)
			w.WaitPanel(id, "the failure to go", func(p *api.Panel) bool { return p.Failure.Code == 0 })
		})
	}
}
