package shell

import (
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/ui/kit"
)

func (r *rail) panelRow(position int, p *api.Panel) layout.Widget {
	w := r.w
	return func(gtx layout.Context) layout.Dimensions {
		k, look, row := w.Kit(), w.Look(p), r.rows.Get(p.ID)
		switch clicks := row.Clicks(gtx); {
		case look.Link.Text != "" && r.links.Get(p.ID).Clicked(gtx):
			w.Run(gtx, look.Link.Command)
		case row.RightClicked(gtx):
			ShowPanel(w, p.ID)
			w.Reread()
			w.Run(gtx, "panel_menu")
		case clicks == 1:
			ShowPanel(w, p.ID)
		case clicks == 2:
			openRename(w, p)
		}
		var counts []layout.FlexChild
		for _, count := range look.Counts {
			counts = append(counts, kit.Fit(k.Label(count.Text).Small().In(count.Color).Layout))
		}
		facts := kit.WithTail(4, r.factsLabel(look), kit.Row(4, counts...))
		if look.Branch != "" {
			facts = kit.Column(1, r.factsLabel(look), kit.WithTail(4, k.Label(look.Branch).Small().Muted().Layout, kit.Row(4, counts...)))
		}
		var link layout.Widget
		if look.Link.Text != "" {
			b := r.links.Get(p.ID)
			link = k.Tip(b, look.Link.Tip, w.Shortcut(look.Link.Command), b.Area(k.Label(look.Link.Text).Small().In(k.Accent).Lines(2).Layout))
		}
		key := w.Shortcut(panelCommandID(position))
		item := RailItem(w, row, w.View() == nil && p.ID == w.Project().Focused, k.Mark(look.Mark, look.Color), p.Label, key,
			facts, kit.If(look.Subject != "", k.Label(look.Subject).Small().In(k.Faint).Layout), link)
		// The rail cuts every line short, so the tooltip has them whole.
		whole := ""
		if row.Hovered() {
			whole = strings.TrimSpace(p.Label + "\n" + look.summary() + "\n" + kit.Excerpt(look.Subject))
		}
		return k.Tip(row, whole, "", item)(gtx)
	}
}

// factsLabel moves the first fact, which never changes, to the end of a line that has no room for them all.
func (r *rail) factsLabel(look PanelLook) layout.Widget {
	w := r.w
	return func(gtx layout.Context) layout.Dimensions {
		label := w.Kit().Label(look.summary()).Small().In(look.FactColor)
		if len(look.Facts) > 1 && !label.Fits(gtx) {
			look.Facts = slices.Concat(look.Facts[1:], look.Facts[:1])
			label = w.Kit().Label(look.summary()).Small().In(look.FactColor)
		}
		return label.Layout(gtx)
	}
}
