package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

func TestAQuayThatRanNoProgramComesBackToo(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Serve()
	// The keeper has been told how to revive Quay by the time that it has run a program.
	q.Run("close", q.Open("shell", "brief").ID)
	q.Run("next", "add", "Retry webhooks")
	q.Crash()
	rig.WantText(t, q.Run("next"), "Retry webhooks")
}

func TestAQuayWithNoProgramDoesNotOutliveItsDisplay(t *testing.T) {
	t.Parallel()
	rig.Slow(t)
	q := rig.New(t)
	w := q.Window()
	// A Quay that starts with --window has told its keeper of the window before it opens.
	q.Run("restart")
	q.Wait("the window", func() bool { return w.Title() != "" })
	w.LoseDisplay()
	q.Wait("Quay and its keeper to go", func() bool { return len(q.Processes()) == 0 })
}

func TestAnOpenWindowKeepsItsDisplay(t *testing.T) {
	t.Parallel()
	rig.Slow(t)
	q := rig.New(t)
	w := q.Window()
	// As from an SSH session that has since ended.
	q.Exec("env", "DISPLAY="+filepath.Join(q.Root, "gone")+":0", q.Binary)
	q.Run("restart")
	q.Wait("the window to come back", func() bool { return strings.HasSuffix(w.Title(), "Quay") })
}

func TestQuittingAQuayOnACopyOfTheDataEndsNoAgentOfTheOriginal(t *testing.T) {
	t.Parallel()
	q, copied := rig.New(t).StandIns("claude").Serve(), rig.New(t)
	a := q.Agent("claude", "a")
	pid := a.Info().PID
	var saved []byte
	q.Wait("the panel to be saved", func() bool {
		saved, _ = os.ReadFile(filepath.Join(q.QuayHome, "data", "workspace.json"))
		return strings.Contains(string(saved), a.ID)
	})
	copied.WriteFile(filepath.Join(copied.QuayHome, "data", "workspace.json"), string(saved))
	rig.WantText(t, copied.Serve().Run("list"), a.ID)
	copied.Run("quit")
	if !rig.Alive(pid) {
		t.Error("the agent was ended")
	}
}
