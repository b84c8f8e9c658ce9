package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

// serveFirstRelease installs and serves that release. upgrade puts this build in its place.
func serveFirstRelease(q *rig.Quay) (upgrade func()) {
	current, installed := q.Binary, filepath.Join(q.Root, "installed")
	q.Exec("cp", q.Release("bcac322"), installed)
	q.Binary = installed
	q.Serve()
	return func() { q.Exec("cp", "--remove-destination", current, installed) }
}

func TestThisBuildGoesOnFromTheFirstRelease(t *testing.T) {
	t.Parallel()
	for name, interrupt := range map[string]func(*rig.Quay){
		"restart": func(q *rig.Quay) { q.Run("restart") },
		"kill":    (*rig.Quay).Crash,
		"quit":    func(q *rig.Quay) { q.Run("quit"); q.Serve() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q := rig.New(t).StandIns("claude")
			runtime := logIn(q, "runtime")
			upgrade := serveFirstRelease(q)
			a := q.Agent("claude", "a", "--env", "STAGE=dev", "--model", "m")
			q.Run("send", "a", "first", "--wait")
			a.Call("memory_capture", map[string]string{"title": "Totals round per line"})
			q.Run("next", "add", "Retry webhooks")
			job := q.Open("command", "job", "--command=(setsid sleep 600 & echo $! >daemon); seq 200; echo 日本語; read _").WaitText("日本語")
			before, text, session := q.Panels(), q.Run("read", "job", "--history"), a.Launch().SessionID
			oldKeeper := q.KeeperPID()

			upgrade()
			interrupt(q)
			rig.WantText(t, q.Run("next"), "Retry webhooks")
			rig.WantText(t, q.Run("memory", "export", "--history"), "Totals round per line")
			rig.WantText(t, q.Run("read", "job", "--history"), text)
			rig.WantText(t, q.Run("send", "a", "second", "--wait"), model.Ack)
			rig.WantText(t, a.WaitSubmitted(2)[1], "#2] second")
			if name == "quit" {
				rig.WantText(t, strings.Join(a.Launch().Args, " ")+" "+a.Launch().Env["STAGE"], "--model m", "--resume "+session, " dev")
				return
			}

			// The agents no longer depend on the folder where that release kept its keeper.
			q.Wait("the old keeper to go", func() bool { return !rig.Alive(oldKeeper) })
			if err := os.RemoveAll(runtime); err != nil {
				t.Fatal(err)
			}
			q.Crash()
			a.WaitStatus("idle")
			if after := q.Panels(); !slices.Equal(before, after) {
				t.Errorf("the panels were\n%+v\nand are\n%+v", before, after)
			}
			rig.WantText(t, a.Call("quay_list_agents", nil).Text, a.ID)
			job.Type("\r")
			job.WaitStatus("exited")
			q.Run("quit")
			q.Wait("everything to end, the daemon too", func() bool { return len(q.Processes()) == 0 })
		})
	}
}

func TestAKeeperOfTheFirstReleaseThatLostItsSocketLeavesNoSecondAgent(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	runtime := logIn(q, "runtime")
	upgrade := serveFirstRelease(q)
	a := q.Agent("claude", "a")
	q.Run("send", "a", "first", "--wait")
	pid := a.Info().PID
	q.Exec("rm", "-r", runtime)
	upgrade()
	q.Crash()
	q.Wait("the agent that nobody can reach to end", func() bool { return !rig.Alive(pid) && running(q, "quay-keeper") == 1 })
	rig.WantText(t, q.Run("send", "a", "second", "--wait"), model.Ack)
}
