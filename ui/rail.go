package ui

import (
	"cmp"
	"image"
	"image/color"
	"strconv"

	"gioui.org/layout"
	"gioui.org/unit"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/ui/kit"
)

// rail is the state of the window's left side.
type rail struct {
	hidden bool
	scroll kit.Scroll
	// revealed is the focused panel that the rail last scrolled to.
	revealed                          string
	project, port, add, browse, first kit.Button
	// Rows by panel id, and footer entries by command id.
	rows, held, entries buttons
}

func (r *rail) width(gtx layout.Context) int {
	if r.hidden {
		return 0
	}
	return min(gtx.Dp(252), max(gtx.Dp(190), gtx.Constraints.Max.X/4))
}

// The rough heights, in dp, of a panel's row and of all else in the rail. They are not measured, so that the
// footer does not change its shape as statuses come and go.
const railRowHeight, railFurniture = 58, 320

func (w *Window) layoutRail(gtx layout.Context) layout.Dimensions {
	k, size := w.kit, gtx.Constraints.Max
	inner := image.Rect(0, 0, size.X-kit.Hairline(gtx), size.Y)
	kit.Fill(gtx, inner, k.Rail)
	kit.Fill(gtx, image.Rect(inner.Max.X, 0, size.X, size.Y), k.Border)

	adders := kit.Row(0, kit.Fit(w.commandButton(&w.rail.browse, icons.ActionLanguage, "new_browser")), kit.Fit(w.commandButton(&w.rail.add, icons.ContentAdd, "new_terminal")))
	rows := []layout.Widget{kit.Nothing}
	if w.hasProject() {
		rows[0] = w.railHeading("PANELS", adders)
	}
	for position, p := range w.project.Panels {
		if p.ID == w.project.Focused && p.ID != w.rail.revealed && w.rail.scroll.Position.Count > 0 {
			w.rail.revealed = p.ID
			w.rail.scroll.Reveal(len(rows))
			if position == 0 {
				w.rail.scroll.ScrollTo(0) // with its heading
			}
		}
		rows = append(rows, w.panelRow(position, p))
	}
	if len(w.project.Panels) == 0 && w.hasProject() {
		rows = append(rows, w.railLink(&w.rail.first, k.Label("Start an agent or a shell").In(k.Faint), "new_terminal"))
	}
	var views []*view
	for _, f := range w.features {
		if f.section != nil {
			rows = append(rows, f.section)
		}
		if f.view != nil && w.commands.byID[f.view.command].available() {
			views = append(views, f.view)
		}
	}
	// The footer needs an edge only while rows run on behind it.
	footerRule := k.Rail
	if w.rail.scroll.MoreBelow(len(rows)) {
		footerRule = k.Border
	}
	kit.Within(gtx, inner, kit.Stack(0,
		kit.Fit(w.railHeader),
		kit.Grow(k.Scroll(&w.rail.scroll, len(rows), func(i int) layout.Widget { return kit.Inset(layout.Inset{Left: 8, Right: 8, Bottom: 2}, rows[i]) })),
		kit.Fit(kit.Rule(footerRule)),
		kit.Fit(w.railFooter(views, size.Y < gtx.Dp(unit.Dp(railFurniture+railRowHeight*len(w.project.Panels))))),
	))
	w.rail.rows.sweep()
	w.rail.held.sweep()
	return layout.Dimensions{Size: size}
}

func (w *Window) railHeader(gtx layout.Context) layout.Dimensions {
	k, r := w.kit, &w.rail
	if r.project.Clicked(gtx) {
		w.run(gtx, "projects")
	}
	title := k.Label(cmp.Or(w.project.Name, "No project")).Title()
	name := withTail(2, title.Layout, k.Icon(icons.NavigationArrowDropDown, k.Muted))
	// A long name matters more than the port's number.
	beside := gtx
	beside.Constraints.Max.X = max(0, gtx.Constraints.Max.X-gtx.Dp(134))
	switcher := k.Tip(&r.project, cmp.Or(w.project.ID, "Open a project"), w.shortcut("projects"), k.Item(&r.project, false, kit.Pad(8, 5, name)))
	return kit.Height(48, kit.Inset(layout.Inset{Left: 8, Right: 14}, kit.Row(6, kit.Grow(kit.Align(layout.W, switcher)), kit.Fit(w.portBadge(title.Fits(beside))))))(gtx)
}

