package shell

import (
	"image"
	"slices"

	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"

	"quay/panels/api"
	"quay/ui/kit"
)

// rowDrag is a panel's row, or a project's heading, on its way to another place.
type rowDrag struct {
	// panel is empty for a heading, and project too if nothing is held.
	project, panel string
	// pressedAt and at are the pointer's distance from the top of the list.
	pressedAt, at int
	moving        bool
	// size is that of the list.
	size image.Point
}

// shownRows yields the rows in view, as last laid out, with their tops.
func (r *rail) shownRows(yield func(top int, row railRow) bool) {
	at := r.scroll.Position
	top := -at.Offset
	for _, row := range r.rows[min(at.First, len(r.rows)):min(at.First+at.Count, len(r.rows))] {
		if !yield(top, row) {
			return
		}
		top += row.height
	}
}

func (r *rail) takeDrag(gtx layout.Context) {
	d := &r.drag
	for {
		next, ok := gtx.Event(pointer.Filter{Target: d, Kinds: pointer.Press | pointer.Drag | pointer.Release | pointer.Cancel})
		if !ok {
			return
		}
		e, _ := next.(pointer.Event)
		switch d.at = int(e.Position.Y); {
		case e.Kind == pointer.Press && e.Source == pointer.Mouse && e.Buttons == pointer.ButtonPrimary && int(e.Position.X) < d.size.X-gtx.Dp(8): // clear of the scroll bar
			r.takeHold()
		case e.Kind == pointer.Drag && d.project != "":
			if !d.moving && max(d.at-d.pressedAt, d.pressedAt-d.at) > gtx.Dp(6) {
				d.moving = true
				gtx.Execute(pointer.GrabCmd{Tag: d, ID: e.PointerID}) // The row under it has not been clicked.
			}
			r.scroll.Position.Offset += (min(d.at, 0) + max(d.at-d.size.Y, 0)) / 2
		default:
			if before, _, ok := r.dropPlace(); ok && e.Kind == pointer.Release {
				r.drop(before)
			}
			*d = rowDrag{size: d.size}
		}
	}
}

func (r *rail) takeHold() {
	d := &r.drag
	*d = rowDrag{size: d.size, at: d.at, pressedAt: d.at}
	for top, row := range r.shownRows {
		if row.project != nil && top <= d.at && d.at < top+row.height {
			if d.project = row.project.ID; row.panel != nil {
				d.panel = row.panel.ID
			}
		}
	}
}

// dropPlace is the position that the held row would come before, and where that is in the list.
// A panel stays in its project.
func (r *rail) dropPlace() (before, y int, ok bool) {
	d, place := &r.drag, 0
	if !d.moving {
		return 0, 0, false
	}
	for top, row := range r.shownRows {
		if row.project == nil || d.panel != "" && (row.panel == nil || row.project.ID != d.project) {
			continue
		}
		if place = row.position; d.panel == "" {
			place = slices.IndexFunc(r.projects(), func(p *api.Project) bool { return p.ID == row.project.ID })
		}
		if (d.panel != "" || row.panel == nil) && d.at < top+row.height*2/3 {
			return place, top, true
		}
		before, y, ok = place+1, top+row.height, true
	}
	return before, y, ok
}

func (r *rail) drop(before int) {
	d := &r.drag
	from := slices.IndexFunc(r.projects(), func(p *api.Project) bool { return p.ID == d.project })
	if d.panel != "" {
		from = positionOf(r.w.ProjectByID(d.project), d.panel)
	}
	if before > from {
		before--
	}
	if d.panel != "" {
		r.w.User().Panels.Reorder(d.panel, before)
	} else {
		r.moveProject(d.project, before-from)
	}
}

func positionOf(project *api.Project, panel string) int {
	return slices.IndexFunc(project.Panels, func(p *api.Panel) bool { return p.ID == panel })
}

func (r *rail) moveProject(id string, by int) {
	var order []string
	for _, p := range r.projects() {
		order = append(order, p.ID)
	}
	if from := slices.Index(order, id); from >= 0 {
		to := min(max(from+by, 0), len(order)-1)
		r.kept.Order = slices.Insert(slices.Delete(order, from, from+1), to, id)
		r.keep()
	}
}

// draggable lets the list's rows be dragged, and draws a line where the held one would go.
func (r *rail) draggable(list layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		r.drag.size = gtx.Constraints.Max
		defer clip.Rect{Max: r.drag.size}.Push(gtx.Ops).Pop()
		event.Op(gtx.Ops, &r.drag)
		dims := list(gtx)
		if _, y, ok := r.dropPlace(); ok {
			y = min(max(y, gtx.Dp(2)), r.drag.size.Y)
			kit.Fill(gtx, image.Rect(gtx.Dp(10), y-gtx.Dp(2), r.drag.size.X-gtx.Dp(10), y), r.w.Kit().Accent)
		}
		return dims
	}
}

// commands do by key what the rail does by mouse.
func (r *rail) commands(w Host) []Command {
	shown := func() bool { return !r.kept.Hidden }
	projects := func() bool { return len(w.Snapshot().Projects) > 1 }
	panels := func() bool { return w.FocusedPanel() != nil && len(w.Project().Panels) > 1 }
	movePanel := func(by int) func(layout.Context) {
		return Act(func() {
			id := w.Project().Focused
			w.User().Panels.Reorder(id, positionOf(w.Project(), id)+by)
			r.revealed = ""
		})
	}
	return []Command{
		{ID: "toggle_rail", Title: "Show or hide the rail", Run: Act(func() { r.kept.Hidden = !r.kept.Hidden; r.keep() })},
		{ID: "widen_rail", Title: "Make the rail wider", When: shown, Run: Act(func() { r.widen(railStep) })},
		{ID: "narrow_rail", Title: "Make the rail narrower", When: shown, Run: Act(func() { r.widen(-railStep) })},
		{ID: "fold_project", Title: "Fold or unfold this project in the rail", When: w.HasProject, Run: Act(func() { r.toggleFold(w.Project().ID) })},
		{ID: "row_up", Title: "Move panel up the rail", Key: "Ctrl+Alt+Shift+PageUp", When: panels, Run: movePanel(-1)},
		{ID: "row_down", Title: "Move panel down the rail", Key: "Ctrl+Alt+Shift+PageDown", When: panels, Run: movePanel(1)},
		{ID: "project_up", Title: "Move project up the rail", When: projects, Run: Act(func() { r.moveProject(w.Project().ID, -1) })},
		{ID: "project_down", Title: "Move project down the rail", When: projects, Run: Act(func() { r.moveProject(w.Project().ID, 1) })},
	}
}
