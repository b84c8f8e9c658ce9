package e2e

import (
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/git/gittest"
	"quay/panels/store"
)

func TestATaskIsStartedFollowedUpMovedAndReopenedFromTheWindow(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude", "codex")
	gittest.Init(t, q.Project)
	gittest.Commit(t, q.Project, "mail/welcome.go", "package mail\n")
	finish := make(chan struct{})
	q.Model.On("Send a receipt", model.Step{Text: "Sending ", Until: finish})
	w := q.Window()
	first := q.Open("shell", "first")
	rig.WaitFocused(q, w, "first")
	w.Key("ctrl+shift+Return")
	w.Type("Send a receipt when an invoice is paid. Follow @wel\tclosely.")
	w.Key("ctrl+Return")
	const name = "send-receipt-when-invoice-paid"
	agent := q.Find(name).Agent()
	if launch := agent.Launch(); filepath.Base(launch.Dir) != name || !slices.Contains(launch.Args, "Send a receipt when an invoice is paid. Follow @mail/welcome.go closely.") {
		t.Errorf("the agent was started in %s with %q", launch.Dir, launch.Args)
	}
	rig.WaitFocused(q, w, name)
	agent.WaitStatus("working")
	w.Key("ctrl+alt+shift+Return")
	w.Type("Then add tests")
	w.Key("ctrl+Return")
	close(finish)
	q.WaitPrompt("claude", "Then add tests")

	waitPanes := func(axis int, ids ...string) {
		t.Helper()
		q.Wait("the panes", func() bool {
			var saved struct{ Data store.Workspace }
			data, _ := os.ReadFile(filepath.Join(q.QuayHome, "data", "workspace.json"))
			if json.Unmarshal(data, &saved) != nil || len(saved.Data.Projects) == 0 {
				return false
			}
			panes := saved.Data.Projects[0].Layout
			return slices.Equal(panes.Panels(), ids) && int(panes.Axis) == axis
		})
	}
	size, task := w.Image().Bounds().Size(), agent.Info().ID
	left, right := size.X*4/10, size.X*8/10
	w.Drag(image.Pt(right, 20), image.Pt(left, size.Y/2))
	waitPanes(0, task, first.Info().ID)
	w.Drag(image.Pt(left, 20), image.Pt(right, size.Y-60))
	waitPanes(1, first.Info().ID, task)
	w.Key("ctrl+alt+shift+Left")
	waitPanes(0, task, first.Info().ID)

	q.Run("close", name)
	w.Key("ctrl+alt+shift+t")
	rig.WaitFocused(q, w, name)
	q.Find(name).WaitText("Then add tests")
}