func (w *Window) portBadge(numbered bool) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		k, port := w.kit, ":"+strconv.Itoa(w.snapshot.BridgePort)
		pill := func(edge color.NRGBA, mark layout.Widget, text kit.Label) layout.Widget {
			return k.Boxed(kit.Box{Edge: edge, Radius: 10}, kit.Height(20, kit.Inset(layout.Inset{Left: 4, Right: 8}, kit.Row(1, kit.Fit(mark), kit.Fit(text.Layout)))))
		}
		badge := k.Mark(kit.MarkDot, k.Success)
		if w.snapshot.BridgeError != "" {
			badge = pill(k.Danger, k.Mark(kit.MarkCross, k.Danger), k.Label("no bridge").Small().In(k.Danger))
		} else if numbered {
			badge = pill(k.Border, badge, k.Label(port).Mono().Small().Muted())
		}
		if w.rail.port.Clicked(gtx) {
			w.run(gtx, "bridge")
		}
		return k.Tip(&w.rail.port, w.aboutBridge(), w.shortcut("bridge"), w.rail.port.Area(badge))(gtx)
	}
}

func (w *Window) aboutBridge() string {
	if w.snapshot.BridgeError != "" {
		return w.snapshot.BridgeError + " Terminals still work, but agents cannot reach Quay or each other."
	}
	return "Agents reach Quay, and each other, at 127.0.0.1:" + strconv.Itoa(w.snapshot.BridgePort) + "."
}

// railLink is a quiet line of the rail that runs a command, such as what to do about an empty section.
func (w *Window) railLink(b *kit.Button, text kit.Label, id string) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if b.Clicked(gtx) {
			w.run(gtx, id)
		}
		return w.kit.Tip(b, w.commands.byID[id].title, w.shortcut(id), w.kit.Item(b, false, kit.Wide(kit.Pad(8, 4, text.Small().Layout))))(gtx)
	}
}

// railHeading heads a section of the rail. title is in capitals; button may be nil.
func (w *Window) railHeading(title string, button layout.Widget) layout.Widget {
	if button == nil {
		button = kit.Nothing
	}
	return kit.Inset(layout.Inset{Left: 8, Top: 8}, kit.Height(24, kit.Row(0, kit.Grow(w.kit.Label(title).Heading().Layout), kit.Fit(button))))
}

// railItem is a row of the rail: a mark, a name with a hint at its right, and any further lines below.
func (w *Window) railItem(b *kit.Button, selected bool, mark layout.Widget, name, hint string, below ...layout.Widget) layout.Widget {
	k := w.kit
	first := kit.Row(4, kit.Fit(mark), kit.Grow(k.Label(name).Layout), kit.Fit(k.Label(hint).Small().In(k.Faint).Layout))
	return k.Item(b, selected, kit.Inset(layout.Inset{Left: 6, Right: 8, Top: 7, Bottom: 7},
		kit.Column(1, first, kit.Inset(layout.Inset{Left: kit.IconSize + 4}, kit.Column(1, below...)))))
}

// railFooter has an entry for each view: a row each, or only their icons where the panels need the room.
func (w *Window) railFooter(views []*view, compact bool) layout.Widget {
	entries := make([]layout.Widget, len(views))
	for i, v := range views {
		entries[i] = w.viewEntry(v, compact)
	}
	if !compact {
		return kit.Pad(8, 8, kit.Column(2, entries...))
	}
	return kit.Pad(8, 6, kit.Flow(2, entries...))
}

func (w *Window) viewEntry(v *view, compact bool) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		k, b, badge := w.kit, w.rail.entries.get(v.command), ""
		if b.Clicked(gtx) {
			w.run(gtx, v.command)
		}
		if v.badge != nil {
			badge = v.badge()
		}
		if !compact {
			return k.Tip(b, v.title, w.shortcut(v.command), w.railItem(b, w.view == v, k.Icon(v.icon, k.Muted), v.title, badge))(gtx)
		}
		about, tint := v.title, k.Muted
		if badge != "" {
			about, tint = about+" ("+badge+")", k.Text
		}
		return k.Tip(b, about, w.shortcut(v.command), k.Item(b, w.view == v, kit.Pad(11, 6, k.Icon(v.icon, tint))))(gtx)
	}
}
