package shell

import (
	"cmp"
	"image"
	"image/color"
	"slices"
	"strconv"

	"gioui.org/layout"
	"gioui.org/unit"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/ui/kit"
)

// rail is the state of the window's left side.
type rail struct {
	w        Host
	features featureList

	hidden bool
	scroll kit.Scroll
	// revealed is the focused panel that the rail last scrolled to.
	revealed             string
	project, port, first kit.Button
	// Rows and their links by panel id, and other buttons by command id.
	rows, links, entries kit.Buttons
}

func (r *rail) width(gtx layout.Context) int {
	if r.hidden {
		return 0
	}
	return min(gtx.Dp(252), max(gtx.Dp(190), gtx.Constraints.Max.X/4))
}

// The rough heights, in dp, of a panel's row and of all else in the rail. They are not measured, so that the
// footer does not change its shape as statuses come and go.
const railRowHeight, railFixedHeight = 58, 320

func (r *rail) layout(gtx layout.Context) layout.Dimensions {
	w := r.w
	k, size := w.Kit(), gtx.Constraints.Max
	inner := image.Rect(0, 0, size.X-kit.Hairline(gtx), size.Y)
	kit.Fill(gtx, inner, k.Rail)
	kit.Fill(gtx, image.Rect(inner.Max.X, 0, size.X, size.Y), k.Border)

	var adders []layout.FlexChild
	for _, f := range slices.Backward(r.features) { // The first kind's button is at the edge.
		for _, kind := range f.Kinds {
			if kind.Icon != nil {
				adders = append(adders, kit.Fit(CommandButton(w, r.entries.Get(kind.Opens), kind.Icon, kind.Opens)))
			}
		}
	}
	rows := []layout.Widget{kit.Nothing}
	if w.HasProject() {
		rows[0] = RailHeading(w, "PANELS", kit.Row(0, adders...))
	}
	for position, p := range w.Project().Panels {
		if p.ID == w.Project().Focused && p.ID != r.revealed && r.scroll.Position.Count > 0 {
			r.revealed = p.ID
			r.scroll.Reveal(len(rows))
			if position == 0 {
				r.scroll.ScrollTo(0) // with its heading
			}
		}
		rows = append(rows, r.panelRow(position, p))
	}
	if len(w.Project().Panels) == 0 && w.HasProject() {
		rows = append(rows, RailLink(w, &r.first, k.Label("Start an agent or a shell").In(k.Faint), "new_terminal"))
	}
	var views []*View
	for _, f := range r.features {
		if f.Section != nil {
			rows = append(rows, f.Section)
		}
		if f.View != nil && w.Commands().Get(f.View.Command).Available() {
			views = append(views, f.View)
		}
	}
	// The footer needs an edge only while rows run on behind it.
	footerRule := k.Rail
	if r.scroll.MoreBelow(len(rows)) {
		footerRule = k.Border
	}
	kit.Within(gtx, inner, kit.Stack(0,
		kit.Fit(r.header),
		kit.Grow(k.Scroll(&r.scroll, len(rows), func(i int) layout.Widget { return kit.Inset(layout.Inset{Left: 8, Right: 8, Bottom: 2}, rows[i]) })),
		kit.Fit(kit.Rule(footerRule)),
		kit.Fit(r.footer(views, size.Y < gtx.Dp(unit.Dp(railFixedHeight+railRowHeight*len(w.Project().Panels))))),
	))
	r.rows.Sweep()
	r.links.Sweep()
	return layout.Dimensions{Size: size}
}

