package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

func TestVerbsDriveAShell(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Serve()
	if got := q.Run("list", "--json"); got != "[]" {
		t.Errorf("an empty list is %q, want []", got)
	}
	shell := q.Open("shell", "work", "--env", "GREETING=hello there")
	q.Run("type", "work", `seq 1000 1200; echo "$GREETING in $PWD"`+"\r")
	shell.WaitText("hello there in " + q.Project)

	if screen := q.Run("read", "work"); strings.Contains(screen, "1001\n") {
		t.Errorf("read shows a row that has scrolled off:\n%s", screen)
	}
	rig.WantText(t, q.Run("read", "work", "--history"), "1000\n1001\n", "1199\n1200\n")
	rig.WantText(t, q.Run("list"), shell.ID, "work", "shell")

	var listed []map[string]json.RawMessage
	if err := json.Unmarshal([]byte(q.Run("list", "--json")), &listed); err != nil || len(listed) != 1 {
		t.Fatalf("list --json gave %v, %v", listed, err)
	}
	for _, field := range []string{"id", "kind", "name", "project", "status", "level", "pid", "url", "driver"} {
		if listed[0][field] == nil {
			t.Errorf("list --json has no %q", field)
		}
	}

	pid := shell.Info().PID
	if !rig.Alive(pid) {
		t.Fatalf("the listed process %d does not exist", pid)
	}
	q.Run("close", "work")
	q.Wait("the shell to end", func() bool { return !rig.Alive(pid) })
	if panels := q.Panels(); len(panels) != 0 {
		t.Errorf("after close, the list is %v", panels)
	}
}

func TestNewPassesItsOptionsToTheAgent(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	other := filepath.Join(q.Dir, "other project")
	q.WriteFile(filepath.Join(other, "README"), "")
	agent := q.Agent("claude", "builder", "--project", other, "--skip-permissions", "--model", "opus",
		"--flags=--verbose --ide", "--prompt=two\nlines", "--env", "COLOUR=a=b", "--env", "QUAY_TERMINAL_ID=forged")

	launch := agent.Launch()
	rig.WantText(t, strings.Join(launch.Args[:2], " "), "--plugin-dir=", "--settings=")
	want := []string{"--dangerously-skip-permissions", "--model", "opus", "--verbose", "--ide", "two\nlines", "--mcp-config"}
	if diff := cmp.Diff(want, launch.Args[2:len(launch.Args)-1]); diff != "" {
		t.Errorf("arguments (-want +got):\n%s", diff)
	}
	if launch.Dir != other || launch.Env["COLOUR"] != "a=b" || launch.Env["QUAY_TERMINAL_ID"] != agent.ID {
		t.Errorf("started in %s with COLOUR=%s and QUAY_TERMINAL_ID=%s", launch.Dir, launch.Env["COLOUR"], launch.Env["QUAY_TERMINAL_ID"])
	}
	if info := agent.Info(); info.Project != other || info.PID != launch.PID || info.Kind != "claude" || info.Level == "" {
		t.Errorf("listed as %+v", info)
	}
}

func TestACommandPanelKeepsItsOutputAfterItExits(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Serve()
	q.Open("command", "once", "--command=echo $((6 * 7))").WaitStatus("exited").WaitText("42")
}

func TestSendPrintsTheReplyOnlyWhenItWaits(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("codex").Serve()
	q.Model.On("the capital", model.Say("Canberra"))
	agent := q.Agent("codex", "oracle")

	if out := q.Run("send", "oracle", "first, the capital"); strings.Contains(out, "Canberra") {
		t.Errorf("send without --wait printed %q", out)
	}
	if reply := q.Run("send", agent.ID, "again, the capital", "--wait"); reply != "Canberra" {
		t.Errorf("send --wait printed %q", reply)
	}
	rig.WantText(t, agent.WaitSubmitted(2)[0], "[from the user #", "first, the capital")
}

func TestQuitEndsQuayAndItsAgents(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	q.Agent("claude", "builder")
	q.Open("command", "stubborn", "--command=trap '' HUP TERM; setsid sleep 600 & echo started; sleep 600").WaitText("started")
	q.Run("quit")
	q.Wait("every process to end", func() bool { return len(q.Processes()) == 0 })
}

func TestReplayNeedsNoRunningQuay(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	q.WriteFile("bytes", "one\r\ntwo\r\n\x1b[1mthree\x1b[m\x1b[6n")
	var got struct {
		Screen, History []string
		Replies         string
	}
	if err := json.Unmarshal([]byte(q.Run("replay", "bytes", "--size", "10x2", "--chunk", "1", "--json")), &got); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got.Screen, []string{"two", "three"}) || !slices.Equal(got.History, []string{"one"}) || got.Replies != "\x1b[2;6R" {
		t.Errorf("replay gave %q", got)
	}
}

func TestMistakesGetASentenceThatSaysWhatToDo(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	missing := filepath.Join(q.Dir, "nowhere")
	rig.WantText(t, q.Refused("list"), "not running", "quay serve")
	rig.WantText(t, q.Refused(), "display", "quay serve")
	rig.WantText(t, q.Refused("serve", missing), missing, "does not exist")

	q.Serve()
	q.Open("shell", "work")
	rig.WantText(t, q.Refused("new", "claude"), "claude", "PATH", "npm install -g @anthropic-ai/claude-code")
	rig.WantText(t, q.Refused("new", "shell", "--project", missing), missing, "does not exist")
	rig.WantText(t, q.Refused("new", "emacs"), "emacs", "claude, codex")
	rig.WantText(t, q.Refused("new", "shell", "--env", "NOVALUE"), "NAME=VALUE")
	rig.WantText(t, q.Refused("read", "nobody"), "nobody")
	rig.WantText(t, q.Refused("send", "work", "rm -rf ."), "work")
	rig.WantText(t, q.Refused("serve"), "already running")
	if panels := q.Panels(); len(panels) != 1 {
		t.Errorf("a refused verb left a panel behind: %v", panels)
	}
	if _, err := os.Stat(missing); err == nil {
		t.Errorf("%s was created", missing)
	}
}

func TestAnAgentCannotUseTheVerbs(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	verb := "QUAY_HOME=" + q.QuayHome + " " + q.Binary + " new shell"
	q.Model.On("directly", model.Shell(verb))
	// The daemon waits until the process that started it is gone.
	q.Model.On("as a daemon", model.Shell("setsid -f env -i sh -c 'until [ -e go ]; do sleep 0.05; done; "+verb+" 2>said; mv said done' >/dev/null 2>&1"))
	q.Agent("claude", "builder", "--skip-permissions")

	q.Run("send", "builder", "directly", "--wait")
	rig.WantText(t, q.WaitResult("directly"), "agent", "exit status 1")
	q.Run("send", "builder", "as a daemon", "--wait")
	q.WriteFile("go", "")
	q.Wait("the daemon to try", func() bool { return q.Exists("done") })
	rig.WantText(t, q.Exec("cat", "done"), "agent")
	if panels := q.Panels(); len(panels) != 1 {
		t.Errorf("the agent opened a panel: %v", panels)
	}
}
