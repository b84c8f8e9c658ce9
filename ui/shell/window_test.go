package shell_test

import (
	"testing"

	"gioui.org/layout"
	"gioui.org/op/clip"

	"quay/agents/status"
	"quay/panels/api"
	"quay/ui/shell"
	"quay/ui/uitest"
)

// testBody is the pane of a kind of panel that only these tests have.
type testBody struct {
	faulty            bool
	layouts, toolbars int
}

func (b *testBody) Layout(gtx layout.Context, _ *api.Panel) {
	if b.layouts++; b.faulty {
		clip.Rect{}.Push(gtx.Ops)
		panic("a bug, with a clip still pushed")
	}
}

func (b *testBody) Toolbar(layout.Context, *api.Panel) layout.Dimensions {
	b.toolbars++
	return layout.Dimensions{}
}

func (*testBody) Focus(layout.Context) {}
func (*testBody) Release()             {}

// withTestKind returns a window that shows the kind "cat" in body, and a panel of that kind.
func withTestKind(t *testing.T, body *testBody) (*uitest.Window, string) {
	o := uitest.New(t, func(shell.Host) shell.Feature {
		return shell.Feature{Kinds: []shell.PanelKind{{
			Kind:     "cat",
			NewBody:  func(string) shell.PaneBody { return body },
			Describe: func(_ *api.Panel, look *shell.PanelLook) { look.Subject = "purring" },
		}}}
	})
	o.OpenListener(o.Project().ID, "tom")
	o.Draw()
	return o, o.Project().Focused
}

func TestAKindOfPanelBringsItsBodyHeaderAndRailDetails(t *testing.T) {
	body := new(testBody)
	o, own := withTestKind(t, body)
	other := o.OpenCat(t)
	o.Draw()
	if body.layouts == 0 || body.toolbars == 0 {
		t.Errorf("the body was laid out %d times, and its header %d", body.layouts, body.toolbars)
	}
	if a, b := o.Look(o.Snapshot().Panel(own)).Subject, o.Look(o.Snapshot().Panel(other)).Subject; a != "purring" || b == a {
		t.Errorf("its row says %q, and a terminal's %q", a, b)
	}
}

func TestAFaultInOnePaneSparesTheOthers(t *testing.T) {
	body := new(testBody)
	o, faulty := withTestKind(t, body)
	sound := o.OpenCat(t)
	body.faulty = true
	o.Draw()
	o.Draw()
	if a, b := o.Snapshot().Panel(faulty).Status, o.Snapshot().Panel(sound).Status; a != status.Exited || b == status.Exited {
		t.Errorf("the faulty panel is %s and the other %s", a, b)
	}
}

func TestHiddenPanesLetGoAndClosedOnesAreForgotten(t *testing.T) {
	o := uitest.New(t)
	shown, hidden := o.OpenCat(t), o.OpenCat(t)
	o.Draw()
	o.User().View.ToggleZoom()
	o.Draw()
	if kept := shell.KeptPanes(o.Window); !kept[shown] || kept[hidden] {
		t.Error("with one pane zoomed, it alone should be showing")
	}
	if err := o.User().Panels.Close(hidden); err != nil {
		t.Fatal(err)
	}
	if o.Draw(); len(shell.KeptPanes(o.Window)) != 1 {
		t.Errorf("%d panes are kept for one panel", len(shell.KeptPanes(o.Window)))
	}
}

func TestTheRailScrollsToTheFocusedPanel(t *testing.T) {
	o := uitest.New(t)
	o.Size.Y = 400
	var ids []string
	for range 12 {
		ids = append(ids, o.OpenCat(t))
	}
	o.Draw()
	for _, position := range []int{11, 0, 7, 2} {
		o.User().View.Focus(ids[position])
		o.Draw()
		if at, row := shell.RailPosition(o.Window), position+1; row < at.First || row >= at.First+at.Count {
			t.Errorf("row %d has the focus while %d rows from %d are in view", row, at.Count, at.First)
		}
	}
}