func (r *rail) header(gtx layout.Context) layout.Dimensions {
	w, k := r.w, r.w.Kit()
	if r.project.Clicked(gtx) {
		w.Run(gtx, "projects")
	}
	title := k.Label(cmp.Or(w.Project().Name, "No project")).Title()
	name := kit.WithTail(2, title.Layout, k.Icon(icons.NavigationArrowDropDown, k.Muted))
	// A long name matters more than the port's number.
	beside := gtx
	beside.Constraints.Max.X = max(0, gtx.Constraints.Max.X-gtx.Dp(134))
	switcher := k.Tip(&r.project, cmp.Or(w.Project().ID, "Open a project"), w.Shortcut("projects"), k.Item(&r.project, false, kit.Pad(8, 5, name)))
	return kit.Height(48, kit.Inset(layout.Inset{Left: 8, Right: 14}, kit.Row(6, kit.Grow(kit.Align(layout.W, switcher)), kit.Fit(r.portBadge(title.Fits(beside))))))(gtx)
}

func (r *rail) portBadge(numbered bool) layout.Widget {
	w := r.w
	return func(gtx layout.Context) layout.Dimensions {
		k, port := w.Kit(), ":"+strconv.Itoa(w.Snapshot().BridgePort)
		pill := func(edge color.NRGBA, mark layout.Widget, text kit.Label) layout.Widget {
			return k.Boxed(kit.Box{Edge: edge, Radius: 10}, kit.Height(20, kit.Inset(layout.Inset{Left: 4, Right: 8}, kit.Row(1, kit.Fit(mark), kit.Fit(text.Layout)))))
		}
		badge := k.Mark(kit.MarkDot, k.Success)
		if w.Snapshot().BridgeError != "" {
			badge = pill(k.Danger, k.Mark(kit.MarkCross, k.Danger), k.Label("no bridge").Small().In(k.Danger))
		} else if numbered {
			badge = pill(k.Border, badge, k.Label(port).Mono().Small().Muted())
		}
		if r.port.Clicked(gtx) {
			w.Run(gtx, "bridge")
		}
		return k.Tip(&r.port, aboutBridge(w), w.Shortcut("bridge"), r.port.Area(badge))(gtx)
	}
}

func aboutBridge(w Host) string {
	if w.Snapshot().BridgeError != "" {
		return w.Snapshot().BridgeError + " Terminals still work, but agents cannot reach Quay or each other."
	}
	return "Agents reach Quay, and each other, at 127.0.0.1:" + strconv.Itoa(w.Snapshot().BridgePort) + "."
}

// RailLink is a quiet line of the rail that runs a command, such as what to do about an empty section.
func RailLink(w Host, b *kit.Button, text kit.Label, id string) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if b.Clicked(gtx) {
			w.Run(gtx, id)
		}
		return w.Kit().Tip(b, w.Commands().Get(id).Title, w.Shortcut(id), w.Kit().Item(b, false, kit.Wide(kit.Pad(8, 4, text.Small().Layout))))(gtx)
	}
}

// RailHeading heads a section of the rail. title is in capitals; button may be nil.
func RailHeading(w Host, title string, button layout.Widget) layout.Widget {
	if button == nil {
		button = kit.Nothing
	}
	return kit.Inset(layout.Inset{Left: 8, Top: 8}, kit.Height(24, kit.Row(0, kit.Grow(w.Kit().Label(title).Heading().Layout), kit.Fit(button))))
}

// RailItem is a row of the rail: a mark, a name with a hint at its right, and any further lines below.
func RailItem(w Host, b *kit.Button, selected bool, mark layout.Widget, name, hint string, below ...layout.Widget) layout.Widget {
	k := w.Kit()
	first := kit.Row(4, kit.Fit(mark), kit.Grow(k.Label(name).Layout), kit.Fit(k.Label(hint).Small().In(k.Faint).Layout))
	return k.Item(b, selected, kit.Inset(layout.Inset{Left: 6, Right: 8, Top: 7, Bottom: 7},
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
		k, b, badge := w.Kit(), r.entries.Get(v.Command), ""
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
		return k.Tip(b, about, w.Shortcut(v.Command), k.Item(b, w.View() == v, kit.Pad(11, 6, k.Icon(v.Icon, tint))))(gtx)
	}
}
