package shell_test

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/panelstest"
	"quay/ui/shell"
	"quay/ui/uitest"
)

var clock time.Duration

// drag is a click if both points are one.
func drag(o *uitest.Window, from, to image.Point) {
	o.Draw()
	send := func(kind pointer.Kind, buttons pointer.Buttons, at image.Point) {
		clock += time.Second // No two clicks make a double one.
		o.Router.Queue(pointer.Event{Kind: kind, Source: pointer.Mouse, Buttons: buttons, Position: f32.Pt(float32(at.X), float32(at.Y)), Time: clock})
		o.Draw()
	}
	send(pointer.Move, 0, from)
	send(pointer.Press, pointer.ButtonPrimary, from)
	if from != to {
		send(pointer.Move, pointer.ButtonPrimary, from.Add(to).Div(2))
		send(pointer.Move, pointer.ButtonPrimary, to)
	}
	send(pointer.Release, 0, to)
	o.Draw()
}

func wantRail(t *testing.T, o *uitest.Window, want ...string) map[string]image.Rectangle {
	t.Helper()
	o.Draw()
	ids, places := shell.RailRows(o.Window)
	if !slices.Equal(ids, want) {
		t.Fatalf("the rail has %q, want %q", ids, want)
	}
	return places
}

func middle(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

func TestTheRailIsArrangedByMouseAndKeyAndComesBackSo(t *testing.T) {
	w := panelstest.Open(t)
	a, b, c := w.Command("cat"), w.Command("cat"), w.Command("cat")
	other := w.OpenProject()
	d := w.Start(api.Spec{Kind: "command", Argv: []string{"cat"}, Dir: other})
	w.User.View.Focus(b)
	o := uitest.On(t, w)
	at := wantRail(t, o, w.Project, a, b, c, other, d)

	drag(o, middle(at[a]), middle(at[d]))
	if at = wantRail(t, o, w.Project, b, c, a, other, d); o.Project().Focused != b {
		t.Error("a row that was dragged counts as clicked")
	}
	o.Press(key.NamePageDown, key.ModCtrl|key.ModAlt|key.ModShift)
	wantRail(t, o, w.Project, c, b, a, other, d)
	if o.Press(key.NameTab, key.ModCtrl); o.Project().Focused != a {
		t.Error("the next panel is not the next row")
	}
	drag(o, middle(at[other]), at[w.Project].Min.Add(image.Pt(90, 2)))
	at = wantRail(t, o, other, d, w.Project, c, b, a)
	if drag(o, middle(at[d]), middle(at[d])); o.Project().ID != other {
		t.Error("a click on another project's panel does not go there")
	}
	o.RunCommand("fold_project")
	drag(o, image.Pt(253, 400), image.Pt(330, 400))

	w.Reopen()
	if at = wantRail(t, uitest.On(t, w), other, w.Project, c, b, a); at[a].Dx() != 329 {
		t.Errorf("the rows are %d wide", at[a].Dx())
	}
}

func TestAClickOnAFactRunsItAndGoesNowhere(t *testing.T) {
	var ran []string
	fact := func(of string) []shell.Fact {
		return []shell.Fact{{Text: strings.Repeat("port ", 5), Run: func(layout.Context) { ran = append(ran, of) }}}
	}
	o := uitest.New(t, func(shell.Host) shell.Feature {
		return shell.Feature{
			Describe:     func(p *api.Panel, look *shell.PanelLook) { look.Facts = fact(p.Name) },
			ProjectFacts: func(*api.Project) []shell.Fact { return fact("project") },
		}
	})
	o.Draw()
	first, second := o.OpenCat(t), o.OpenCat(t)
	at := wantRail(t, o, o.Project().ID, first, second)
	for _, row := range []string{second, o.Project().ID} {
		on := image.Pt(60, at[row].Max.Y-14)
		drag(o, on, on)
	}
	if fmt.Sprint(ran) != "[cat-2 project]" || o.Project().Focused != first {
		t.Errorf("the facts of %v ran, and %s has the keyboard", ran, o.FocusedPanel().Name)
	}
}
