package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

// withProjectSettings writes the project's Workspace Settings.
func withProjectSettings(q *rig.Quay, toml string) {
	q.WriteFile(filepath.Join(q.QuayHome, "config", "projects.toml"), fmt.Sprintf("version = 1\n[projects.%q]\n%s\n", q.Project, toml))
}

// TestEveryAgentGetsItsDocumentedCommandLine reads it from the program that was started.
func TestEveryAgentGetsItsDocumentedCommandLine(t *testing.T) {
	t.Parallel()
	const prompt, custom = "two\nlines", `--model|m|--x|"a|b"`
	var codex, claude []string
	for _, server := range [][2]string{{"quay", "/mcp"}, {"quay-panels", "/mcp/panels"}, {"quay-browser", "/mcp/browser"}} {
		codex = append(codex, fmt.Sprintf(`-c|%[1]s.url="BRIDGE%[2]s"|-c|%[1]s.bearer_token_env_var="QUAY_A2A_TOKEN"|-c|%[1]s.default_tools_approval_mode="approve"`, "mcp_servers."+server[0], server[1]))
		claude = append(claude, fmt.Sprintf(`%q:{"type":"http","url":"BRIDGE%s","headers":{"Authorization":"Bearer ${CLAUDE_EVENTS_TOKEN}"}}`, server[0], server[1]))
	}
	slices.Sort(claude)
	overrides := strings.Join(codex, "|") + `|-c|shell_environment_policy.set.QUAY_A2A_TOKEN=""|-c|notify=["QUAY","quay-codex-notify"]`
	mcpConfig := `--mcp-config|{"mcpServers":{` + strings.Join(claude, ",") + `}}`
	const signals = `--plugin-dir=HOME/data/quay-bridge|--settings={"statusLine":{"type":"command","command":"'QUAY' quay-claude-status"}}|`
	// With every option, and with none.
	wants := map[string][2]string{
		"claude":      {signals + "--dangerously-skip-permissions|" + custom + "|PROMPT|" + mcpConfig, signals + "--allowedTools=mcp__quay,mcp__quay-panels,mcp__quay-browser|--default|" + mcpConfig},
		"codex":       {"--dangerously-bypass-approvals-and-sandbox|" + custom + "|" + overrides + "|PROMPT", "--default|" + overrides},
		"opencode":    {"--port|PORT|--auto|" + custom + "|--prompt|PROMPT", "--port|PORT|--default"},
		"antigravity": {"--dangerously-skip-permissions|" + custom, "--default"},
		"pi":          {custom + "|PROMPT", "--default"},
		"gemini":      {custom + "|-i|PROMPT", "--default"},
		"grok":        {custom, "--default"},
		"aider":       {"--yes-always|" + custom, "--default"},
		"kiro":        {"chat|--trust-all-tools|" + custom + "|PROMPT", "chat|--default"},
		"copilot":     {"--allow-all-tools|" + custom + "|-i|PROMPT", "--default"},
	}
	q := rig.New(t).StandIns(slices.Collect(maps.Keys(wants))...)
	withProjectSettings(q, `default_claude_flags = "--default"`)
	q.Serve()
	ports := map[string]bool{}
	for kind, want := range wants {
		for i, options := range [][]string{{"--skip-permissions", "--model=m", `--flags= --x  "a b"`, "--prompt=" + prompt}, nil} {
			launch := q.Open(kind, fmt.Sprint(kind, i), options...).Agent().Launch()
			if at := slices.Index(launch.Args, "--port"); at >= 0 {
				ports[launch.Args[at+1]], launch.Args[at+1] = true, "PORT"
			}
			general := strings.NewReplacer(strings.TrimSuffix(launch.Env["QUAY_MCP_URL"], "/mcp"), "BRIDGE", q.Binary, "QUAY", q.QuayHome, "HOME", prompt, "PROMPT")
			if got := general.Replace(strings.Join(launch.Args, "|")); got != want[i] {
				t.Errorf("%s with %q:\ngot  %s\nwant %s", kind, options, got, want[i])
			}
		}
	}
	if len(ports) != 2 {
		t.Errorf("two OpenCodes got the ports %v", ports)
	}
}

