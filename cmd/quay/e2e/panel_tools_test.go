package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

// openShell has an agent open a shell, and returns its panel.
func openShell(t *testing.T, q *rig.Quay, agent *rig.Agent, command string) *rig.Panel {
	t.Helper()
	answer := rig.MustCall(t, agent, "panel_open_shell", rig.ToolArgs{"command": command})
	at := strings.Index(answer, "term-")
	return q.Find(answer[at : at+len("term-a1b2c3d4")])
}

// withShell makes a shell the user's, with this start-up file for interactive
// terminals. The login shell that Quay reads its environment from skips it.
func withShell(t *testing.T, q *rig.Quay, shell, startUp string) {
	path, err := exec.LookPath(shell)
	if err != nil {
		t.Fatal(err)
	}
	q.Env["SHELL"], q.Env["ENV"] = path, filepath.Join(q.Dir, ".shrc")
	file := map[string]string{"bash": ".bashrc", "zsh": ".zshrc", "fish": ".config/fish/config.fish", "dash": ".shrc"}[shell]
	if shell == "fish" {
		startUp = "if test -t 0\n" + startUp + "\nend\n"
		q.Write(".local/share/fish/generated_completions/none", "") // or fish parses every manual page
	} else {
		startUp = "if [ -t 0 ]; then\n" + startUp + "\nfi\n"
	}
	q.WriteFile(filepath.Join(q.Dir, file), startUp)
}

func TestACommandWaitsAtThePromptOfEveryShell(t *testing.T) {
	t.Parallel()
	// Each start-up file asks a question, and is then slow until the test lets it go on.
	const slow = "\nsh -c 'echo loading; until [ -e go-on ]; do sleep 0.05; done'"
	for name, c := range map[string]struct{ shell, startUp string }{
		"bash":                {"bash", `read -n 1 -p 'Update? > ' key; echo "key=$key."`},
		"bash without pastes": {"bash", `bind 'set enable-bracketed-paste off'; read -s -n 1 -p 'Update? ' key; echo "key=$key."`},
		"zsh":                 {"zsh", `read -k 1 'key?Update? $ '; echo "key=$key."`},
		"fish":                {"fish", `bash -c 'read -n 1 -p "Update? " key; echo "key=$key."'`},
		"sh":                  {"dash", `printf 'Update? '; read key; echo "key=$key."`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q := rig.New(t).StandIns("claude")
			withShell(t, q, c.shell, c.startUp+slow)
			agent := q.Serve().Agent("claude", "builder")
			const command = `echo 'é; !! $(x) "y"' > ran`
			shell := openShell(t, q, agent, command).WaitText("Update?")
			shell.Type(map[bool]string{true: "n\r", false: "n"}[c.shell == "dash"])
			shell.WaitText("key=n.").WaitText("loading")
			q.WriteFile("go-on", "")

			// The user edits the line; had it run, the file would have its first name.
			shell.WaitText(command).Type("-edited")
			shell.WaitText("ran-edited").Type("\r")
			q.Wait("the edited command to run", func() bool {
				text, _ := os.ReadFile(filepath.Join(q.Project, "ran-edited"))
				return string(text) == "é; !! $(x) \"y\"\n"
			})
			if q.Exists("ran") {
				t.Error("the command ran before the user pressed Return")
			}
		})
	}
}

func TestTheLongestCommandArrivesWhole(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"bash", "zsh", "fish", "dash"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q := rig.New(t).StandIns("claude")
			withShell(t, q, name, "true")
			word := strings.Repeat("x", 4000-len("echo  > ran"))
			openShell(t, q, q.Serve().Agent("claude", "builder"), "echo "+word+" > ran").WaitText("x > ran").Type("\r")
			q.Wait("the command to run", func() bool {
				text, _ := os.ReadFile(filepath.Join(q.Project, "ran"))
				return string(text) == word+"\n"
			})
		})
	}
}

// TestEveryFullPeerCallsThePanelToolsUnasked runs each real CLI in the mode in
// which it asks before every other tool.
func TestEveryFullPeerCallsThePanelToolsUnasked(t *testing.T) {
	eachKind(t, fullPeers, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		// A launch prompt, and one that starts with a dash, is the hardest case.
		const prompt = "- note this\nfor later"
		q.Model.On("note this", model.Call("next_add", rig.ToolArgs{"title": "Drop the legacy table"}))
		// Quay adds to the user's own rules and plugins.
		q.Open(kind, "builder", "--prompt="+prompt, "--env", `OPENCODE_PERMISSION={"*":"ask"}`, "--env", "CLAUDE_CODE_PLUGIN_DIRS="+t.TempDir(),
			"--flags="+map[string]string{"claude": "--allowedTools Read"}[kind])
		if request := q.WaitPrompt(kind, prompt); !strings.Contains(request.Body, "next_add") || !strings.Contains(request.Body, "never sign in") {
			t.Errorf("the first request lacks the tools or their instructions; it offers %v", request.Tools)
		}
		if got := q.WaitResult("note this"); !strings.Contains(got, "The user has been asked") {
			t.Errorf("the model was told %q", got)
		}
	})
}

func TestALaunchPromptIsNeverAShellCommand(t *testing.T) {
	eachKind(t, rig.RealKinds, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		q.Open(kind, "builder", "--prompt=!touch ran")
		q.Wait("the prompt to go somewhere", func() bool { return q.Exists("ran") || len(q.Model.Requests()) > 0 })
		if q.Exists("ran") {
			t.Error("the prompt was run in a shell")
		}
	})
}
