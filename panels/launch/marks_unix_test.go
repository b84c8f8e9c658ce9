//go:build unix

package launch_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/panelstest"
	"quay/term"
)

func TestCommonShellsReportAFailureAndStillReadTheUsersFiles(t *testing.T) {
	for shell, own := range map[string]struct{ file, text string }{
		"bash": {".bashrc", "export PROMPT_COMMAND='PS1=\"mine $?> \"'\nfalse\n"},
		"zsh":  {"zsh/.zshrc", "PROMPT='mine %?> '\n"},
		"fish": {".config/fish/config.fish", "function fish_prompt; echo \"mine $status> \"; end\n"},
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			w, id, _ := startShell(t, shell, own.file, own.text)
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

func TestPromptsAreMarkedWhateverTheUsersFilesDo(t *testing.T) {
	const fishFile, fishPrompt = ".config/fish/config.fish", "function fish_prompt; printf 'top\\nmine %s> ' $status; end\n"
	for name, own := range map[string]struct{ file, text string }{
		"bash stock":        {},
		"bash hook":         {".bashrc", `set -u; PROMPT_COMMAND='PS1="top\nmine $?> "; # a comment'`},
		"bash list":         {".bashrc", `PROMPT_COMMAND=(true 'PS1="top\nmine $?> "')`},
		"bash marks itself": {".bashrc", `PS1='\[\e]133;D\a\e]133;A\a\]top\nmine $?> \[\e]133;B\a\]'`},
		"zsh stock":         {".zshrc", "# With no such file, zsh opens a questionnaire."},
		"zsh hook":          {".zshrc", "precmd() { PS1=lost }; mine() { PS1=$'top\\nmine %?> ' }; precmd_functions=(mine)"},
		"zsh marks itself":  {".zshrc", `precmd() { printf '\e]133;D;%s\a' $? }; PS1=$'%{\e]133;A\a%}top\nmine %?> '`},
		"fish stock":        {},
		"fish prompt":       {fishFile, fishPrompt},
		"fish marks itself": {fishFile, fishPrompt + `function mine --on-event fish_prompt; printf '\e]133;D\a\e]133;A\a'; end`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, id, home := startShell(t, strings.Fields(name)[0], own.file, own.text)
			terminal := w.User.Panels.Surface(id).(*term.Terminal)
			// Each line is typed at its prompt, since what is typed ahead is echoed before that.
			run := func(line string) {
				w.Wait("a prompt that is ready", func() bool { return terminal.Modes().BracketedPaste })
				panelstest.Must(w.Script.Terminals.Type(id, []byte(line+"\r")))(t)
			}
			var selected string
			lastCommandHas := func(text string) {
				w.Wait("a marked command with "+text, func() bool {
					terminal.SelectLastCommand()
					selected = terminal.SelectedText()
					return strings.Contains(selected, text)
				})
			}
			run("seq 100 300")
			lastCommandHas("\n300")
			run("sh -c 'seq 400 600; exit 7'")
			lastCommandHas("\n600")
			if strings.Contains(selected, "\n300") || !strings.Contains(selected, "exit 7'\n400\n") || !strings.HasSuffix(selected, "\n600") {
				t.Errorf("the last command is %q", selected)
			}
			if strings.Contains(own.text, "mine") {
				if w.WaitText(id, "mine 7>"); !strings.HasPrefix(selected, "top\nmine 0> sh") {
					t.Errorf("the last command starts with %.40q", selected)
				}
			}
			w.WaitPanel(id, "the failure", func(p *api.Panel) bool { return p.Failure.Code == 7 })
			for _, want := range []string{"seq 400 600", "seq 100 300"} {
				terminal.JumpToPrompt(-1)
				terminal.SelectFrom(term.Point{}, term.ByLine)
				terminal.SelectTo(term.Point{Row: 1})
				if top := terminal.SelectedText(); !strings.Contains(top, want) {
					t.Errorf("a jump shows %q, want %q", top, want)
				}
			}
			if text, _ := os.ReadFile(filepath.Join(home, own.file)); string(text) != own.text {
				t.Errorf("the user's file is now %q", text)
			}
		})
	}
}

// startShell starts a real shell in a home of its own, which has one file unless that is "".
func startShell(t *testing.T, shell, file, text string) (w *panelstest.Workspace, id, home string) {
	path, err := exec.LookPath(shell)
	if err != nil {
		t.Skip(err)
	}
	w, home = panelstest.Open(t), t.TempDir()
	variables := map[string]string{"SHELL": path, "HOME": home}
	if file != "" {
		file = filepath.Join(home, file)
		panelstest.Check(t, os.MkdirAll(filepath.Dir(file), 0o700))
		panelstest.Check(t, os.WriteFile(file, []byte(text), 0o600))
	}
	if shell == "zsh" {
		variables["ZDOTDIR"] = filepath.Dir(file)
	}
	// Without this folder fish would start to read every manual page.
	panelstest.Check(t, os.MkdirAll(filepath.Join(home, ".local/share/fish/generated_completions"), 0o700))
	return w, w.Start(api.Spec{Kind: agents.Shell, Variables: variables}), home
}
