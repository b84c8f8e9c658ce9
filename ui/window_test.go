package ui

import (
	"errors"
	"image"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gioui.org/io/input"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"quay/agents"
	"quay/agents/status"
	"quay/panels"
	"quay/panels/settings"
	"quay/term/keeper"
	"quay/ui/keys"
)

type noBridge struct{}

func (noBridge) Port() (int, error)       { return 0, errors.New("This test has no bridge.") }
func (noBridge) Grant(string) agents.Link { return agents.Link{} }
func (noBridge) Revoke(string)            {}
func (noBridge) Regrant(_, _ string)      {}

// offscreen is a window on a real workspace, laid out but not drawn.
type offscreen struct {
	*Window
	t       testing.TB
	folders settings.Dirs
	router  input.Router
	ops     op.Ops
	size    image.Point
}

func newOffscreen(t testing.TB) *offscreen {
	if runtime.GOOS == "windows" {
		t.Skip("the panels of these tests run cat")
	}
	home := t.TempDir()
	folders := settings.FoldersUnder(home)
	workspace := panels.Open(panels.Config{
		Folders: folders, Settings: settings.Open(folders.Config), Bridge: noBridge{}, Keeper: new(keeper.Client),
		Environment: []string{"HOME=" + home, "PATH=/usr/bin:/bin", "SHELL=/bin/sh"},
	})
	t.Cleanup(workspace.Quit)
	if _, err := workspace.OpenProject(home); err != nil {
		t.Fatal(err)
	}
	return &offscreen{Window: newWindow(workspace, folders.Cache, func() {}), t: t, folders: folders, size: image.Pt(1280, 800)}
}

func (o *offscreen) draw() { o.drawWith(o.frame) }

func (o *offscreen) drawWith(frame func(layout.Context)) {
	o.ops.Reset()
	frame(layout.Context{
		Ops: &o.ops, Source: o.router.Source(), Now: time.Now(),
		Metric: unit.Metric{PxPerDp: 1, PxPerSp: 1}, Constraints: layout.Exact(o.size),
	})
	o.router.Frame(&o.ops)
}

