package catalog

import (
	"strings"
	"testing"

	"quay/agents"
	"quay/agents/agentstest"
)

func TestTheBridgeIsExemptAndTheUsersExemptionsStay(t *testing.T) {
	for _, c := range []struct{ login, project, want string }{
		{"HTTP_PROXY=http://proxy", "", "127.0.0.1"},
		{"no_proxy=a.example, .b.example", "", "a.example,.b.example,127.0.0.1"},
		{"no_proxy=a.example", "127.0.0.1,10.0.0.0/8", "a.example,127.0.0.1,10.0.0.0/8"},
		{"NO_PROXY=a.example", "b.example", "b.example,127.0.0.1"},
		{"no_proxy=*", "", "*"},
	} {
		host := agentstest.Complete("linux")
		host.Env = append(host.Env, c.login)
		options := agents.Options{Variables: map[string]string{"NO_PROXY": c.project}}
		if env := agentstest.Variables(start(t, "opencode", options, host).Env); env["NO_PROXY"] != c.want || env["no_proxy"] != c.want {
			t.Errorf("%+v: got %q and %q", c, env["NO_PROXY"], env["no_proxy"])
		}
		if got := agentstest.Variables(start(t, agents.Shell, options, host).Env)["NO_PROXY"]; got != c.project {
			t.Errorf("%+v: a shell got %q", c, got)
		}
	}
}

func TestTheRelayIsOnlyForACLIThatWouldLoseTheExemption(t *testing.T) {
	for _, c := range []struct {
		kind       agents.Kind
		file, text string
		relayed    bool
	}{
		{"claude", "/home/me/.claude/settings.json", `{"env":{"HTTP_PROXY":"http://proxy"}}`, false},
		{"claude", "/home/me/.claude/settings.json", `{"env":{"NO_PROXY":"a.example, 127.0.0.1"}}`, false},
		{"claude", "/home/me/.claude.json", `{"env":{"no_proxy":""}}`, true},
		{"codex", "/home/me/.codex/.env", "ALL_PROXY=http://proxy", false},
		{"codex", "/bin/codex", "#!/bin/sh\nexport NO_PROXY=a.example\n", true},
	} {
		files := map[string]string{"/bin/claude": "", "/bin/codex": ""}
		files[c.file] = c.text
		if line := strings.Join(start(t, c.kind, agents.Options{}, agentstest.Machine("linux", files)).Args, " "); strings.Contains(line, agents.RelayVerb) != c.relayed {
			t.Errorf("%+v: got %s", c, line)
		}
	}
}
