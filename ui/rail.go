package ui

import (
	"cmp"
	"image"
	"strconv"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels"
	"quay/ui/kit"
)

// rail is the state of the window's left side.
type rail struct {
	hidden bool
	scroll kit.Scroll
	// revealed is the focused panel that the rail last scrolled to.
	revealed           string
	project, port, add kit.Button
	// Rows by panel id, and footer entries by command id.
	rows, held, entries buttons
}

// buttons keeps one Button for each key that is still being drawn.
type buttons struct{ drawn, earlier map[string]*kit.Button }

func (b *buttons) get(key string) *kit.Button {
	if b.drawn == nil {
		b.drawn = map[string]*kit.Button{}
	}
	if b.drawn[key] == nil {
		if b.drawn[key] = b.earlier[key]; b.drawn[key] == nil {
			b.drawn[key] = new(kit.Button)
		}
	}
	return b.drawn[key]
}

// sweep forgets the buttons that were not asked for since the last sweep.
func (b *buttons) sweep() {
	clear(b.earlier)
	b.drawn, b.earlier = b.earlier, b.drawn
}

func (r *rail) width(gtx layout.Context) int {
	if r.hidden {
		return 0
	}
	return min(gtx.Dp(252), max(gtx.Dp(190), gtx.Constraints.Max.X/4))
}

func (w *Window) layoutRail(gtx layout.Context) layout.Dimensions {
	k, size := w.kit, gtx.Constraints.Max
	inner := image.Rect(0, 0, size.X-kit.Hairline(gtx), size.Y)
	kit.Fill(gtx, inner, k.Rail)
	kit.Fill(gtx, image.Rect(inner.Max.X, 0, size.X, size.Y), k.Border)

	rows := []layout.Widget{w.railHeading("PANELS", w.commandButton(&w.rail.add, icons.ContentAdd, "new_terminal"))}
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
	if len(w.project.Panels) == 0 {
		rows = append(rows, kit.Pad(8, 4, k.Label("None yet").Small().In(k.Faint).Layout))
	}
	var footer []layout.Widget
	for _, f := range w.features {
		if f.section != nil {
			rows = append(rows, f.section)
		}
		if f.view != nil && w.commands.byID[f.view.command].available() {
			footer = append(footer, w.viewEntry(f.view))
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
		kit.Fit(kit.Pad(8, 8, kit.Column(2, footer...))),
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
	name := withTail(2, k.Label(cmp.Or(w.project.Name, "No project")).Title().Layout, k.Icon(icons.NavigationArrowDropDown, k.Muted))
	switcher := k.Tip(&r.project, cmp.Or(w.project.ID, "Open a project"), w.shortcut("projects"), k.Item(&r.project, false, kit.Pad(8, 5, name)))
	return kit.Height(48, kit.Inset(layout.Inset{Left: 8, Right: 14}, kit.Row(6, kit.Grow(kit.Align(layout.W, switcher)), kit.Fit(w.portBadge))))(gtx)
}

func (w *Window) portBadge(gtx layout.Context) layout.Dimensions {
	k, port := w.kit, strconv.Itoa(w.snapshot.BridgePort)
	mark, text, edge := k.Mark(kit.MarkDot, k.Success), k.Label(":"+port).Mono().Small().Muted(), k.Border
	about := "Agents reach Quay, and each other, at 127.0.0.1:" + port + "."
	if w.snapshot.BridgeError != "" {
		mark, text, edge = k.Mark(kit.MarkCross, k.Danger), k.Label("no bridge").Small().In(k.Danger), k.Danger
		about = w.snapshot.BridgeError + " Terminals still work, but agents cannot reach Quay or each other."
	}
	if w.rail.port.Clicked(gtx) && w.snapshot.BridgeError != "" {
		k.Warn(about)
	}
	pill := k.Boxed(kit.Box{Edge: edge, Radius: 10}, kit.Height(20, kit.Inset(layout.Inset{Left: 4, Right: 8}, kit.Row(1, kit.Fit(mark), kit.Fit(text.Layout)))))
	return k.Tip(&w.rail.port, about, "", w.rail.port.Area(pill))(gtx)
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

func (w *Window) panelRow(position int, p *panels.Panel) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		k, look, row := w.kit, w.lookOf(p), w.rail.rows.get(p.ID)
		switch clicks := row.Clicks(gtx); {
		case len(p.Queue) > 0 && w.rail.held.get(p.ID).Clicked(gtx):
			w.run(gtx, "messages")
		case clicks == 1:
			w.showPanel(p.ID)
		case clicks == 2:
			w.openRename(p)
		}
		var counts []layout.FlexChild
		for _, count := range look.counts {
			counts = append(counts, kit.Fit(k.Label(count.text).Small().In(count.color).Layout))
		}
		facts := w.factLines(p, k.Label(look.summary()).Small().In(look.factColor).Layout, kit.Row(4, counts...))
		return w.railItem(row, p == w.focusedPanel(), k.Mark(look.mark, look.color), p.Label(), w.shortcut(panelCommandID(position)),
			facts, kit.If(look.subject != "", k.Label(look.subject).Small().In(k.Faint).Layout), w.heldLine(p))(gtx)
	}
}

// heldLine says how many messages wait for p, and why the first does.
func (w *Window) heldLine(p *panels.Panel) layout.Widget {
	if len(p.Queue) == 0 {
		return nil
	}
	k, text, b := w.kit, counted(len(p.Queue), "message")+" queued", w.rail.held.get(p.ID)
	if why := p.Queue[0].Note; why != "" {
		text += ": " + why
	}
	return k.Tip(b, "Deliver or drop it in Messages", w.shortcut("messages"), b.Area(k.Label(text).Small().In(k.Accent).Lines(2).Layout))
}

func (w *Window) viewEntry(v *view) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		b, badge := w.rail.entries.get(v.command), ""
		if b.Clicked(gtx) {
			w.run(gtx, v.command)
		}
		if v.badge != nil {
			badge = v.badge()
		}
		item := w.railItem(b, w.view == v, w.kit.Icon(v.icon, w.kit.Muted), v.title, badge)
		return w.kit.Tip(b, v.title, w.shortcut(v.command), item)(gtx)
	}
}
