package shell

import (
	"cmp"
	"image"
	"slices"

	"gioui.org/layout"
	"gioui.org/unit"

	"quay/panels/api"
	"quay/ui/kit"
)

// rail is the state of the window's left side.
type rail struct {
	w        Host
	features featureList

	// kept is what outlasts the window.
	kept   api.Rail
	scroll kit.Scroll
	// rows is the list as last laid out.
	rows []railRow
	// revealed is the focused panel that the rail last scrolled to.
	revealed string
	// buttons go by the id of their panel, project or command.
	buttons kit.Buttons
	drag    rowDrag
	edge    railEdge
}

// A railRow is a project's heading, one of its panels, or any other widget.
type railRow struct {
	project *api.Project
	panel   *api.Panel
	// position is a panel's place in its project, or a heading's among the projects.
	position int
	other    layout.Widget
	// height is in pixels, and known only of a row in view.
	height int
}

// The rough heights, in dp, of a panel's row, of any other and of all else in the rail. They are not measured, so that the
// footer does not change its shape as statuses come and go.
const railRowHeight, railHeadingHeight, railFixedHeight = 64, 32, 230

func (r *rail) layout(gtx layout.Context) layout.Dimensions {
	w := r.w
	k, size := w.Kit(), gtx.Constraints.Max
	inner := image.Rect(0, 0, size.X-kit.Hairline(gtx), size.Y)
	kit.Fill(gtx, inner, k.Rail)
	kit.Fill(gtx, image.Rect(inner.Max.X, 0, size.X, size.Y), k.Border)

	r.takeDrag(gtx)
	r.listRows()
	panels := 0
	for _, row := range r.rows {
		if row.panel != nil {
			panels++
		}
	}
	var top []layout.Widget
	var views []*View
	for _, f := range r.features {
		top = append(top, f.RailTop)
		if f.View != nil && w.Commands().Get(f.View.Command).Available() {
			views = append(views, f.View)
		}
	}
	// The top and the footer need an edge only while rows run on behind them.
	topRule, footerRule := k.Rail, k.Rail
	if r.scroll.Position.First > 0 || r.scroll.Position.Offset > 0 {
		topRule = k.Border
	}
	if r.scroll.MoreBelow(len(r.rows)) {
		footerRule = k.Border
	}
	kit.Within(gtx, inner, kit.Stack(0,
		kit.Fit(kit.Inset(layout.Inset{Left: 8, Right: 8, Top: 8, Bottom: 2}, kit.Column(4, top...))),
		kit.Fit(kit.Rule(topRule)),
		kit.Grow(r.draggable(k.Scroll(&r.scroll, len(r.rows), r.row))),
		kit.Fit(kit.Rule(footerRule)),
		kit.Fit(r.footer(views, size.Y < gtx.Dp(unit.Dp(railFixedHeight+railRowHeight*panels+railHeadingHeight*(len(r.rows)-panels))))),
	))
	r.buttons.Sweep()
	return layout.Dimensions{Size: size}
}

// listRows also brings a newly focused panel into view.
func (r *rail) listRows() {
	w, k := r.w, r.w.Kit()
	r.rows = r.rows[:0]
	for place, project := range r.projects() {
		r.rows = append(r.rows, railRow{project: project, position: place})
		if r.isFolded(project.ID) {
			continue
		}
		for position, p := range project.Panels {
			if w.View() == nil && p.ID == w.Project().Focused && p.ID != r.revealed && r.scroll.Position.Count > 0 {
				r.revealed = p.ID
				if r.scroll.Reveal(len(r.rows)); position == 0 && r.scroll.Position.First == len(r.rows) {
					r.scroll.ScrollTo(len(r.rows) - 1) // with its heading
				}
			}
			r.rows = append(r.rows, railRow{project: project, panel: p, position: position})
		}
		if len(project.Panels) == 0 && project.ID == w.Project().ID {
			r.rows = append(r.rows, railRow{other: RailLink(w, r.buttons.Get("first panel"), k.Label("Start an agent or a shell").In(k.Faint), "new_terminal")})
		}
	}
	for _, f := range r.features {
		if f.Section != nil {
			r.rows = append(r.rows, railRow{other: f.Section})
		}
	}
}

