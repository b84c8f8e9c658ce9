package agents

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatIsInherited(t *testing.T) {
	host := complete("darwin")
	dropped := strings.Fields(`QUAY_BRIDGE_PORT QUAY_HOME QUAY_A2A_TOKEN QUAY_PORT CLAUDE_EVENTS_TOKEN CLAUDECODE TMUX COLUMNS
		CLAUDE_CODE_CHILD_SESSION CLAUDE_CODE_SESSION_ID CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_EXECPATH`)
	for _, name := range dropped {
		host.Env = append(host.Env, name+"=outer")
	}
	host.Env = append(host.Env, "LANG=", "PWD=/outer", "CLAUDE_CONFIG_DIR=/kept", "CLAUDE_CODE_PLUGIN_DIRS=/outer/quay-bridge:/mine")
	env := variables(start(t, Shell, Options{Dir: "/work"}, host).Env)
	for _, name := range dropped {
		if _, ok := env[name]; ok {
			t.Errorf("%s is inherited", name)
		}
	}
	if env["CLAUDE_CONFIG_DIR"] != "/kept" || env["PWD"] != "/work" || env["LANG"] != "en_US.UTF-8" {
		t.Errorf("got %v", env)
	}
	if got := variables(start(t, Claude, Options{}, host).Env)["CLAUDE_CODE_PLUGIN_DIRS"]; got != "/mine:/data/quay-bridge" {
		t.Errorf("Claude Code loads %s", got)
	}
}

func TestAWorkspaceVariableNeverReplacesQuays(t *testing.T) {
	for os, lower := range map[string]func(string) string{"linux": strings.Clone, "windows": strings.ToLower} {
		host := complete(os)
		host.Env = append(host.Env, "AGY_CLI_OSC7501_MESSAGES=brief")
		options := Options{Variables: map[string]string{}, QuayVariables: map[string]string{"QUAY_PORT": "20000"}}
		for _, name := range strings.Fields("QUAY_A2A_TOKEN QUAY_MCP_URL QUAY_PORT TERM AGY_CLI_OSC7501 AGY_CLI_OSC7501_MESSAGES") {
			options.Variables[lower(name)] = "brief"
		}
		if env := strings.Join(start(t, Antigravity, options, host).Env, " "); strings.Contains(env, "brief") || !strings.Contains(env, "QUAY_PORT=20000") {
			t.Errorf("%s: got %s", os, env)
		}
	}
}

func TestOpenCodeKeepsTheWorkspacesConfiguration(t *testing.T) {
	got := start(t, OpenCode, Options{Variables: map[string]string{
		"OPENCODE_CONFIG_CONTENT": `{"permission": {"z": "ask", "a": "deny"}, "mcp": {"db": {"n": 12345678901234567890}, "quay": {"url": "stale"}}}`,
		"OPENCODE_PERMISSION":     ` {"z":"ask","*":"ask"} `,
	}}, complete("linux"))
	env := variables(got.Env)
	config := env["OPENCODE_CONFIG_CONTENT"]
	for _, part := range []string{`"permission":{"z":"ask","a":"deny"}`, `"db":{"n":12345678901234567890}`, `"quay":{"type":"remote"`} {
		if !strings.Contains(config, part) || strings.Contains(config, "stale") || got.Notice != "" {
			t.Errorf("no %s in %s (notice %q)", part, config, got.Notice)
		}
	}
	if want := `{"z":"ask","*":"ask","quay_*":"allow","quay-panels_*":"allow"}`; env["OPENCODE_PERMISSION"] != want {
		t.Errorf("got %s", env["OPENCODE_PERMISSION"])
	}
	for _, other := range []string{"[1]", "null", "{broken"} {
		got = start(t, OpenCode, Options{Variables: map[string]string{"OPENCODE_CONFIG_CONTENT": other}}, complete("linux"))
		if !strings.HasPrefix(variables(got.Env)["OPENCODE_CONFIG_CONTENT"], `{"mcp":`) || !strings.Contains(got.Notice, "not a JSON object") {
			t.Errorf("%s: got %+v", other, got)
		}
	}
}

func TestThePluginRunsQuayForEveryHook(t *testing.T) {
	const executable = `C:\Quay "2"\quay.exe`
	dir, err := WriteClaudePlugin(t.TempDir(), executable)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(dir, ".claude-plugin", "plugin.json")); err != nil || !isQuayPlugin(dir) {
		t.Errorf("%s: %v", dir, err)
	}
	text, _ := os.ReadFile(filepath.Join(dir, "hooks", "hooks.json"))
	var file struct {
		Hooks map[string][]struct {
			Hooks []struct {
				Command string
				Args    []string
				Timeout int
			}
		}
	}
	if err := json.Unmarshal(text, &file); err != nil {
		t.Fatal(err)
	}
	for _, event := range strings.Fields("SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse PostToolUseFailure Stop StopFailure SessionEnd") {
		hook := file.Hooks[event][0].Hooks[0]
		if hook.Command != executable || hook.Args[0] != "quay-claude-hook" || (hook.Timeout > 3600) != (event == "PermissionRequest") {
			t.Errorf("%s: %+v", event, hook)
		}
	}
}
