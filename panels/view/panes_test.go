package view

import (
	"reflect"
	"slices"
	"testing"

	"quay/panels/api"
	"quay/panels/layout"
)

// fourPanes has a, b, c and d on screen, and the keyboard in b.
func fourPanes() (*View, Panes) {
	v := newView("p")
	v.SetWindowOpen(true)
	for _, id := range []string{"a", "b", "c", "d"} {
		v.Add("p", id, api.WhereRoom, true)
	}
	v.SetRatio("", 0.3)
	v.Focus("b")
	return v, v.State().Panes["p"]
}

func wantPanes(t *testing.T, v *View, want Panes) {
	t.Helper()
	if got := v.State().Panes["p"]; !reflect.DeepEqual(got.Layout, want.Layout) || got.Focused != want.Focused {
		t.Errorf("%v are shown and %s is focused, want %v and %s", got.Layout.Panels(), got.Focused, want.Layout.Panels(), want.Focused)
	}
}

func column(ids []string) (n *layout.Node) {
	for i, id := range ids {
		n = n.Split(ids[max(0, i-1)], id, layout.Stacked)
	}
	return n
}

func TestAPaneAndTheKeyboardGoBackToWhoHadThem(t *testing.T) {
	for _, order := range [][]string{{"second", "editor"}, {"editor", "second"}} {
		v, before := fourPanes()
		v.Add("p", "editor", api.WhereRoom, true)
		v.Add("p", "second", api.WhereRoom, true)
		v.Remove(order[0])
		v.Remove(order[1])
		wantPanes(t, v, before)
	}
	v := newView("p")
	v.Add("p", "a", api.WhereRoom, true)
	v.Add("p", "b", api.WhereRoom, true)
	v.Focus("a")
	before := v.State().Panes["p"]
	v.Add("p", "editor", api.WhereRoom, true) // It splits b's pane.
	v.Remove("editor")
	wantPanes(t, v, before)
}

func TestASwarmLeavesTheUsersPanesAsTheyWere(t *testing.T) {
	for _, focus := range []bool{true, false} {
		v, before := fourPanes()
		team := []string{"x", "y"}
		for _, id := range team {
			v.Add("p", id, api.WhereRoom, false)
		}
		if v.ShowGroup(team, column, focus); !focus {
			wantPanes(t, v, before)
			v.Focus("x")
		}
		wantPanes(t, v, Panes{Layout: column(team), Focused: "x"})

		restarted := newView("p")
		restarted.Restore("p", slices.Clone(v.projects[0].panels), v.State().Panes["p"])
		restarted.Focus("b")
		wantPanes(t, restarted, before)

		v.Remove("x")
		v.Remove("y")
		wantPanes(t, v, before)
	}
}

func TestAMovedPaneHalvesItsTargetOrSpreadsAlongAnEdge(t *testing.T) {
	v, _ := fourPanes()
	next := func(id string, side layout.Direction) string { return v.State().Panes["p"].Layout.Neighbour(id, side) }
	if v.SwapPanes("a", "b"); next("b", layout.Right) != "a" {
		t.Errorf("right of b is %q", next("b", layout.Right))
	}
	if v.MovePane("c", "b", layout.Left); next("b", layout.Left) != "c" {
		t.Errorf("left of b is %q", next("b", layout.Left))
	}
	if v.MovePane("d", "", layout.Up); next("a", layout.Up) != "d" || next("c", layout.Up) != "d" {
		t.Errorf("the panes are %v", v.State().Panes["p"].Layout.Panels())
	}
}
