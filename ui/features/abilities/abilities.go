// Package abilities says in an agent's pane what its CLI leaves it without, and that a usage limit has stopped it.
package abilities

import (
	"slices"
	"time"

	"gioui.org/layout"

	"quay/agents/status"
	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

// bar is the state of one pane's strips.
type bar struct{ goOn, accept, dismiss kit.Button }

// note names a lack of one kind of agent. Once it is dismissed, no other pane of that kind tells of it.
type note struct {
	kind string
	why  string
}

type feature struct {
	w         shell.Host
	bars      map[string]*bar // by panel, for the panes on screen
	dismissed map[note]bool
}

func Feature(w shell.Host) shell.Feature {
	f := &feature{w: w, bars: map[string]*bar{}, dismissed: map[note]bool{}}
	when := func(holds func(*api.Panel) bool) func() bool {
		return func() bool { return w.FocusedPanel() != nil && holds(w.FocusedPanel()) }
	}
	goOn := func(wanted bool) func(layout.Context) {
		return shell.Act(func() { w.Report(w.User().Terminals.GoOnAtReset(w.FocusedPanel().ID, wanted)) })
	}
	return shell.Feature{PaneBar: f.paneBar, PaneHidden: func(panel string) { delete(f.bars, panel) }, Commands: []shell.Command{
		{ID: "go_on_at_reset", Title: "Go on when the usage limit is reset", Key: "Ctrl+Alt+Shift+L", OfPanel: true, Run: goOn(true),
			When: when(func(p *api.Panel) bool { return hasReset(p) && !p.Usage.GoesOnAtReset })},
		{ID: "stay_at_reset", Title: "Do not go on when the usage limit is reset", OfPanel: true, Run: goOn(false),
			When: when(func(p *api.Panel) bool { return p.Usage.GoesOnAtReset })},
		{ID: "add_approval_hook", Title: "Answer this CLI's requests in Quay from now on", OfPanel: true, Run: shell.Act(f.acceptOffer),
			When: when(func(p *api.Panel) bool {
				return slices.ContainsFunc(p.Lacks, func(lack status.Lack) bool { return lack.Offered })
			})},
		{ID: "dismiss_lack", Title: "Dismiss the note on what this agent lacks", OfPanel: true, Run: shell.Act(f.dismiss),
			When: when(func(p *api.Panel) bool { _, shown := f.shownLack(p); return shown })},
	}}
}

// isLimited holds too of an agent that has been resumed, and is idle, while it waits for the reset.
func isLimited(p *api.Panel) bool {
	return p.Status == status.Error && p.Usage.LimitReached || p.Usage.GoesOnAtReset
}

func hasReset(p *api.Panel) bool { return isLimited(p) && !p.Usage.ResetsAt.IsZero() }

// shownLack is the first that has not been dismissed.
func (f *feature) shownLack(p *api.Panel) (status.Lack, bool) {
	for _, lack := range p.Lacks {
		if !f.dismissed[note{string(p.Kind), lack.Why}] {
			return lack, true
		}
	}
	return status.Lack{}, false
}

func (f *feature) dismiss() {
	p := f.w.FocusedPanel()
	lack, _ := f.shownLack(p)
	f.dismissed[note{string(p.Kind), lack.Why}] = true
}

func (f *feature) acceptOffer() {
	id := f.w.FocusedPanel().ID
	f.w.Do("Saving the setting", func() error { return f.w.User().Terminals.AddApprovalHook(id) })
}

func (f *feature) paneBar(p *api.Panel) layout.Widget {
	lack, lacks := f.shownLack(p)
	if !lacks && !isLimited(p) {
		return kit.Nothing
	}
	if f.bars[p.ID] == nil {
		f.bars[p.ID] = new(bar)
	}
	w, k, b := f.w, f.w.Kit(), f.bars[p.ID]
	if isLimited(p) {
		text, button := p.Reason+".", kit.If(hasReset(p), shell.TextButton(w, &b.goOn, "Go on at the reset", "go_on_at_reset", k.Accent))
		if p.Usage.GoesOnAtReset {
			text, button = status.LimitReason(p.Usage.ResetsAt, time.Now())+". Quay will then tell it to go on.", shell.TextButton(w, &b.goOn, "Cancel", "stay_at_reset", kit.PlainButton)
		}
		return k.Strip(k.Surface, k.Warning, kit.BesideOrAbove(k.Label(text).Lines(2).Layout, button))
	}
	buttons := kit.Flow(8,
		shell.TextButton(w, &b.dismiss, "Dismiss", "dismiss_lack", kit.PlainButton),
		kit.If(lack.Offered, shell.TextButton(w, &b.accept, "Add the hook", "add_approval_hook", k.Accent)),
	)
	return k.Strip(k.Surface, k.Border, kit.BesideOrAbove(k.Label(lack.String()).Small().Lines(4).Layout, buttons))
}
