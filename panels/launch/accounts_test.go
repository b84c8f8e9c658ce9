package launch_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/folder"
	"quay/panels/git/gittest"
	"quay/panels/panelstest"
	"quay/panels/settings"
)

func TestAnAgentGetsAnEnvrcOnlyOnceItIsAllowed(t *testing.T) {
	w := panelstest.Open(t)
	gittest.Write(t, w.Project, ".envrc", "touch ran\nexport DATABASE=shop\n")
	if got := w.Agent("before").Getenv("DATABASE"); got != "" || !folder.IsGone(filepath.Join(w.Project, "ran")) {
		t.Fatalf("an .envrc that is not allowed ran, and DATABASE is %q", got)
	}
	allow := exec.Command("direnv", "allow", w.Project)
	allow.Env = []string{"HOME=" + w.Home, "PATH=/usr/bin:/bin"}
	panelstest.Check(t, allow.Run())
	if got := w.Agent("after").Getenv("DATABASE"); got != "shop" {
		t.Errorf("DATABASE is %q", got)
	}
}

func TestASecondAccountIsAFullPeerAndResumesAsItself(t *testing.T) {
	w := panelstest.Open(t)
	w.Install("through", `shift; exec claude "$@" --wrapped=yes`)
	w.Configure(func(s *settings.Settings) {
		s.CLIs = []agents.Custom{{Kind: "work", Like: "claude", Command: []string{"through", "first"}, Env: map[string]string{"CLAUDE_CONFIG_DIR": "~/work"}}}
		s.Projects[w.Project] = settings.Project{Env: map[string]string{"CLAUDE_CONFIG_DIR": "/project"}}
	})
	id := w.Start(api.Spec{Kind: "work", Dir: w.Project})
	a := w.AgentIn(id)
	a.Begin("count")
	a.Answer("three")
	session := w.WaitStatus(id, status.Idle).SessionID
	w.Reopen()
	panelstest.Must(w.Script.Messages.Send(t.Context(), id, "go on", false))(t)
	a = w.AgentIn(id)
	if dir := a.Getenv("CLAUDE_CONFIG_DIR"); dir != w.Home+"/work" || a.Panel().Level != agents.FullPeer || !slices.Contains(a.Args, session) || !slices.Contains(a.Args, "--wrapped=yes") {
		t.Errorf("it is a %v in %q with %q", a.Panel().Level, dir, a.Args)
	}
	if dir := w.Agent("plain").Getenv("CLAUDE_CONFIG_DIR"); dir != "/project" {
		t.Errorf("the first account is in %q", dir)
	}
}

func TestAProjectsDefaultCLIIsOfferedIfItIsInstalled(t *testing.T) {
	w := panelstest.Open(t)
	for chosen, want := range map[agents.Kind]agents.Kind{"work": "work", "gone": "claude", "shell": "claude"} {
		w.Configure(func(s *settings.Settings) {
			s.CLIs = []agents.Custom{{Kind: "work", Like: "claude"}, {Kind: "gone", Like: "claude", Command: []string{"no-such-program"}}}
			s.Projects[w.Project] = settings.Project{DefaultCLI: chosen}
		})
		if got := panelstest.Must(w.User.Tasks.Form(w.Project))(t).Kind; got != want {
			t.Errorf("with the default %q it offers %q", chosen, got)
		}
	}
}
