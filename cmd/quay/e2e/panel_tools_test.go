package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/cmd/quay/e2e/rig/peer"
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

func TestBadCallsGetASentenceAndOpenNothing(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	agent := q.Agent("claude", "builder")
	for _, c := range []struct {
		tool string
		args any
		want string
	}{
		{"panel_close", rig.ToolArgs{"id": agent.ID}, "The user closes their own panels — ask them to close it rather than closing it for them."},
		{"panel_open_shell", rig.ToolArgs{"command": "touch ran\n"}, "one line"},
		{"panel_open_shell", rig.ToolArgs{"command": "touch ran\r"}, "one line"},
		{"panel_open_shell", rig.ToolArgs{"command": "touch ran\x0f"}, "U+000F"},
		{"panel_open_shell", rig.ToolArgs{"command": "a\x1b[201~"}, "U+001B"},
		{"panel_open_shell", rig.ToolArgs{"command": "ls \u202egpj.sh"}, "U+202E"},
		{"panel_open_shell", rig.ToolArgs{"command": strings.Repeat("x", 4001)}, "limit is 4000"},
		{"panel_open_shell", rig.ToolArgs{"command": "ls", "run": "true"}, `no argument "run"`},
		{"panel_open_shell", map[string]int{"command": 1}, "must be a string"},
		{"panel_open_agent", rig.ToolArgs{"brief": "x"}, `"placement" is required`},
		{"panel_open_agent", rig.ToolArgs{"brief": "x", "placement": "here"}, `"worktree" or "checkout"`},
		{"panel_open_agent", rig.ToolArgs{"brief": " ", "placement": "checkout"}, "brief is empty"},
		{"panel_open_agent", rig.ToolArgs{"brief": "x\U000E0041", "placement": "checkout"}, "could not see"},
		{"panel_open_agent", rig.ToolArgs{"brief": "x", "placement": "checkout", "agent": "command"}, "not a kind of agent"},
		{"panel_open_agent", rig.ToolArgs{"brief": "x", "placement": "checkout", "skip_permissions": "true"}, "no argument"},
		{"panel_open_agent", rig.ToolArgs{"brief": " /add-dir /", "placement": "checkout"}, "take for a command"},
		{"next_add", rig.ToolArgs{"title": "!touch ran"}, "take for a command"},
		{"next_add", rig.ToolArgs{"title": "a\nb"}, "one line"},
		{"next_add", rig.ToolArgs{"title": "a", "content": strings.Repeat("x", 100_001)}, "limit is 100000"},
	} {
		if got := agent.Call(c.tool, c.args); !got.IsError || !strings.Contains(got.Text, c.want) {
			t.Errorf("%s %.80v: got %+v, want a refusal with %q", c.tool, c.args, got, c.want)
		}
	}
	if panels := q.Panels(); len(panels) != 1 {
		t.Errorf("the panels are %v", panels)
	}
}

// TestNoToolTakesACredentialOrRunsAnything pins every argument, so that a new
// one is weighed against what the tools must never do.
func TestNoToolTakesACredentialOrRunsAnything(t *testing.T) {
	t.Parallel()
	session, err := rig.New(t).StandIns("claude").Serve().Agent("claude", "builder").Peer.Session(t.Context(), peer.Panels)
	if err != nil {
		t.Fatal(err)
	}
	if got := session.InitializeResult().Instructions; !strings.Contains(got, "never sign in as the user and never run a command") {
		t.Errorf("the instructions are %q", got)
	}
	want := map[string]string{
		"panel_list": "", "panel_open_shell": "command", "panel_open_agent": "agent brief placement", "next_add": "content title",
		"panel_open_browser": "purpose url",
	}
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		var schema struct{ Properties map[string]json.RawMessage }
		text, _ := json.Marshal(tool.InputSchema)
		json.Unmarshal(text, &schema)
		var names []string
		for name := range schema.Properties {
			names = append(names, name)
		}
		slices.Sort(names)
		if arguments, known := want[tool.Name]; !strings.HasPrefix(tool.Name, "memory_") && (!known || arguments != strings.Join(names, " ")) {
			t.Errorf("%s takes %v", tool.Name, names)
		}
	}
}

func TestPanelListShowsOnlyTheCallersProject(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	agent := q.Agent("claude", "builder")
	q.Open("powershell", "elsewhere", "--project", q.Dir)
	shell := openShell(t, q, agent, "npm run dev")
	want := fmt.Sprintf(`[{"id":%q,"kind":"claude","title":"builder","url":"","driver":"","you":true},`+
		`{"id":%q,"kind":"shell","title":"npm run dev","url":"","driver":""}]`, agent.ID, shell.ID)
	if got := rig.MustCall(t, agent, "panel_list", rig.ToolArgs{}); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAnAgentCannotFloodTheUser(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	agent, accepted := q.Agent("claude", "builder"), make(chan bool)
	for range 20 {
		go func() {
			result, err := agent.Peer.Call(t.Context(), "panel_open_shell", rig.ToolArgs{})
			accepted <- err == nil && !result.IsError
		}()
	}
	shells := 0
	for range 20 {
		if <-accepted {
			shells++
		}
	}
	if panels := q.Panels(); shells != 5 || len(panels) != 6 {
		t.Errorf("%d calls were accepted, and the panels are %v", shells, panels)
	}
	var last peer.Result
	for i := 0; i < 12 && !last.IsError; i++ {
		last = agent.Call("next_add", rig.ToolArgs{"title": fmt.Sprint("item ", i)})
	}
	if !strings.Contains(last.Text, "too many things") {
		t.Errorf("the last answer was %+v", last)
	}
	rig.MustCall(t, q.Agent("claude", "other"), "next_add", rig.ToolArgs{"title": "another agent is still heard"})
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
