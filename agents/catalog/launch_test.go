package catalog

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"quay/agents"
	"quay/agents/agentstest"
)

const (
	token  = "secret-token"
	prompt = "Fix the \"bug\" & 100% of $it\nin two lines"
)

func lookup(t *testing.T, kind agents.Kind) agents.CLI {
	t.Helper()
	cli, err := BuiltIn().Lookup(kind)
	if err != nil {
		t.Fatal(err)
	}
	return cli
}

func start(t *testing.T, kind agents.Kind, options agents.Options, host agents.Host) agents.Command {
	t.Helper()
	return agentstest.Start(t, lookup(t, kind), options, host)
}

// argv splits a command line at spaces, and expands the words in capitals.
func argv(os, line string) []string {
	notify := `notify=["/opt/Quay/quay","quay-codex-notify"]`
	if os == "windows" {
		notify = `notify=["C:\\Program Files\\Quay's\\quay.exe","quay-codex-notify"]`
	}
	long := map[string][]string{
		"PROMPT":  {prompt},
		"COMMAND": {"make && echo 'done'"},
		"ALLOW":   {"--allowedTools=mcp__quay,mcp__quay-panels"},
		"MCP": {"--mcp-config", `{"mcpServers":{` +
			`"quay":{"type":"http","url":"http://127.0.0.1:50362/mcp","headers":{"Authorization":"Bearer ${CLAUDE_EVENTS_TOKEN}"}},` +
			`"quay-panels":{"type":"http","url":"http://127.0.0.1:50362/mcp/panels","headers":{"Authorization":"Bearer ${CLAUDE_EVENTS_TOKEN}"}}}}`},
		"OVERRIDES": {
			"-c", `mcp_servers.quay.url="http://127.0.0.1:50362/mcp"`,
			"-c", `mcp_servers.quay.bearer_token_env_var="QUAY_A2A_TOKEN"`,
			"-c", `mcp_servers.quay.default_tools_approval_mode="approve"`,
			"-c", `mcp_servers.quay-panels.url="http://127.0.0.1:50362/mcp/panels"`,
			"-c", `mcp_servers.quay-panels.bearer_token_env_var="QUAY_A2A_TOKEN"`,
			"-c", `mcp_servers.quay-panels.default_tools_approval_mode="approve"`,
			"-c", `shell_environment_policy.set.QUAY_A2A_TOKEN=""`,
			"-c", notify,
		},
	}
	long["SIGNALS"] = []string{"--plugin-dir=/data/quay-bridge", `--settings={"statusLine":{"type":"command","command":"'/opt/Quay/quay' quay-claude-status"}}`}
	if os == "windows" {
		long["SIGNALS"] = []string{`--plugin-dir=C:\Local\quay-bridge`}
	}
	var args []string
	for word := range strings.FieldsSeq(line) {
		if expanded, ok := long[word]; ok {
			args = append(args, expanded...)
		} else {
			args = append(args, strings.ReplaceAll(word, "·", " "))
		}
	}
	return args
}

