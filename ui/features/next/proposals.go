package next

import (
	"slices"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/parts/taskform"
	"quay/ui/shell"
)

// proposals shows what agents have proposed, in a banner that never takes the keyboard. Only the user's
// key or click opens a proposal, so no Enter meant for a terminal can confirm one.
type proposals struct {
	w                        shell.Host
	review, dismiss, discard kit.Button
	// drafts open the dialogs of proposals that were put off, with the user's edits, by id.
	drafts map[int]func()
	// sent are those whose agents are starting.
	sent map[int]bool
}

func Proposals(w shell.Host) shell.Feature {
	p := &proposals{w: w, drafts: map[int]func(){}, sent: map[int]bool{}}
	waiting := func() bool { _, count := p.first(); return count > 0 }
	return shell.Feature{Banner: p.banner, Commands: []shell.Command{
		{ID: "review_proposal", Title: "Review the waiting proposal…", Key: "Ctrl+Shift+K", When: waiting, Run: shell.Act(p.open)},
		{ID: "dismiss_proposal", Title: "Dismiss the waiting proposal", When: waiting, Run: shell.Act(func() {
			first, _ := p.first()
			w.User().Proposals.Dismiss(first.ID)
		})},
	}}
}

// first returns the shown project's oldest proposal, or else another project's, and how many wait in all.
func (p *proposals) first() (first api.Proposal, count int) {
	for _, project := range p.w.Snapshot().Projects {
		waiting := slices.DeleteFunc(slices.Clone(project.Proposals), func(proposal api.Proposal) bool { return p.sent[proposal.ID] })
		if len(waiting) > 0 && (count == 0 || project.ID == p.w.Project().ID) {
			first = waiting[0]
		}
		count += len(waiting)
	}
	return first, count
}

func proposalTitle(proposal api.Proposal) string {
	if proposal.Agent != nil {
		return proposal.Author + " proposes a second agent"
	}
	return proposal.Author + " proposes a Next item"
}

func (p *proposals) banner(gtx layout.Context) layout.Dimensions {
	w, k := p.w, p.w.Kit()
	first, count := p.first()
	if count == 0 {
		// A proposal is off the list while it is being confirmed, and comes back if that fails.
		if w.Dialog() == nil && len(p.sent) == 0 {
			clear(p.drafts)
		}
		return layout.Dimensions{}
	}
	return shell.NoticeBanner(w, shell.Notice{Project: first.Project, Title: proposalTitle(first), Headline: first.Headline(), Count: count, Mark: kit.MarkDot, Tint: k.Accent, Command: "review_proposal"},
		shell.TextButton(w, &p.dismiss, "Dismiss", "dismiss_proposal", kit.PlainButton), shell.TextButton(w, &p.review, "Review", "review_proposal", k.Accent))(gtx)
}

func (p *proposals) open() {
	w := p.w
	proposal, _ := p.first()
	w.User().View.ShowProject(proposal.Project)
	w.Reread()
	if p.drafts[proposal.ID] == nil {
		p.drafts[proposal.ID] = p.newDialog(proposal)
	}
	p.drafts[proposal.ID]()
}

// newDialog returns what opens a proposal's dialog, which has a button that discards it.
func (p *proposals) newDialog(proposal api.Proposal) (open func()) {
	w, title := p.w, proposalTitle(proposal)
	discard := func(d shell.Dialog) {
		w.User().Proposals.Dismiss(proposal.ID)
		w.CloseDialog(d)
	}
	if proposal.Agent != nil {
		form := taskform.New(w, title, proposal.Project, api.Task{Spec: *proposal.Agent, Proposal: proposal.ID})
		form.Extra = []*kit.Action{{Text: "Dismiss", Run: shell.Act(func() { discard(form) })}}
		form.Sent = func() {
			p.sent[proposal.ID] = true
			w.CloseView()
		}
		form.Started = func() { delete(p.sent, proposal.ID) }
		form.Failed = form.Started
		return func() { form.Open(nil) }
	}
	d := newItemDialog(w, title, "Add", proposal.Item, func(title, content string) error { return w.User().Proposals.ConfirmNext(proposal.ID, title, content) })
	footer := func(gtx layout.Context) layout.Dimensions {
		if p.discard.Clicked(gtx) {
			discard(d)
		}
		return w.Kit().Button(&p.discard, "Dismiss")(gtx)
	}
	return func() {
		// A new Modal takes the keyboard afresh.
		d.modal = kit.Modal{Title: title, Confirm: "Add", Width: d.modal.Width, Focus: d.modal.Focus, Cancel: "Later", Footer: footer}
		w.OpenDialog(d)
	}
}
