package ui

import (
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/panels"
	"quay/ui/kit"
)

func (w *Window) panelRow(position int, p *panels.Panel) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		k, look, row := w.kit, w.lookOf(p), w.rail.rows.get(p.ID)
		switch clicks := row.Clicks(gtx); {
		case len(p.Queue) > 0 && w.rail.held.get(p.ID).Clicked(gtx):
			w.run(gtx, "messages")
		case row.RightClicked(gtx):
			w.showPanel(p.ID)
			w.readWorkspace()
			w.run(gtx, "panel_menu")
		case clicks == 1:
			w.showPanel(p.ID)
		case clicks == 2:
			w.openRename(p)
		}
		var counts []layout.FlexChild
		for _, count := range look.counts {
			counts = append(counts, kit.Fit(k.Label(count.text).Small().In(count.color).Layout))
		}
		facts := w.factLines(p, w.factsLabel(look), kit.Row(4, counts...))
		key := w.shortcut(panelCommandID(position))
		item := w.railItem(row, p == w.focusedPanel(), k.Mark(look.mark, look.color), p.Label(), key,
			facts, kit.If(look.subject != "", k.Label(look.subject).Small().In(k.Faint).Layout), w.heldLine(p))
		// The rail cuts every line short, so the tooltip has them whole.
		whole := ""
		if row.Hovered() {
			whole = strings.TrimSpace(p.Label() + "\n" + look.summary() + "\n" + excerpt(look.subject))
		}
		return k.Tip(row, whole, "", item)(gtx)
	}
}

// factsLabel moves the first fact, which never changes, to the end of a line that has no room for them all.
func (w *Window) factsLabel(look panelLook) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		label := w.kit.Label(look.summary()).Small().In(look.factColor)
		if len(look.facts) > 1 && !label.Fits(gtx) {
			look.facts = slices.Concat(look.facts[1:], look.facts[:1])
			label = w.kit.Label(look.summary()).Small().In(look.factColor)
		}
		return label.Layout(gtx)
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
	return k.Tip(b, text+". Deliver or drop it in Messages.", w.shortcut("messages"), b.Area(k.Label(text).Small().In(k.Accent).Lines(2).Layout))
}