func TestEveryTerminalGetsItsDocumentedVariables(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude", "opencode", "antigravity", "aider", "archon")
	q.Env["AGY_CLI_OSC7501_MESSAGES"] = "brief"
	withProjectSettings(q, `default_claude_flags = "--default"
		env = {MINE = "kept", QUAY_TERMINAL_ID = "", CLAUDE_EVENTS_TOOLS = "", AGY_CLI_OSC7501 = "off", AGY_CLI_OSC7501_MESSAGES = "brief", OPENCODE_CONFIG_CONTENT = '{"theme":"mine"}'}`)
	q.Serve()
	has := func(agent *rig.Agent, want map[string]string) map[string]string {
		t.Helper()
		env := agent.Launch().Env
		bridge := strings.TrimSuffix(env["QUAY_MCP_URL"], "/mcp")
		maps.Copy(want, map[string]string{"MINE": "kept", "QUAY_TERMINAL_ID": agent.ID, "QUAY_EVENTS_URL": "BRIDGE/v1/events"})
		general := strings.NewReplacer(bridge, "BRIDGE", env["QUAY_A2A_TOKEN"], "TOKEN")
		for name, value := range want {
			if got := general.Replace(env[name]); got != value || !strings.HasPrefix(bridge, "http://127.0.0.1:") {
				t.Errorf("%s is %q, want %q", name, env[name], value)
			}
		}
		return env
	}
	careful := q.Agent("claude", "careful")
	has(careful, map[string]string{
		"CLAUDE_EVENTS_URL": "BRIDGE", "CLAUDE_EVENTS_TOKEN": "TOKEN", "CLAUDE_EVENTS_TAG": careful.ID, "CLAUDE_EVENTS_TOOLS": "full", "CLAUDE_EVENTS_PERMISSIONS": "host",
	})
	has(q.Agent("claude", "bold", "--skip-permissions"), map[string]string{"CLAUDE_EVENTS_PERMISSIONS": "off"})
	has(q.Agent("antigravity", "agy"), map[string]string{"AGY_CLI_OSC7501": "on", "AGY_CLI_OSC7501_MESSAGES": ""})
	has(q.Agent("aider", "listener"), map[string]string{"QUAY_A2A_TOKEN": "TOKEN", "CLAUDE_EVENTS_TOKEN": ""})

	env := has(q.Agent("opencode", "open"), map[string]string{})
	var config struct {
		Theme string
		MCP   map[string]json.RawMessage
	}
	json.Unmarshal([]byte(env["OPENCODE_CONFIG_CONTENT"]), &config)
	want := `{"type":"remote","url":"` + env["QUAY_MCP_URL"] + `","headers":{"Authorization":"Bearer {env:QUAY_A2A_TOKEN}"},"oauth":false}`
	if config.Theme != "mine" || string(config.MCP["quay"]) != want || len(config.MCP) != 3 {
		t.Errorf("OpenCode's configuration is %s", env["OPENCODE_CONFIG_CONTENT"])
	}

	// Terminals that are not on the bus get no token, and no default flags.
	for _, c := range []struct{ kind, option, argv string }{
		{"powershell", "--env=X=1", "sh"}, {"command", "--command=read line", "sh|-c|read line"}, {"archon", "--env=X=1", ""},
	} {
		pid := q.Open(c.kind, c.kind, c.option).Info().PID
		read := func(file string) []string {
			data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
			return strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00")
		}
		var environ string
		q.Wait(c.kind+" to have the workspace's variables", func() bool {
			environ = strings.Join(read("environ"), "\n")
			return strings.Contains(environ, "MINE=kept")
		})
		if strings.Contains(environ, "QUAY_A2A_TOKEN") || strings.Contains(environ, "_URL=") {
			t.Errorf("%s has:\n%s", c.kind, environ)
		}
		argv := read("cmdline")
		argv[0] = filepath.Base(argv[0])
		if c.argv != "" && strings.Join(argv, "|") != c.argv || slices.Contains(argv, "--default") {
			t.Errorf("%s runs %q", c.kind, argv)
		}
	}
}

func TestOpenCodeIsFoundOnTheWorkspacesPathAndOnlyThenInBunsFolder(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	copyIn := func(dir string) {
		q.WriteFile(filepath.Join(dir, "opencode"), "#!/bin/sh\necho \"copy in $(basename \"$(dirname \"$0\")\").\"; read line\n")
	}
	copyIn(filepath.Join(q.Dir, ".bun", "bin"))
	copyIn(filepath.Join(q.Dir, "pinned"))
	q.Serve().Open("opencode", "fallback").WaitText("copy in bin.")
	q.Open("opencode", "own", "--env", "PATH="+filepath.Join(q.Dir, "pinned")+":"+q.Env["PATH"]).WaitText("copy in pinned.")
}
