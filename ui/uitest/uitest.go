// Package uitest lays a window out on a real workspace, with no display, and types into it.
package uitest

import (
	"image"
	"testing"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/panelstest"
	"quay/panels/settings"
	"quay/ui/features/terminal"
	"quay/ui/kit"
	"quay/ui/platform"
	"quay/ui/shell"
)

func (o *Window) Press(name key.Name, modifiers key.Modifiers) {
	var e event.Event = key.Event{Name: name, Modifiers: modifiers}
	if name == key.NameTab {
		e = input.SystemEvent{Event: e}
	}
	o.Draw()
	o.Router.Queue(e)
	o.Draw()
}

// PressCharacter sends a key and its text at once, as the window does.
func (o *Window) PressCharacter(name key.Name, text string) {
	o.Draw()
	o.Router.Queue(key.Event{Name: name}, key.EditEvent{Text: text})
	o.Draw()
}

// TypeText types as a keyboard does, with Tab and Enter as keys.
func (o *Window) TypeText(text string) {
	for _, r := range text {
		if name, isKey := map[rune]key.Name{'\t': key.NameTab, '\n': key.NameReturn, ' ': key.NameSpace}[r]; isKey {
			o.Press(name, 0)
		}
		if r >= ' ' {
			o.Draw()
			replaced := o.Router.EditorState().Selection.Range
			caret := min(replaced.Start, replaced.End) + 1
			o.Router.Queue(key.EditEvent{Range: replaced, Text: string(r)}, key.SelectionEvent{Start: caret, End: caret})
			o.Draw()
		}
	}
}

// DrawUntil draws until done, and until all that the user asked for has ended.
func (o *Window) DrawUntil(done func() bool) {
	o.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		if o.Draw(); !o.Busy() && done() {
			return
		} else if time.Now().After(deadline) {
			o.t.Fatalf("gave up waiting, in the dialog %T", o.Dialog())
		}
	}
}

func (o *Window) ConfirmUntil(done func() bool) {
	o.t.Helper()
	o.Press(key.NameReturn, key.ModShortcut)
	o.DrawUntil(done)
}

func (o *Window) WaitForText(panel, text string) {
	o.t.Helper()
	o.Workspace.WaitText(panel, text)
}

func (o *Window) Focused(tag event.Tag) (has bool) {
	o.AfterLayout = func(gtx layout.Context) { has = gtx.Focused(tag) }
	o.Draw()
	o.AfterLayout = nil
	return has
}

// TabTo presses Tab until tag has the keyboard.
func (o *Window) TabTo(tag event.Tag) {
	o.t.Helper()
	for range 40 {
		if o.Press(key.NameTab, 0); o.Focused(tag) {
			return
		}
	}
	o.t.Fatalf("Tab never reaches the %T", tag)
}

func (o *Window) Activate(b *kit.Button) {
	o.t.Helper()
	o.TabTo(b)
	o.Press(key.NameReturn, 0)
}

// Window is a window on a real workspace, laid out but not drawn.
type Window struct {
	*shell.Window
	// Workspace starts agents and waits on them.
	Workspace *panelstest.Workspace
	t         testing.TB
	Folders   settings.Dirs
	Router    input.Router
	ops       op.Ops
	Size      image.Point
	// Ahead is added to the time of each frame.
	Ahead time.Duration
}

// New has the shell's own features, terminals and these features.
func New(t testing.TB, features ...func(shell.Host) shell.Feature) *Window {
	return NewWith(t, withBasics(features))
}

// On is New on a workspace of the test's own. A Reopen of that needs a new window.
func On(t testing.TB, w *panelstest.Workspace, features ...func(shell.Host) shell.Feature) *Window {
	return OnWith(t, w, withBasics(features))
}

func withBasics(features []func(shell.Host) shell.Feature) func(*shell.Window) []shell.Feature {
	return func(w *shell.Window) []shell.Feature {
		list := []shell.Feature{shell.Panes(w), terminal.Feature(w), shell.HiddenWork(w), shell.Palette(w)}
		for _, f := range features {
			list = append(list, f(w))
		}
		return list
	}
}

// NewWith has exactly these features. Its one project is a new folder.
func NewWith(t testing.TB, features func(*shell.Window) []shell.Feature) *Window {
	w := panelstest.OpenWith(t, panelstest.Options{PlainFolder: true})
	return OnWith(t, w, features)
}

// OnWith is On with exactly these features.
func OnWith(t testing.TB, w *panelstest.Workspace, features func(*shell.Window) []shell.Feature) *Window {
	user := w.User
	return &Window{Window: shell.NewWindow(&user, w.Folders.Cache, func() {}, features), Workspace: w, t: t, Folders: w.Folders, Size: image.Pt(1280, 800)}
}

func (o *Window) OpenCat(t testing.TB) string {
	id, err := o.User().Panels.New(api.Spec{Kind: agents.CustomCommand, Dir: o.Project().ID, Argv: []string{"cat"}})
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func (o *Window) Draw() {
	o.ops.Reset()
	o.Frame(o.context())
	o.Router.Frame(&o.ops)
}

func (o *Window) context() layout.Context {
	return layout.Context{
		Ops: &o.ops, Source: o.Router.Source(), Now: time.Now().Add(o.Ahead),
		Metric: unit.Metric{PxPerDp: 1, PxPerSp: 1}, Constraints: layout.Exact(o.Size),
	}
}

// Click presses and releases a button of the pointer.
func (o *Window) Click(at image.Point, button pointer.Buttons) {
	o.Draw()
	o.Router.Queue(pointer.Event{Kind: pointer.Press, Position: layout.FPt(at), Buttons: button}, pointer.Event{Kind: pointer.Release, Position: layout.FPt(at)})
	o.Draw()
}

// Drop drops files as another program would, and waits for what follows.
func (o *Window) Drop(at image.Point, files ...string) {
	o.t.Helper()
	o.Draw()
	o.FollowDrag(o.context(), platform.Drag{At: at, Files: files})
	o.DrawUntil(func() bool { return true })
}

// OpenOtherProject opens and shows a new project, as a second `quay` does whatever the window is doing.
func (o *Window) OpenOtherProject() string {
	if _, err := o.User().Projects.Open(o.t.TempDir()); err != nil {
		o.t.Fatal(err)
	}
	return o.User().Snapshot().Shown().ID
}

// OpenListener starts an agent that takes messages.
func (o *Window) OpenListener(project, name string) {
	err := o.User().Settings.Update(func(s *settings.Settings) { s.CLIs = []agents.Custom{{Kind: "cat", Command: []string{"cat"}}} })
	if err == nil {
		_, err = o.User().Panels.New(api.Spec{Kind: "cat", Name: name, Dir: project, Focus: true})
	}
	if err != nil {
		o.t.Fatal(err)
	}
}

// LeaveWork presses Esc once the work under way counts as stuck.
func (o *Window) LeaveWork() {
	o.Ahead += time.Minute
	o.Press(key.NameEscape, 0)
}

// RunCommand runs the command with that id.
func (o *Window) RunCommand(id string) {
	o.Draw()
	o.Run(layout.Context{Ops: new(op.Ops), Source: o.Router.Source()}, id)
}
