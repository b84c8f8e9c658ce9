package agents

import (
	"strings"
	"testing"
)

func TestTheRegisteredPathFollowsQuaysOwn(t *testing.T) {
	host := ThisHost([]string{`PATH=C:\own`, "OTHER=kept"}, "", "")
	env := newEnvironment(host, host.Env)
	if _, found := host.FindOnPath("cmd"); !found || !strings.HasPrefix(env.Get("PATH"), `C:\own;`) || env.Get("OTHER") != "kept" || len(host.Env) != 2 {
		t.Errorf("the environment is %q", host.Env)
	}
	if again := ThisHost(host.Env, "", ""); newEnvironment(again, again.Env).Get("PATH") != env.Get("PATH") {
		t.Errorf("a second time it is %q", again.Env)
	}
}
