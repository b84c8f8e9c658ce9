package agents

import (
	"strings"
	"testing"
)

func TestTheBridgeIsExemptAndTheUsersExemptionsStay(t *testing.T) {
	for _, c := range []struct{ login, project, want string }{
		{"HTTP_PROXY=http://proxy", "", "127.0.0.1"},
		{"no_proxy=a.example, .b.example", "", "a.example,.b.example,127.0.0.1"},
		{"no_proxy=a.example", "127.0.0.1,10.0.0.0/8", "a.example,127.0.0.1,10.0.0.0/8"},
		{"NO_PROXY=a.example", "b.example", "b.example,127.0.0.1"},
		{"no_proxy=*", "", "*"},
	} {
		host := complete("linux")
		host.Env = append(host.Env, c.login)
		options := Options{Variables: map[string]string{"NO_PROXY": c.project}}
		if env := variables(start(t, OpenCode, options, host).Env); env["NO_PROXY"] != c.want || env["no_proxy"] != c.want {
			t.Errorf("%+v: got %q and %q", c, env["NO_PROXY"], env["no_proxy"])
		}
		if got := variables(start(t, Shell, options, host).Env)["NO_PROXY"]; got != c.project {
			t.Errorf("%+v: a shell got %q", c, got)
		}
	}
}

func TestTheRelayIsOnlyForACLIThatWouldLoseTheExemption(t *testing.T) {
	for _, c := range []struct {
		kind       Kind
		file, text string
		relayed    bool
	}{
		{Claude, "/home/me/.claude/settings.json", `{"env":{"HTTP_PROXY":"http://proxy"}}`, false},
		{Claude, "/home/me/.claude/settings.json", `{"env":{"NO_PROXY":"a.example, 127.0.0.1"}}`, false},
		{Claude, "/home/me/.claude.json", `{"env":{"no_proxy":""}}`, true},
		{Codex, "/home/me/.codex/.env", "ALL_PROXY=http://proxy", false},
		{Codex, "/bin/codex", "#!/bin/sh\nexport NO_PROXY=a.example\n", true},
	} {
		files := map[string]string{"/bin/claude": "", "/bin/codex": ""}
		files[c.file] = c.text
		if line := strings.Join(start(t, c.kind, Options{}, machine("linux", files)).Args, " "); strings.Contains(line, RelayVerb) != c.relayed {
			t.Errorf("%+v: got %s", c, line)
		}
	}
}
