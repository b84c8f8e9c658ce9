package view

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"quay/panels/api"
	"quay/panels/layout"
)

func newView(projects ...string) *View {
	v := New(Listener{Changed: func() {}, WindowClosed: func() {}, CameToFront: func() {}})
	for _, id := range projects {
		v.AddProject(id)
	}
	return v
}

func TestWhateverIsDoneEachPaneHasAPanelAndOneHasTheKeyboard(t *testing.T) {
	for seed := range uint64(200) {
		random, v := rand.New(rand.NewPCG(seed, 0)), newView("p", "q")
		for step := range 100 {
			id, project := fmt.Sprint(random.IntN(step+1)), []string{"p", "q"}[random.IntN(2)]
			add := func() { v.Add(project, fmt.Sprint(step), api.Place(random.IntN(3)), random.IntN(2) == 0) }
			actions := []func(){
				add, add, add, v.ToggleZoom,
				func() { v.Remove(id) },
				func() { v.Focus(id) },
				func() { v.Hide(id) },
				func() { v.SwapPanes(id, fmt.Sprint(random.IntN(step+1))) },
				func() {
					v.MovePane(id, []string{"", fmt.Sprint(step - 2)}[random.IntN(2)], layout.Direction(random.IntN(4)))
				},
				func() {
					if panels := v.project(project).panels; len(panels) > 0 {
						v.ShowGroup(panels[random.IntN(len(panels)):], column, random.IntN(2) == 0)
					}
				},
				func() { v.ShowBeside(id, layout.Stacked) },
				func() { v.FocusStep(random.IntN(5) - 2) },
				func() { v.ShowProject(project) },
			}
			actions[random.IntN(len(actions))]()
			for _, p := range v.projects {
				panes := p.Layout.Panels()
				shown := slices.Contains(panes, p.Focused)
				for _, aside := range p.Aside {
					panes = append(panes, aside.Panels()...)
				}
				stray := slices.ContainsFunc(panes, func(id string) bool { return !slices.Contains(p.panels, id) })
				twice := len(slices.Compact(slices.Sorted(slices.Values(panes)))) != len(panes)
				if stray || twice || len(p.panels) > 0 && !shown || len(p.panels) == 0 && p.Focused != "" {
					t.Fatalf("seed %d, step %d: the panels %v have the panes %v, and %q is focused", seed, step, p.panels, panes, p.Focused)
				}
			}
		}
	}
}

func TestOnlyTheUserMovesTheKeyboard(t *testing.T) {
	v, asked := newView("p", "q"), time.Now().Add(-time.Second)
	v.Add("p", "typing", api.WhereRoom, true)
	v.Add("p", "beside", api.WhereRoom, false)
	v.Add("q", "elsewhere", api.WhereRoom, false)
	if !v.HasFocus("typing") || !v.MayTakeFocus(asked) {
		t.Errorf("the view is %+v", v.State())
	}
	if v.KeepFocus(); v.MayTakeFocus(asked) || !v.MayTakeFocus(time.Now()) {
		t.Error("KeepFocus does not part what was asked before it from what was asked after")
	}
}

func TestAPanelIsUnreadUntilTheUserLooksAtIt(t *testing.T) {
	v := newView("p")
	v.Add("p", "a", api.WhereRoom, true)
	v.Add("p", "b", api.WhereRoom, false)
	mark := func() { v.SetUnread("a", true); v.SetUnread("b", true) }
	for i, step := range []struct {
		do   func()
		a, b bool
	}{
		{mark, true, true},
		{func() { v.SetInFront(true) }, false, true},
		{mark, false, true},
		{func() { v.Focus("b") }, false, false},
		{func() { v.SetWindowOpen(false); mark() }, true, true},
	} {
		if step.do(); v.Unread("a") != step.a || v.Unread("b") != step.b {
			t.Errorf("after step %d the marks are %v", i, v.unread)
		}
	}
}

func TestARestoreDropsThePanesOfPanelsThatAreGone(t *testing.T) {
	v := newView("p")
	v.Restore("p", []string{"hidden", "kept"}, Panes{Layout: (&layout.Node{Panel: "gone"}).Split("gone", "kept", layout.Stacked), Focused: "gone", Zoomed: true})
	if got := v.State().Panes["p"]; !slices.Equal(got.Layout.Panels(), []string{"kept"}) || got.Focused != "kept" || got.Zoomed {
		t.Errorf("the panes are %+v", got)
	}
}
