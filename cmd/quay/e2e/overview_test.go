package e2e

import (
	"encoding/json"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/assets"
	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/git/gittest"
)

// listedTask is the part of `quay list --json` that says how a task stands.
type listedTask struct {
	ID, Kind, Name, Project, Dir, Branch, Task, Answer, Reason, Status string
	Unread                                                             bool
}

func waitTask(q *rig.Quay, kind, what string, done func(listedTask) bool) listedTask {
	var tasks []listedTask
	at := -1
	q.Wait(kind+" "+what, func() bool {
		json.Unmarshal([]byte(q.Run("list", "--json")), &tasks)
		at = slices.IndexFunc(tasks, func(task listedTask) bool { return task.Kind == kind && done(task) })
		return at >= 0
	})
	return tasks[at]
}

// threeTasks starts them in two projects from New task, and leaves one at an approval, one at a question and one done.
func threeTasks(t *testing.T, theme string, size image.Point) (*rig.Quay, *rig.Window) {
	q := rig.New(t).Real("claude", "codex", "opencode")
	q.WriteFile(filepath.Join(q.QuayHome, "config", "settings.toml"), fmt.Sprintf("version = 1\ntheme = %q\n", theme))
	api := filepath.Join(filepath.Dir(q.Project), "api")
	for _, dir := range []string{q.Project, api} {
		q.WriteFile(filepath.Join(dir, "README"), "")
		gittest.Init(t, dir)
		gittest.Commit(t, dir, "total.go", "package invoice\n")
	}
	result, finish := model.Say("Totals now round per line. Issued invoices keep their stored total, so only drafts change.").Held()
	q.Model.On("Round invoice totals", result)
	q.Model.On("Find the flaky retry", model.Shell("echo fixed > retry.txt"), model.Say("The retry is fixed."))
	q.Model.On("Move orders", model.Call("question", json.RawMessage(`{"questions":[{"question":"Which schema should orders use?","header":"Schema",
		"options":[{"label":"Second","description":"The present one"},{"label":"Third","description":"The new one"}]}]}`)), model.Say("Orders have moved."))
	q.DisplayOf(size, 1)
	w := q.Window()
	start := func(kind, title, text string) {
		w.Key("ctrl+shift+Return")
		w.Type(text)
		w.Key("ctrl+g")
		w.Type(title + "\n")
		w.Key("ctrl+Return")
		rig.WaitFocused(q, w, waitTask(q, kind, "to start", func(listedTask) bool { return true }).Name)
	}
	start("codex", "Codex", "Round invoice totals")
	start("claude", "Claude", "Find the flaky retry")
	waitTask(q, "claude", "to ask for approval", func(task listedTask) bool { return task.Reason == "Run echo fixed > retry.txt" })
	q.Run(api)
	q.Wait("the other project", func() bool { return strings.HasPrefix(w.Title(), "api — ") })
	start("opencode", "OpenCode", "Move orders")
	waitTask(q, "opencode", "to ask its question", func(task listedTask) bool {
		return task.Reason == "Which schema should orders use?" && task.Project == api
	})
	finish()
	waitTask(q, "codex", "to finish unseen", func(task listedTask) bool {
		return task.Unread && strings.HasPrefix(task.Answer, "Totals now") && task.Branch == task.Name && task.Task == "Round invoice totals"
	})
	w.Screenshot("rail")
	return q, w
}

func TestThreeRealTasksAreRunFromTheOverview(t *testing.T) {
	rig.Slow(t)
	full, small := image.Pt(rig.ScreenWidth, rig.ScreenHeight), image.Pt(800, 600)
	for _, c := range []struct {
		theme string
		size  image.Point
		mouse bool
	}{{"dark", full, false}, {"light", small, false}, {"light", full, true}, {"dark", small, true}} {
		t.Run(fmt.Sprintf("%s-%d-mouse-%v", c.theme, c.size.X, c.mouse), func(t *testing.T) {
			q, w := threeTasks(t, c.theme, c.size)
			ui := assets.ThemeNamed(c.theme).UI
			// do presses keys, or clicks where at says.
			do := func(at func() image.Point, keys ...string) {
				if c.mouse {
					point := at()
					w.Click(point.X, point.Y)
				} else {
					w.Key(keys...)
				}
			}
			list := image.Rect(c.size.X/5, 40, c.size.X/5+20, c.size.Y-90)
			// nextRow is far enough below the chosen one to clear a group's heading.
			nextRow := func() (at image.Point) {
				screen := w.Image()
				for y := list.Min.Y; y < list.Max.Y; y++ {
					if rig.CountPixels(screen, image.Rect(list.Min.X, y, list.Max.X, y+1), ui.Selected) == list.Dx() {
						at = image.Pt(list.Min.X, y+45)
					}
				}
				return at
			}

			do(func() image.Point { return overviewEntry }, "ctrl+shift+space")
			rig.WaitFocused(q, w, "Overview")
			bar := rig.WaitColour(w, "the approval", ui.WarningFill, true)
			w.Screenshot("approval")
			do(func() image.Point { return bar.Max.Sub(image.Pt(30, 20)) }, "ctrl+shift+y")
			claude := waitTask(q, "claude", "to finish", func(task listedTask) bool { return task.Answer == "The retry is fixed." && task.Status == "idle" })
			if !q.Exists(filepath.Join(claude.Dir, "retry.txt")) || claude.Unread {
				t.Errorf("the command has not run, or a result that is on screen is unread: %+v", claude)
			}

			do(nextRow, "Down")
			do(func() image.Point { return image.Pt(c.size.X-30, 60) }, "Tab")
			q.Find(waitTask(q, "opencode", "to be listed", func(listedTask) bool { return true }).ID).WaitText("The new one")
			rig.WaitColour(w, "the bar to go", ui.WarningFill, false)
			w.Screenshot("question")
			w.Key("Down", "Return")
			rig.WantText(t, q.WaitResult("Move orders"), "Third")
			waitTask(q, "opencode", "to finish", func(task listedTask) bool { return task.Answer == "Orders have moved." && task.Status == "idle" })

			waitTask(q, "codex", "to be unread still", func(task listedTask) bool { return task.Unread })
			do(nextRow, "ctrl+shift+space", "Down")
			waitTask(q, "codex", "to be read", func(task listedTask) bool { return !task.Unread })
			do(func() image.Point { return image.Pt(c.size.X-200, c.size.Y-62) }, "r")
			w.Type("Add a test too")
			w.Screenshot("result")
			do(func() image.Point { return image.Pt(c.size.X-60, c.size.Y-62) }, "ctrl+Return")
			q.WaitPrompt("codex", "Add a test too")
			rig.WaitFocused(q, w, "Overview")
		})
	}
}

// overviewEntry is in the rail, below New task.
var overviewEntry = image.Pt(60, 58)
