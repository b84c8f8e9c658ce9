package tour

import (
	"encoding/json"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"quay/assets"
	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/git/gittest"
)

const maxPictureSize = 150_000

// A label names a part of the window. Its text begins at a fixed point, so look at the picture after a change of layout.
type label struct {
	text string
	x, y int
}

var windowLabels = []label{
	{"← Project", 102, 101}, {"Panel", 180, 232}, {"Rail", 100, 430}, {"Views", 130, 670},
	{"Agent", 600, 76}, {"Pane", 480, 480}, {"Approval", 790, 710}, {"Status bar", 460, 752},
}

// TestGettingStarted takes the steps of docs/getting-started.md with the real Claude Code, and writes that page's pictures.
func TestGettingStarted(t *testing.T) {
	pictures := os.Getenv("QUAY_PICTURES")
	if pictures == "" {
		t.Skip("make pictures runs it")
	}
	s := startDemo(t)
	q := s.q
	picture := func(name string, labels ...label) { s.picture(filepath.Join(pictures, name+".png"), labels) }
	const greet, readme = "let-greet-sh-take-a-name", "write-a-readme"

	start := func(task string) {
		s.Key("ctrl+shift+Return")
		s.Type(task)
		s.waitDimmed("New task", true)
	}
	// asking waits until an agent has the keyboard, and its request is in the bar.
	asking := func(name string) *rig.Panel {
		agent := q.Find(name).WaitStatus("waiting")
		s.view(name)
		rig.WaitColour(s.Window, "the request of "+name, s.ui.WarningFill, true)
		return agent
	}

	start("Let greet.sh take a name")
	picture("new-task")
	s.leave("ctrl+Return")
	first := asking(greet)
	s.Key("ctrl+shift+y")
	first.WaitText("greet.sh now greets").WaitStatus("idle")

	start("Write a README")
	s.leave("ctrl+Return")
	second := asking(readme)
	picture("window", windowLabels...)
	s.Key("ctrl+shift+space")
	s.view("Overview")
	picture("overview")
	s.Key("ctrl+shift+y")
	second.WaitText("README.md says how").WaitStatus("idle")

	s.Key("Escape", "alt+1")
	s.view(greet)
	s.changes("Changes", func() { s.Key("ctrl+shift+g") })
	s.waitPanels(3)
	picture("changes")
	s.Key("Escape")
	s.waitPanels(2)

	s.view(greet)
	script := filepath.Join(s.dirOf(greet), "greet.sh")
	s.Type("Delete greet.sh")
	first.WaitText("Delete greet.sh")
	s.Key("Return")
	asking(greet)
	s.Key("ctrl+shift+y")
	first.WaitText("I have deleted").WaitStatus("idle")
	if q.Exists(script) {
		t.Fatal("the agent has not deleted greet.sh")
	}
	s.Key("ctrl+alt+shift+z")
	s.waitDimmed("Undo", true)
	picture("undo")
	s.leave("Return")
	first.WaitText("greet.sh is back").WaitStatus("idle")

	s.Key("ctrl+alt+shift+f")
	s.waitDimmed("Finish", true)
	picture("finish")
	s.Key("ctrl+Return")
	s.waitPanels(1)
	q.Wait("the worktree to go", func() bool { return !q.Exists(filepath.Dir(script)) })
	s.waitDimmed("Finish to close", false)
	s.view(readme)
	s.Key("ctrl+alt+shift+f")
	s.waitDimmed("Finish", true)
	s.Key("ctrl+Return")
	s.waitPanels(0)

	s.waitDimmed("Finish to close", false)
	s.Key("s")
	s.waitPanels(1)
	s.Type("sh greet.sh Quay; cat README.md\n")
	q.Find(q.Panels()[0].ID).WaitText("Hello, Quay Run greet.sh to be greeted.")
	if left := gittest.Git(t, q.Project, "status", "--porcelain"); left != "" {
		t.Errorf("main has not committed %q", left)
	}
}

// startDemo opens the window on the page's practice project, with the model that `make demo` plays.
func startDemo(t *testing.T) *tour {
	q := rig.New(t).Real("claude")
	// In its usual place, the data folder shows in the pictures as a path under ~.
	delete(q.Env, "QUAY_HOME")
	var scripts map[string][]model.Step
	if err := json.Unmarshal([]byte(read(t, "testdata/demo/model.json")), &scripts); err != nil {
		t.Fatal(err)
	}
	for trigger, steps := range scripts {
		q.Model.On(trigger, steps...)
	}
	project := read(t, "testdata/demo/project.sh")
	rig.WantText(t, read(t, "../../../../docs/getting-started.md"), project)
	q.Exec("sh", "-ec", "cd \"$0\"\n"+project, q.Project)

	s := &tour{t: t, q: q, ui: assets.ThemeNamed("dark").UI, size: image.Pt(1280, 760), scale: 1}
	q.DisplayOf(s.size, s.scale)
	s.Window = q.Window()
	s.Pointer(120, s.size.Y/2) // where it points at nothing
	s.corner = s.Row(s.size.X-1, s.size.Y-1, 1)
	return s
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func (s *tour) dirOf(name string) string {
	var panels []struct{ Name, Dir string }
	if err := json.Unmarshal([]byte(s.q.Run("list", "--json")), &panels); err != nil {
		s.t.Fatal(err)
	}
	for _, panel := range panels {
		if panel.Name == name {
			return panel.Dir
		}
	}
	s.t.Fatalf("no panel is called %s", name)
	return ""
}

// settle waits until the screen has stopped changing.
func (s *tour) settle() {
	s.t.Helper()
	var last image.Image
	same := 0
	s.WaitFor("the screen to settle", func(now image.Image) bool {
		if same++; !reflect.DeepEqual(now, last) {
			last, same = now, 0
		}
		return same == 2
	})
}

// picture saves the screen with a palette, which is what keeps the file small.
func (s *tour) picture(path string, labels []label) {
	s.t.Helper()
	s.settle()
	args := []string{"x:root", "-font", "DejaVu-Sans-Bold", "-pointsize", "15", "-fill", "black", "-undercolor", "#ff9ee0"}
	for _, l := range labels {
		args = append(args, "-annotate", fmt.Sprintf("+%d+%d", l.x, l.y), "\u00a0"+l.text+"\u00a0")
	}
	s.q.Exec("convert", append(args, "+dither", "-colors", "255", "-strip", "png8:"+path)...)
	if size := len(read(s.t, path)); size > maxPictureSize {
		s.t.Errorf("%s takes %d bytes", path, size)
	}
}
