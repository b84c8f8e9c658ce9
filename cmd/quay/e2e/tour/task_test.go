package tour

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/git/gittest"
)

// TestTheTourOfATask takes three tasks by keyboard from New task, through the Overview, to an undo and a merge.
func TestTheTourOfATask(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	for theme, size := range map[string]image.Point{"light": {800, 600}, "dark": {rig.ScreenWidth, rig.ScreenHeight}} {
		t.Run(fmt.Sprintf("%s-%dx%d", theme, size.X, size.Y), func(t *testing.T) {
			s := startTour(t, theme, size, 1)
			q, notes := s.q, filepath.Join(s.q.Root, "notes.md")
			q.StandIns("claude", "codex")
			s.changes("the agents to be found", func() { s.Type("r") })
			q.WriteFile(notes, "The only copy.\n")
			if err := os.Chtimes(notes, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
				t.Fatal(err)
			}
			q.Model.On("Round invoice", model.Shell("sed -i 's/round(sum(lines))/sum(roundEach(lines))/' invoice/total.go; mv "+notes+" ."),
				model.Say("Totals now round per line. Issued invoices keep their stored total, so only drafts change."))
			q.Model.On("Find out why", model.Shell("echo go test -count=50 ./webhook"), model.Stall())
			q.Model.On("Add a dark", model.Stall())
			s.newTask("Round invoice totals per line").WaitStatus("waiting")
			s.newTask("Find out why TestRetry is flaky").WaitStatus("waiting")
			s.newTask("Add a dark theme to the admin pages").WaitStatus("working")
			s.Key("ctrl+alt+shift+Return")
			s.Type("Use the colours of the shop")
			s.changes("the queue", func() { s.Key("ctrl+Return") })
			s.shot("follow-up")

			rounding := q.Find(q.Panels()[0].ID)
			s.Key("ctrl+shift+space")
			rig.WaitColour(s.Window, "the request", s.ui.WarningFill, true)
			s.shot("overview")
			s.Key("ctrl+shift+y")
			rounding.WaitText("Totals now round").WaitStatus("idle")
			rig.WaitColour(s.Window, "the request to go", s.ui.WarningFill, false)
			s.shot("answered")

			tree := rounding.Agent().Launch().Dir
			s.Key("u")
			s.dialog("undo")
			s.leave("Return")
			rig.WantText(t, rounding.Agent().WaitSubmitted(2)[1], "undid your turn 1")
			rounding.WaitText("ACK").WaitStatus("idle")
			s.shot("undone")
			if q.Exists(filepath.Join(tree, "notes.md")) {
				t.Error("the undo left the file that was moved in")
			}
			q.Run("redo", rounding.ID)
			q.Wait("the redo to be acknowledged", func() bool { return strings.Count(q.Run("read", rounding.ID), "ACK") == 2 })
			rounding.WaitStatus("idle")
			s.Key("c")
			rig.WaitColour(s.Window, "the diff", s.ui.AddedFill, true)
			s.shot("changes")
			s.Key("ctrl+alt+shift+f")
			s.dialog("finish")
			s.leave("ctrl+Return")
			q.Wait("the worktree to be removed", func() bool { return !q.Exists(tree) })
			s.shot("finished")
			rig.WantText(t, gittest.Git(t, q.Project, "log", "-1", "--stat"), "Round invoice totals per line", "invoice/total.go", "notes.md")
		})
	}
}

func (s *tour) newTask(text string) *rig.Panel {
	before := len(s.q.Panels())
	s.Key("ctrl+shift+Return")
	s.Type(text)
	s.dialog("new-task")
	s.leave("ctrl+Return")
	s.waitPanels(before + 1)
	started := s.q.Panels()[before]
	s.view(started.Name)
	return s.q.Find(started.ID)
}
