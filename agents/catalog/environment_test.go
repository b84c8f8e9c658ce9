package catalog

import (
	"strings"
	"testing"

	"quay/agents"
	"quay/agents/agentstest"
)

func TestWhatIsInherited(t *testing.T) {
	host := agentstest.Complete("darwin")
	dropped := strings.Fields(`QUAY_BRIDGE_PORT QUAY_HOME QUAY_A2A_TOKEN QUAY_PORT CLAUDE_EVENTS_TOKEN CLAUDECODE TMUX COLUMNS
		CLAUDE_CODE_CHILD_SESSION CLAUDE_CODE_SESSION_ID CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_EXECPATH`)
	for _, name := range dropped {
		host.Env = append(host.Env, name+"=outer")
	}
	host.Env = append(host.Env, "LANG=", "PWD=/outer", "CLAUDE_CONFIG_DIR=/kept", "CLAUDE_CODE_PLUGIN_DIRS=/outer/quay-bridge:/mine")
	env := agentstest.Variables(start(t, agents.Shell, agents.Options{Dir: "/work"}, host).Env)
	for _, name := range dropped {
		if _, ok := env[name]; ok {
			t.Errorf("%s is inherited", name)
		}
	}
	if env["CLAUDE_CONFIG_DIR"] != "/kept" || env["PWD"] != "/work" || env["LANG"] != "en_US.UTF-8" {
		t.Errorf("got %v", env)
	}
	if got := agentstest.Variables(start(t, "claude", agents.Options{}, host).Env)["CLAUDE_CODE_PLUGIN_DIRS"]; got != "/mine:/data/quay-bridge" {
		t.Errorf("Claude Code loads %s", got)
	}
}

func TestAWorkspaceVariableNeverReplacesQuays(t *testing.T) {
	for os, lower := range map[string]func(string) string{"linux": strings.Clone, "windows": strings.ToLower} {
		host := agentstest.Complete(os)
		host.Env = append(host.Env, "AGY_CLI_OSC7501_MESSAGES=brief")
		options := agents.Options{Variables: map[string]string{}, QuayVariables: map[string]string{"QUAY_PORT": "20000"}}
		for _, name := range strings.Fields("QUAY_A2A_TOKEN QUAY_MCP_URL QUAY_PORT TERM AGY_CLI_OSC7501 AGY_CLI_OSC7501_MESSAGES") {
			options.Variables[lower(name)] = "brief"
		}
		if env := strings.Join(start(t, "antigravity", options, host).Env, " "); strings.Contains(env, "brief") || !strings.Contains(env, "QUAY_PORT=20000") {
			t.Errorf("%s: got %s", os, env)
		}
	}
}
