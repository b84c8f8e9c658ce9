package shell

import (
	"cmp"
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/ui/kit"
)

// panelRow gives a panel's name and age, what matters about it now, and its facts. position is its place in its project.
func (r *rail) panelRow(position int, p *api.Panel) layout.Widget {
	w := r.w
	return func(gtx layout.Context) layout.Dimensions {
		k, look, row := w.Kit(), w.Look(p), r.buttons.Get(p.ID)
		var link []Fact
		if l := look.Link; l.Text != "" {
			link = []Fact{{Text: l.Text, Tip: l.Tip, Color: k.Accent, Run: func(gtx layout.Context) { runOnPanel(w, gtx, p.ID, l.Command) }}}
		}
		switch clicks := row.Clicks(gtx); {
		case row.RightClicked(gtx):
			runOnPanel(w, gtx, p.ID, "panel_menu")
		case clicks == 0 || PointsAtFact(&r.buttons, p.ID, append(link, look.Facts...)):
		case clicks == 1:
			ShowPanel(w, p.ID)
		case clicks == 2:
			openRename(w, p)
		}
		key := ""
		if p.Project == w.Project().ID {
			key = w.Shortcut(panelCommandID(position))
		}
		now := kit.If(look.Now != "", NowLine(k, p, look, 1))
		if !p.IsAgent() && look.Now != "" && look.Now == p.Running {
			// A running command says more than the word "Shell", and takes its place.
			now, look.Facts[0] = nil, Fact{Text: look.Now, Color: look.NowColor}
		}
		item := RailItem(w, row, w.View() == nil && p.ID == w.Project().Focused, k.Mark(look.Mark, look.Color), p.Label, cmp.Or(Age(gtx, look.Since), key),
			now, FactLines(k, &r.buttons, p.ID, look.Facts, 2), FactLines(k, &r.buttons, p.ID, link, 1))
		// The rail cuts every line short, so the tooltip has them whole.
		whole := ""
		if row.Hovered() {
			title := JoinFacts([]Fact{{Text: p.Label}, {Text: look.State}})
			whole = strings.Join(slices.Compact(kit.NonBlankLines(title+"\n"+look.Subject+"\n"+look.Now+"\n"+JoinFacts(look.Facts))), "\n")
		}
		return k.Tip(row, whole, key, item)(gtx)
	}
}

// runOnPanel goes to a panel and runs a command there.
func runOnPanel(w Host, gtx layout.Context, panel, command string) {
	ShowPanel(w, panel)
	if w.Reread(); w.Project().Focused == panel {
		w.Run(gtx, command)
	}
}
