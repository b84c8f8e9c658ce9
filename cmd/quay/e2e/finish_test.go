package e2e

import (
	"image"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/git/gittest"
)

func TestTwoConflictingTasksGoFromNewTaskToMergedAndRemovedByKeyboard(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	gittest.Init(t, q.Project)
	rig.SetChecks(q, "! grep '<<<<' a.txt")
	q.Model.On("Write English", model.Shell("sed -i s/2/two/ a.txt"), model.Say("The line is in English."))
	q.Model.On("Write French", model.Shell("sed -i s/2/deux/ a.txt"), model.Say("The line is in French."))
	q.Model.On("conflicts with main", model.Shell("git commit -qam 'Write French'; git merge main; printf '1\\ntwo deux\\n3\\n' > a.txt; git commit -qam Both"), model.Say("Both stay."))
	w := q.Window()
	// allow answers the agent's question about its command, and waits for the turn's end.
	allow := func(name, answer string) {
		agent := q.Find(name).WaitStatus("waiting")
		rig.WaitFocused(q, w, name)
		w.Key("Return")
		agent.WaitText(answer).WaitStatus("idle")
	}
	start := func(task, name, answer string) (dir string) {
		w.Key("ctrl+shift+Return")
		w.Type(task)
		w.Key("ctrl+Return")
		dir = q.Find(name).Agent().Launch().Dir
		allow(name, answer)
		return dir
	}
	finish := func(name, dir string, keys ...string) {
		rig.WaitFocused(q, w, name)
		w.Key("ctrl+alt+shift+f")
		w.Key(append(keys, "ctrl+Return")...)
		q.Wait(name+" to be removed", func() bool { return !q.Exists(dir) && gittest.Git(t, q.Project, "branch", "--list", name) == "" })
	}
	// Small text has no pixel of exactly its colour, so this looks for amber of any strength in the rail.
	warned := func(screen image.Image) bool {
		for y := range rig.ScreenHeight * 2 / 3 {
			for x := range 240 {
				if r, g, b, _ := screen.At(x, y).RGBA(); r > g && g > b+0x3000 {
					return true
				}
			}
		}
		return false
	}

	french := start("Write French", "write-french", "in French.")
	english := start("Write English", "write-english", "in English.")
	w.WaitFor("a rail with no warning", func(screen image.Image) bool { return !warned(screen) })
	finish("write-english", english, "Tab", "Tab", "Right") // to Squash
	w.WaitFor("the rail to foresee the conflict", warned)

	rig.WaitFocused(q, w, "write-french")
	w.Key("ctrl+alt+shift+u")
	q.WaitPrompt("claude", "conflicts with main in a.txt")
	allow("write-french", "Both stay.")
	finish("write-french", french)

	if got := gittest.Git(t, q.Project, "log", "--format=%B"); !strings.HasPrefix(got, "Write French\n\nWrite English\n\nThe line is in English.\n") {
		t.Errorf("main's history is %q", got)
	}
	if got := q.Exec("cat", filepath.Join(q.Project, "a.txt")); !strings.Contains(got, "two deux") || len(q.Panels()) != 0 {
		t.Errorf("a.txt holds %q, and %d panels are left", got, len(q.Panels()))
	}
}