func (r *rail) row(i int) layout.Widget {
	row := &r.rows[i]
	content := row.other
	if row.panel != nil {
		content = r.panelRow(row.position, row.panel)
	} else if row.project != nil {
		content = r.projectHeading(row.project, row.position == 0)
	}
	return func(gtx layout.Context) layout.Dimensions {
		dims := layout.Inset{Left: 8, Right: 8, Bottom: 2}.Layout(gtx, content)
		row.height = dims.Size.Y
		return dims
	}
}

// projects are in the order that the user gave them, and then in that of their opening.
func (r *rail) projects() []*api.Project {
	place := func(p *api.Project) uint { return uint(slices.Index(r.kept.Order, p.ID)) } // -1 comes last.
	return slices.SortedStableFunc(slices.Values(r.w.Snapshot().Projects), func(a, b *api.Project) int { return cmp.Compare(place(a), place(b)) })
}

func (r *rail) isFolded(project string) bool { return slices.Contains(r.kept.Folded, project) }

func (r *rail) toggleFold(project string) {
	folded := slices.DeleteFunc(slices.Clone(r.kept.Folded), func(id string) bool { return id == project })
	if !r.isFolded(project) {
		folded = append(folded, project)
	}
	r.kept.Folded = folded
	r.keep()
}

func (r *rail) keep() { r.w.User().View.SetRail(r.kept) }

// RailLink is a quiet line of the rail that runs a command, such as what to do about an empty section.
func RailLink(w Host, b *kit.Button, text kit.Label, id string) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if b.Clicked(gtx) {
			w.Run(gtx, id)
		}
		return w.Kit().Tip(b, w.Commands().Get(id).Title, w.Shortcut(id), w.Kit().Item(b, false, kit.Wide(kit.Pad(8, 4, text.Small().Layout))))(gtx)
	}
}

// RailItem is a row of the rail: a mark, a name with a hint at its right, and any further lines below.
func RailItem(w Host, b *kit.Button, selected bool, mark layout.Widget, name, hint string, below ...layout.Widget) layout.Widget {
	k := w.Kit()
	first := kit.Row(4, kit.Fit(mark), kit.Grow(k.Label(name).Layout), kit.Fit(k.Label(hint).Small().In(k.Faint).Layout))
	return k.Item(b, selected, kit.Inset(layout.Inset{Left: 6, Right: 8, Top: 6, Bottom: 6},
		kit.Column(1, first, kit.Inset(layout.Inset{Left: kit.IconSize + 4}, kit.Column(1, below...)))))
}

// footer has an entry for each view: a row each, or only their icons where the panels need the room.
func (r *rail) footer(views []*View, compact bool) layout.Widget {
	entries := make([]layout.Widget, len(views))
	for i, v := range views {
		entries[i] = r.viewEntry(v, compact)
	}
	if !compact {
		return kit.Pad(8, 8, kit.Column(2, entries...))
	}
	return kit.Pad(8, 6, kit.Flow(2, entries...))
}

func (r *rail) viewEntry(v *View, compact bool) layout.Widget {
	w := r.w
	return func(gtx layout.Context) layout.Dimensions {
		k, b, badge := w.Kit(), r.buttons.Get(v.Command), ""
		if b.Clicked(gtx) {
			w.Run(gtx, v.Command)
		}
		if v.Badge != nil {
			badge = v.Badge()
		}
		if !compact {
			return k.Tip(b, v.Title, w.Shortcut(v.Command), RailItem(w, b, w.View() == v, k.Icon(v.Icon, k.Muted), v.Title, badge))(gtx)
		}
		about, tint := v.Title, k.Muted
		if badge != "" {
			about, tint = about+" ("+badge+")", k.Text
		}
		return k.Tip(b, about, w.Shortcut(v.Command), k.Item(b, w.View() == v, kit.Pad(9, 6, k.Icon(v.Icon, tint))))(gtx)
	}
}
