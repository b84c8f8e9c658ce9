package overview

import (
	"fmt"
	"image/color"

	"gioui.org/io/event"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/ui/kit"
	"quay/ui/shell"
)

// edge marks the frame that has the keyboard.
func (o *overview) edge(has bool) color.NRGBA {
	if has {
		return o.w.Kit().Accent
	}
	return o.w.Kit().Border
}

func (o *overview) list(gtx layout.Context) layout.Dimensions {
	k := o.w.Kit()
	event.Op(gtx.Ops, o)
	if o.reveal && len(o.rows) > 0 {
		o.reveal = false
		o.scroll.Reveal(o.position())
	}
	rows := k.Scroll(&o.scroll, len(o.rows), o.row)
	switch {
	case len(o.rows) > 0:
	case o.filter.Len() > 0:
		rows = k.Empty("Nothing matches", "Try fewer words, or press Esc.")
	default:
		rows = k.Empty("No agents yet", "Every agent that you start, in any project, is listed here.")
	}
	var hints []layout.Widget
	for _, a := range o.keys.hinted {
		hints = append(hints, k.ActionHint(a))
	}
	foot := kit.Nothing
	if len(o.rows) > 0 {
		foot = kit.Column(0, kit.Rule(k.Border), kit.Wide(k.Boxed(kit.Box{Fill: k.Surface}, kit.Pad(6, 3, kit.Flow(0, hints...)))))
	}
	return shell.Framed(k, o.edge(o.zone <= inFilter), o.listHeader, kit.Stack(0, kit.Grow(rows), kit.Fit(foot)))(gtx)
}

func (o *overview) listHeader(gtx layout.Context) layout.Dimensions {
	k := o.w.Kit()
	middle := kit.Grow(k.BareField(&o.filter, "Filter by name, project, task or answer"))
	if o.zone != inFilter && o.filter.Len() == 0 {
		projects := map[string]bool{}
		for _, r := range o.rows {
			projects[r.panel.Project] = true
		}
		count := k.Label(kit.Counted(len(o.rows), "agent") + " in " + kit.Counted(len(projects), "project")).Muted()
		ask := k.Item(&o.keys.filter.Button, false, kit.Pad(6, 3, k.Label("/ to filter").Small().Muted().Layout))
		middle = kit.Grow(kit.Row(4, kit.Grow(func(gtx layout.Context) layout.Dimensions {
			if !count.Fits(gtx) {
				count = k.Label(fmt.Sprint(len(o.rows))).Muted()
			}
			return count.Layout(gtx)
		}), kit.Fit(ask)))
	}
	return kit.Row(8, kit.Fit(kit.Pad(2, 0, k.Label("Overview").Bold().Layout)), middle,
		kit.Fit(k.IconButton(&o.close, icons.NavigationClose, "Back to the panes", "Esc")))(gtx)
}

// row is an agent, below its group's heading if it is the first there.
func (o *overview) row(i int) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		w, k, r := o.w, o.w.Kit(), o.rows[i]
		p := r.panel
		if r.group == done && p.Completed && !p.Unread { // The chosen one, which is being read.
			unread := *p
			unread.Unread, p = true, &unread
		}
		look := w.Look(p)
		var heading layout.Widget
		if i == 0 || o.rows[i-1].group != r.group || o.rows[i-1].isAnswered() != r.isAnswered() {
			heading = kit.Inset(layout.Inset{Left: 8, Top: 12, Bottom: 4}, k.Label(o.heading(r)).Heading().Layout)
		}
		where := k.Label(shell.JoinFacts([]shell.Fact{{Text: r.project}, {Text: p.Host}})).Small().Muted()
		first := kit.Row(6,
			kit.Fit(k.Mark(look.Mark, look.Color)),
			kit.Grow(kit.Row(8, kit.Fit(k.Label(p.Label).Bold().Layout), kit.Fit(where.Layout))),
			kit.Fit(k.Label(shell.Age(gtx, look.Since)).Small().Muted().Layout))
		below := kit.Column(2,
			kit.If(look.Subject != "" && look.Subject != look.Now, k.Label(look.Subject).Small().Muted().Layout),
			shell.NowLine(k, p, look, 2),
			shell.FactLines(k, &o.buttons, p.ID, append(look.Facts, shell.Fact{Text: p.Usage.Summary()}), 2),
			kit.If(look.Link.Text != "", k.Label(look.Link.Text).Small().In(k.Accent).Layout))
		item := k.Item(o.buttons.Get(p.ID), p.ID == o.chosen.panel, kit.Pad(8, 7, kit.Column(2, first, kit.Inset(layout.Inset{Left: kit.IconSize + 6}, below))))
		return kit.Inset(layout.Inset{Left: 6, Right: 6, Bottom: 2}, kit.Column(0, heading, item))(gtx)
	}
}

// heading counts those that truly are in a group, and so not a chosen agent that only keeps its place there.
func (o *overview) heading(first row) string {
	if first.isAnswered() {
		return "ANSWERED"
	}
	g, count := first.group, 0
	for _, r := range o.rows {
		if r.group == g && placeOf(r.panel).group == g {
			count++
		}
	}
	if count == 0 {
		return headings[g]
	}
	return fmt.Sprint(headings[g], " · ", count)
}