// TestEveryLaunch pins the command line and the whole environment of each kind,
// on each system, in both permission modes, with and without a launch prompt.
func TestEveryLaunch(t *testing.T) {
	const pwsh = "pwsh.exe -NoProfile -NoLogo"
	// In a line, SKIP stands for ask or skip, FLAGS for the custom flags, and
	// START for the prompt's arguments. A dot in the middle is a space.
	cases := []struct {
		kind                          agents.Kind
		unix, windows, windowsPrompt  string
		ask, skip, start, darwinExtra string
		env                           map[string]string
	}{
		{kind: "claude", unix: "claude SIGNALS SKIP FLAGS START MCP", windows: "claude.exe SIGNALS SKIP FLAGS START MCP",
			ask: "ALLOW", skip: "--dangerously-skip-permissions", start: "PROMPT", env: map[string]string{
				"CLAUDE_EVENTS_URL": "http://127.0.0.1:50362", "CLAUDE_EVENTS_TOKEN": token,
				"CLAUDE_EVENTS_TAG": "term-a1b2c3d4", "CLAUDE_EVENTS_TOOLS": "full",
			}},
		{kind: "codex", unix: "codex SKIP FLAGS OVERRIDES START", windows: "codex.exe SKIP FLAGS OVERRIDES START",
			skip: "--dangerously-bypass-approvals-and-sandbox", start: "PROMPT"},
		{kind: "opencode", unix: "opencode --port 4096 SKIP FLAGS START", windows: "opencode.exe --port 4096 SKIP FLAGS START",
			skip: "--auto", start: "--prompt PROMPT", env: map[string]string{
				"OPENCODE_SERVER_USERNAME": "opencode", "OPENCODE_SERVER_PASSWORD": "password",
				"OPENCODE_PERMISSION": `{"quay_*":"allow","quay-panels_*":"allow"}`,
				"OPENCODE_CONFIG_CONTENT": `{"mcp":{` +
					`"quay":{"type":"remote","url":"http://127.0.0.1:50362/mcp","headers":{"Authorization":"Bearer {env:QUAY_A2A_TOKEN}"},"oauth":false},` +
					`"quay-panels":{"type":"remote","url":"http://127.0.0.1:50362/mcp/panels","headers":{"Authorization":"Bearer {env:QUAY_A2A_TOKEN}"},"oauth":false}}}`,
			}},
		{kind: "antigravity", unix: "agy SKIP FLAGS", windows: "agy.exe SKIP FLAGS",
			skip: "--dangerously-skip-permissions", env: map[string]string{"AGY_CLI_OSC7501": "on"}},
		{kind: "pi", unix: "pi FLAGS START", windows: "cmd.exe /c pi FLAGS", start: "PROMPT",
			windowsPrompt: pwsh + " -Command &·pi·'--model'·'m'·'--x'·'y'·$env:QUAY_LAUNCH_PROMPT"},
		{kind: "gemini", unix: "gemini FLAGS START", windows: "cmd.exe /c gemini FLAGS", start: "-i PROMPT",
			windowsPrompt: pwsh + " -Command &·gemini·'--model'·'m'·'--x'·'y'·'-i'·$env:QUAY_LAUNCH_PROMPT"},
		{kind: "grok", unix: "agent FLAGS", windows: "agent.exe FLAGS"},
		{kind: "aider", unix: "aider SKIP FLAGS", windows: "aider.exe SKIP FLAGS", skip: "--yes-always"},
		{kind: "kiro", unix: "kiro-cli chat SKIP FLAGS START", windows: "kiro-cli.exe chat SKIP FLAGS START", skip: "--trust-all-tools", start: "PROMPT"},
		{kind: "copilot", unix: "copilot SKIP FLAGS START", windows: `C:\Local\GitHub·CLI\copilot\copilot.exe SKIP FLAGS START`,
			skip: "--allow-all-tools", start: "-i PROMPT"},
		{kind: agents.Shell, unix: "/bin/fish", darwinExtra: " -l", windows: "pwsh.exe -NoLogo"},
		{kind: agents.PowerShell, unix: "sh", windows: pwsh},
		{kind: agents.CustomCommand, unix: "sh -c COMMAND", windows: pwsh + " -NoExit -Command COMMAND"},
		{kind: "archon", unix: "archon --x y", windows: "archon.exe --x y"},
	}
	if len(cases) != len(BuiltIn()) {
		t.Fatalf("%d cases for %d kinds", len(cases), len(BuiltIn()))
	}
	for _, c := range cases {
		for _, os := range []string{"linux", "darwin", "windows"} {
			for _, mode := range []string{"ask", "skip", "ask with prompt", "skip with prompt"} {
				t.Run(string(c.kind)+"/"+os+"/"+mode, func(t *testing.T) {
					host, onBus := agentstest.Complete(os), !slices.Contains([]agents.Kind{agents.Shell, agents.PowerShell, agents.CustomCommand, "archon"}, c.kind)
					options := agents.Options{Model: "m", Flags: " --x\ty ", Command: "make && echo 'done'", Variables: map[string]string{"MINE": "1"}}
					line := map[string]string{"linux": c.unix, "darwin": c.unix + c.darwinExtra, "windows": c.windows}[os]
					env := agentstest.Variables(append(host.Env, "MINE=1", "TERM=xterm-256color", "COLORTERM=truecolor", "TERM_PROGRAM=Quay"))
					maps.Copy(env, c.env)
					permission, permissions, promptArgs, unsent := c.ask, "host", "", ""
					if strings.HasPrefix(mode, "skip") {
						options.SkipPermissions, permission, permissions = true, c.skip, "off"
					}
					if strings.HasSuffix(mode, "prompt") {
						options.Prompt, promptArgs = prompt, c.start
						if onBus && c.start == "" {
							unsent = prompt
						}
						if os == "windows" && c.windowsPrompt != "" {
							line, env["QUAY_LAUNCH_PROMPT"] = c.windowsPrompt, prompt
						}
					}
					if strings.HasPrefix(line, "cmd.exe") {
						env["NoDefaultCurrentDirectoryInExePath"] = "1"
					}
					if onBus {
						if env["NO_PROXY"] = "127.0.0.1"; os != "windows" {
							env["no_proxy"] = "127.0.0.1"
						}
						env["QUAY_TERMINAL_ID"], env["QUAY_A2A_TOKEN"] = "term-a1b2c3d4", token
						env["QUAY_MCP_URL"], env["QUAY_EVENTS_URL"] = "http://127.0.0.1:50362/mcp", "http://127.0.0.1:50362/v1/events"
					}
					if c.kind == "claude" {
						env["CLAUDE_EVENTS_PERMISSIONS"], env["CLAUDE_CODE_PLUGIN_DIRS"] = permissions, host.PluginDir
					}
					want := argv(os, strings.NewReplacer("SKIP", permission, "FLAGS", "--model m --x y", "START", promptArgs).Replace(line))

					got := start(t, c.kind, options, host)
					if diff := cmp.Diff(want, got.Args) + cmp.Diff(env, agentstest.Variables(got.Env)) + cmp.Diff(unsent, got.UnsentPrompt); diff != "" {
						t.Error(diff)
					}
					if !strings.HasSuffix(got.Path, want[0]) || !strings.HasPrefix(got.Path, "/") && !strings.HasPrefix(got.Path, `C:\`) {
						t.Errorf("runs %s as %s", got.Path, want[0])
					}
				})
			}
		}
	}
}

func TestCommandLineVariants(t *testing.T) {
	defaults := agents.Options{SharedFlags: "--verbose", DefaultFlags: map[agents.Kind]string{"codex": "--search", "aider": ""}}
	withFlags := defaults
	withFlags.Flags = `--name "a b"`
	for _, c := range []struct {
		name    string
		kind    agents.Kind
		options agents.Options
		want    string
	}{
		{"Claude's defaults go to any agent", "grok", defaults, "agent --verbose"},
		{"a CLI's own defaults win", "codex", defaults, "codex --search OVERRIDES"},
		{"even when empty", "aider", defaults, "aider"},
		{"Archon is no agent", "archon", defaults, "archon"},
		{"flags replace defaults, and quotes are text", "grok", withFlags, `agent --name "a b"`},
		{"so does a model", "grok", agents.Options{Model: "m", SharedFlags: "--verbose"}, "agent --model m"},

		{"dash prompt", "claude", agents.Options{Prompt: "- a"}, "claude SIGNALS ALLOW MCP -- -·a"},
		{"dash prompt", "codex", agents.Options{Prompt: "- a"}, "codex OVERRIDES -- -·a"},
		{"dash prompt", "opencode", agents.Options{Prompt: "- a"}, "opencode --port 4096 --prompt=-·a"},
		{"dash prompt", "gemini", agents.Options{Prompt: "- a"}, "gemini --prompt-interactive=-·a"},
		{"dash prompt", "pi", agents.Options{Prompt: "- a"}, "pi ·-·a"},
		{"dash prompt", "kiro", agents.Options{Prompt: "- a"}, "kiro-cli chat -- -·a"},
		{"dash prompt", "copilot", agents.Options{Prompt: "- a"}, "copilot --interactive=-·a"},
		{"not a shell command", "codex", agents.Options{Prompt: "!rm x"}, "codex OVERRIDES ·!rm·x"},
		{"not a shell command", "copilot", agents.Options{Prompt: "!rm x"}, "copilot -i ·!rm·x"},
		{"not a file to attach", "pi", agents.Options{Prompt: "@me"}, "pi ·@me"},
		{"not a subcommand", "claude", agents.Options{Prompt: "update"}, "claude SIGNALS ALLOW update· MCP"},
		{"not a subcommand", "codex", agents.Options{Prompt: "logout"}, "codex OVERRIDES -- logout"},
		{"after a multi-value flag", "claude", agents.Options{Flags: "--add-dir a b", Prompt: prompt}, "claude SIGNALS ALLOW --add-dir a b MCP -- PROMPT"},
		{"after an optional value", "claude", agents.Options{Flags: "--debug", Prompt: prompt}, "claude SIGNALS ALLOW --debug MCP -- PROMPT"},
		{"after a flag that ends the list", "claude", agents.Options{Flags: "--add-dir a --debug api", Prompt: prompt}, "claude SIGNALS ALLOW --add-dir a --debug api PROMPT MCP"},

		{"resume", "claude", agents.Options{Resume: "id", Flags: "--verbose"}, "claude SIGNALS ALLOW --verbose --resume id MCP"},
		{"resume drops flags that pick a session", "claude", agents.Options{Resume: "id", Flags: "-c --session-id old --resume=x -r --verbose"}, "claude SIGNALS ALLOW --verbose --resume id MCP"},
		{"resume", "codex", agents.Options{Resume: "id", Prompt: prompt}, "codex resume id OVERRIDES PROMPT"},
		{"resume", "opencode", agents.Options{Resume: "id", Prompt: prompt}, "opencode --port 4096 --session id"},
		{"resume", "gemini", agents.Options{Resume: "id", Flags: "--resume latest --debug"}, "gemini --debug --resume id"},
		{"resume", "pi", agents.Options{Resume: "id", Flags: "-c --thinking high --session old.jsonl"}, "pi --thinking high --session id"},
		{"resume", "copilot", agents.Options{Resume: "id", Flags: "--continue --name a"}, "copilot --resume=id"},
		{"resume", "antigravity", agents.Options{Resume: "id", Flags: "--conversation=old"}, "agy --conversation id"},
		{"resume", "grok", agents.Options{Resume: "id", Flags: "-s old"}, "agent --resume id"},
		{"resume", "kiro", agents.Options{Resume: "id", Flags: "--resume"}, "kiro-cli chat --resume-id id"},
		{"resume drops the user's subcommand", "codex", agents.Options{Resume: "id", Flags: "resume --last --profile fork"}, "codex resume id --profile fork OVERRIDES"},
		{"resume drops flags that pick a session", "opencode", agents.Options{Resume: "id", Flags: "--continue --fork"}, "opencode --port 4096 --session id"},
		{"a first launch keeps them", "gemini", agents.Options{NewSession: "new", Flags: "--resume latest"}, "gemini --resume latest"},
		{"a program with no shell", agents.CustomCommand, agents.Options{Argv: []string{"fish", "-c", "a b"}}, "fish -c a·b"},
		{"a program by relative path", agents.CustomCommand, agents.Options{Dir: "/bin", Argv: []string{"./sh"}}, "/bin/./sh"},
	} {
		t.Run(string(c.kind)+"/"+c.name, func(t *testing.T) {
			host := agentstest.Complete("linux")
			exists := host.Exists
			host.Exists = func(path string) bool { return exists(strings.ReplaceAll(path, "/./", "/")) }
			if diff := cmp.Diff(argv("linux", c.want), start(t, c.kind, c.options, host).Args); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestWithoutABridgeAnAgentStartsUnconnected(t *testing.T) {
	for kind, want := range map[agents.Kind]string{"claude": "claude PROMPT", "codex": "codex -- PROMPT", "opencode": "opencode --prompt PROMPT"} {
		got, err := lookup(t, kind).Launch(agents.Options{Prompt: prompt}, agentstest.Complete("linux"), agents.Link{})
		if diff := cmp.Diff(argv("linux", want), got.Args); err != nil || diff != "" || strings.Contains(strings.Join(got.Env, " "), "127.0.0.1") {
			t.Errorf("%s: %v %v\n%s", kind, err, got.Env, diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		kind    agents.Kind
		host    agents.Host
		options agents.Options
		want    string
	}{
		{"claude", agentstest.Having("linux"), agents.Options{}, "no \"claude\" on this terminal's PATH. Install it with `npm install -g @anthropic-ai/claude-code`."},
		{"claude", agentstest.Having("linux", "./claude", "bin/claude", "/claude"), agents.Options{Variables: map[string]string{"PATH": ".:bin::"}}, "not installed"},
		{"aider", agentstest.Having("linux"), agents.Options{}, "--python 3.12 aider-chat"}, // It does not install on 3.13.
		{agents.PowerShell, agentstest.Having("windows", `C:\bin\powershell.exe`), agents.Options{}, "install PowerShell 7"},
		{"pi", agentstest.Having("windows", `C:\npm\pi.cmd`, `C:\npm\pi.ps1`), agents.Options{Prompt: prompt}, "needs pwsh.exe"},
		{"claude", agentstest.Having("windows", `C:\npm\claude.cmd`), agents.Options{}, "is a batch file"},
		{agents.CustomCommand, agentstest.Complete("linux"), agents.Options{Command: " "}, "needs a command"},
		{agents.CustomCommand, agentstest.Complete("linux"), agents.Options{Argv: []string{"nope"}}, `cannot run "nope"`},
		{"aider", agentstest.Complete("linux"), agents.Options{Resume: "id"}, "cannot resume"},
		{"claude", agentstest.Complete("linux"), agents.Options{Resume: "--help"}, "not a session id"},
		{"claude", agentstest.Complete("linux"), agents.Options{Prompt: "a\x00b"}, "NUL"},
		{"claude", agentstest.Complete("linux"), agents.Options{Prompt: strings.Repeat("a b ", 1<<15)}, "the limit is 131071"},
		{"claude", agentstest.Complete("windows"), agents.Options{Prompt: strings.Repeat("a b ", 1<<13)}, "Windows allows 32766"},
		{agents.Shell, agentstest.Complete("linux"), agents.Options{Variables: map[string]string{"A=B": ""}}, "cannot name an environment variable"},
	} {
		if _, err := lookup(t, c.kind).Launch(c.options, c.host, agentstest.Link); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.kind, err, c.want)
		}
	}
}

func TestPreview(t *testing.T) {
	options := agents.Options{Model: "m", Prompt: "it's one\nand two", Command: "make test"}
	for kind, want := range map[agents.Kind]string{
		"claude":             `claude --plugin-dir=<Quay's hooks> --settings=<Quay's status line> --allowedTools=<Quay's tools> --model m 'it'\''s one…' --mcp-config <json>`,
		"codex":              `codex --model m -c <Quay's overrides> 'it'\''s one…'`,
		"opencode":           `opencode --port <free port> --model m --prompt 'it'\''s one…'`,
		agents.Shell:         "$SHELL",
		agents.CustomCommand: "sh -c 'make test'",
	} {
		if got := lookup(t, kind).Preview(options, "linux"); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if got, want := lookup(t, "kiro").Preview(agents.Options{Prompt: "it's"}, "windows"), "kiro-cli.exe chat 'it''s'"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAUsersOwnCLI(t *testing.T) {
	catalog, err := New([]agents.Custom{
		{Kind: "goose", Command: []string{"~/bin/goose", "session"}, SkipFlag: "--yes", Prompt: "--text"},
		{Kind: "goose", Command: []string{"again"}},
		{Kind: "Two Words", Command: []string{"x"}},
		{Kind: "empty"},
		{Kind: "odd", Command: []string{"x"}, Prompt: "last"},
		{Kind: "latest", Command: []string{"x"}, Resume: []string{"--continue"}},
		{Kind: "no-id", Command: []string{"x"}, Resume: []string{"{id}"}},
		{Kind: "unnamed", Command: []string{"x"}, Resume: []string{"{id}"}, NewSession: []string{"--new"}},
		{Kind: "nowhere", Command: []string{"x"}, Resume: []string{"{id}"}, Transcripts: "~/[{id}"},
	})
	if err == nil || strings.Count(err.Error(), "\n") != 7 || len(catalog) != len(BuiltIn())+1 {
		t.Fatalf("%d kinds, problems:\n%v", len(catalog), err)
	}
	goose, _ := catalog.Lookup("goose")
	got, err := goose.Launch(agents.Options{SkipPermissions: true, Prompt: prompt}, agentstest.Having("linux", "/home/me/bin/goose"), agentstest.Link)
	if diff := cmp.Diff(argv("linux", "/home/me/bin/goose session --yes --text PROMPT"), got.Args); err != nil || diff != "" || goose.Level != agents.Listener {
		t.Errorf("%v, level %v\n%s", err, goose.Level, diff)
	}
}

func TestWhereConversationsAreSought(t *testing.T) {
	catalog, err := New([]agents.Custom{{Kind: "mine", Command: []string{"pi"}, Resume: []string{"-r", "{id}"}, Transcripts: "~/.mine/{id}.jsonl"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		kind    agents.Kind
		options agents.Options
		want    string
	}{
		{"mine", agents.Options{}, "/home/me/.mine/{id}.jsonl"},
		{"copilot", agents.Options{Variables: map[string]string{"COPILOT_HOME": "/other"}}, "/other/session-state/{id}/events.jsonl"},
		{"gemini", agents.Options{Variables: map[string]string{"GEMINI_CLI_HOME": "/other"}}, "/other/.gemini/tmp/*/chats/session-*.jsonl"},
		{"pi", agents.Options{Variables: map[string]string{"PI_CODING_AGENT_DIR": "~/pi"}}, "/home/me/pi/sessions/*/*_{id}.jsonl"},
		{"pi", agents.Options{Dir: "/project", Flags: "--session-dir talks"}, "/project/talks/*_{id}.jsonl"},
	} {
		cli, _ := catalog.Lookup(c.kind)
		command, err := cli.Launch(c.options, agentstest.Complete("linux"), agentstest.Link)
		if got := path.Join(command.Transcripts.Root, command.Transcripts.Pattern); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.kind, got, err, c.want)
		}
	}
}