func (o *offscreen) openCat(t testing.TB) string {
	id, err := o.workspace.NewPanel(panels.Spec{Kind: agents.CustomCommand, Dir: o.project.ID, Argv: []string{"cat"}})
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func TestEveryCommandKeepsItsDefaultKeyOnEverySystem(t *testing.T) {
	defaults := map[string]string{}
	for _, c := range newOffscreen(t).commands.all {
		if _, repeated := defaults[c.id]; repeated {
			t.Errorf("two commands are called %s", c.id)
		}
		defaults[c.id] = c.key
	}
	for _, goos := range []string{"linux", "darwin", "windows"} {
		table, err := keys.NewTable(defaults, nil, goos)
		if err != nil {
			t.Fatal(err)
		}
		for id, key := range defaults {
			if key != "" && table.Command(table.Chord(id)) != id {
				t.Errorf("on %s, %s has lost %s to another command", goos, id, key)
			}
		}
	}
}

func TestTheManualGivesEveryDefaultKey(t *testing.T) {
	manual, err := os.ReadFile("../docs/using.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range newOffscreen(t).commands.all {
		row := "| " + c.key + " | `" + c.id + "` |"
		if c.key != "" && !strings.HasPrefix(c.id, "panel_") && !strings.Contains(string(manual), row) {
			t.Errorf("docs/using.md lacks the row %s", row)
		}
	}
}

func TestEveryCommandCanBeRunInATinyWindow(t *testing.T) {
	o := newOffscreen(t)
	o.openCat(t)
	o.openCat(t)
	ran := 0
	for _, size := range []image.Point{{1, 1}, {200, 90}} {
		o.size = size
		for _, c := range o.commands.all {
			// The others start programs or end the test's own panels.
			if o.draw(); !strings.HasSuffix(c.title, "…") && c.id != "messages" || !c.available() {
				continue
			}
			o.run(layout.Context{Ops: new(op.Ops)}, c.id)
			o.draw()
			if o.dialog != nil || o.view != nil {
				ran++
			}
			o.dialog, o.covered, o.view = nil, nil, nil
		}
	}
	if ran < 16 {
		t.Errorf("only %d dialogs and views opened", ran)
	}
}

type faultyBody struct{ terminalBody }

func (*faultyBody) layout(gtx layout.Context, _ *panels.Panel) {
	clip.Rect{}.Push(gtx.Ops)
	panic("a bug, with a clip still pushed")
}

func TestAFaultInOnePaneSparesTheOthers(t *testing.T) {
	o := newOffscreen(t)
	faulty, sound := o.openCat(t), o.openCat(t)
	o.draw()
	o.panes.panes[faulty].body.release()
	o.panes.panes[faulty].body = &faultyBody{terminalBody{w: o.Window, panel: faulty}}
	o.draw()
	o.draw()
	if a, b := o.snapshot.Panel(faulty).Status, o.snapshot.Panel(sound).Status; a != status.Exited || b == status.Exited {
		t.Errorf("the faulty panel is %s and the other %s", a, b)
	}
}

func TestHiddenPanesLetGoAndClosedOnesAreForgotten(t *testing.T) {
	o := newOffscreen(t)
	shown, hidden := o.openCat(t), o.openCat(t)
	o.draw()
	o.workspace.ToggleZoom()
	o.draw()
	if !o.panes.panes[shown].showing || o.panes.panes[hidden].showing {
		t.Error("with one pane zoomed, it alone should be showing")
	}
	if err := o.workspace.Close(hidden); err != nil {
		t.Fatal(err)
	}
	if o.draw(); len(o.panes.panes) != 1 {
		t.Errorf("%d panes are kept for one panel", len(o.panes.panes))
	}
}

func TestTheRailScrollsToTheFocusedPanel(t *testing.T) {
	o := newOffscreen(t)
	o.size.Y = 400
	var ids []string
	for range 12 {
		ids = append(ids, o.openCat(t))
	}
	o.draw()
	for _, position := range []int{11, 0, 7, 2} {
		o.workspace.Focus(ids[position])
		o.draw()
		if at, row := o.rail.scroll.Position, position+1; row < at.First || row >= at.First+at.Count {
			t.Errorf("row %d has the focus while %d rows from %d are in view", row, at.Count, at.First)
		}
	}
}

func TestAnIdleWindowAsksForNoFrame(t *testing.T) {
	o := newOffscreen(t)
	for deadline := time.Now().Add(time.Minute); o.snapshot.CLIs == nil && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		o.draw()
	}
	o.openCat(t)
	// The first frames settle the focus.
	for range 5 {
		o.router.WakeupTime()
		o.draw()
	}
	if at, wanted := o.router.WakeupTime(); wanted {
		t.Errorf("a frame is wanted at %v", at)
	}
}

func TestARequestForAFrameIsRepeatedUntilOneBegins(t *testing.T) {
	var calls atomic.Int32
	frames := newFrameRequests(func() { calls.Add(1) })
	defer frames.stop()
	frames.began()
	frames.request()
	for deadline := time.Now().Add(time.Minute); calls.Load() < 3; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("a request made during a frame was passed on %d times", calls.Load())
		}
	}
}

// BenchmarkFrame is the window's own work for one frame, with four panes in view.
func BenchmarkFrame(b *testing.B) {
	o := newOffscreen(b)
	var ids []string
	for range 20 {
		ids = append(ids, o.openCat(b))
	}
	b.Run("still", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			o.draw()
		}
	})
	b.Run("switch panel", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			o.workspace.Focus(ids[i%len(ids)])
			o.draw()
		}
	})
	b.Run("palette", func(b *testing.B) {
		o.openPalette()
		o.dialog.(*menu).picker.Query.SetText("sp r")
		for b.Loop() {
			o.draw()
		}
	})
}
