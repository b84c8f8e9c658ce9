package overview

import (
	"fmt"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

// agent is the chosen one's live terminal, above the reply box.
func (o *overview) agent(gtx layout.Context) layout.Dimensions {
	w, k := o.w, o.w.Kit()
	p := w.Snapshot().Panel(o.chosen.panel)
	if p == nil {
		return shell.Framed(k, k.Border, kit.Nothing, k.Empty("No agent is chosen", "Its terminal shows here, so that you can answer it."))(gtx)
	}
	reply := kit.Nothing
	if p.IsLiveAgent() {
		reply = kit.Pad(8, 8, o.replyBox(p))
	}
	return shell.Framed(k, o.edge(o.zone == inTerminal), o.agentHeader(p), kit.Stack(0, kit.Grow(w.PaneInside(p)), kit.Fit(reply)))(gtx)
}

func (o *overview) agentHeader(p *api.Panel) layout.Widget {
	w, k := o.w, o.w.Kit()
	look, turn := w.Look(p), ""
	if p.Turns > 0 {
		turn = fmt.Sprint("turn ", p.Turns)
	}
	about := shell.JoinFacts([]shell.Fact{{Text: p.KindTitle}, {Text: turn}, {Text: p.Usage.Summary()}})
	parts := []layout.FlexChild{kit.Grow(kit.Row(6,
		kit.Fit(k.Mark(look.Mark, look.Color)), kit.Fit(k.Label(p.Name).Bold().Layout), kit.Fit(kit.Pad(2, 0, k.Label(about).Muted().Layout))))}
	button := func(a *kit.Action, text string) {
		if a.Available() {
			// Anywhere but in the list, the letter would be typed.
			label := kit.Row(6, kit.Fit(k.Label(text).Small().Layout), kit.Fit(k.Label(a.KeyName).Small().Muted().Layout))
			if o.zone != inList {
				label = k.Label(text).Small().Layout
			}
			outlined := k.Boxed(kit.Box{Edge: k.Outline, Radius: 6}, kit.Height(22, kit.Pad(9, 0, label)))
			parts = append(parts, kit.Fit(k.Item(&a.Button, false, outlined)))
		}
	}
	button(o.keys.changes, "Changes")
	button(o.keys.finish, "Finish…")
	return kit.Row(6, parts...)
}
