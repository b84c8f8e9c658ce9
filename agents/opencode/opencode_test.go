package opencode

import (
	"strings"
	"testing"

	"quay/agents"
	"quay/agents/agentstest"
)

func TestOpenCodeKeepsTheWorkspacesConfiguration(t *testing.T) {
	got := agentstest.Start(t, CLI(), agents.Options{Variables: map[string]string{
		"OPENCODE_CONFIG_CONTENT": `{"permission": {"z": "ask", "a": "deny"}, "mcp": {"db": {"n": 12345678901234567890}, "quay": {"url": "stale"}}}`,
		"OPENCODE_PERMISSION":     ` {"z":"ask","*":"ask"} `,
	}}, agentstest.Complete("linux"))
	env := agentstest.Variables(got.Env)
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
		got = agentstest.Start(t, CLI(), agents.Options{Variables: map[string]string{"OPENCODE_CONFIG_CONTENT": other}}, agentstest.Complete("linux"))
		if !strings.HasPrefix(agentstest.Variables(got.Env)["OPENCODE_CONFIG_CONTENT"], `{"mcp":`) || !strings.Contains(got.Notice, "not a JSON object") {
			t.Errorf("%s: got %+v", other, got)
		}
	}
}
