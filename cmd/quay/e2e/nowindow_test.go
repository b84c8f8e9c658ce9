package e2e

import (
	"testing"

	"quay/cmd/quay/e2e/rig"
)

func TestTheBuildWithNoWindowDoesEverythingElse(t *testing.T) {
	t.Parallel()
	const refusal = "This build of Quay has no window."
	q := rig.New(t).StandIns("claude")
	whole, help := q.Binary, q.Run("--help")
	q.Binary = q.WithoutWindow()
	if got := q.Run("--help"); got != help {
		t.Errorf("its verbs differ from the whole program's:\n%s", got)
	}
	rig.WantText(t, q.Refused(), refusal)

	q.Serve()
	// The whole program has a display, and asks the running Quay for the window.
	ask := q.Command(whole, "-e", "sh")
	ask.Env = append(ask.Env, "DISPLAY=unused")
	said, err := ask.CombinedOutput()
	if rig.WantText(t, string(said), refusal); err == nil || len(q.Panels()) > 0 {
		t.Errorf("asked for a window, it gave %v and the panels %v", err, q.Panels())
	}

	shell := q.Open("shell", "work")
	shell.Type("echo $((6*7))nd\r")
	pid := shell.WaitText("42nd").Info().PID
	q.Open("claude", "builder").WaitStatus("idle")
	q.Run("restart")
	if after := shell.WaitText("42nd").Info().PID; after != pid {
		t.Errorf("the restart changed the shell's process from %d to %d", pid, after)
	}
	q.Run("send", "builder", "Is anyone there?", "--wait")
	q.WaitPrompt("claude", "Is anyone there?")
	q.Run("quit")
	q.Wait("the shell to end", func() bool { return !rig.Alive(pid) })
}
