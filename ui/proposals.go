package ui

import (
	"gioui.org/layout"

	"quay/panels"
	"quay/ui/kit"
)

// proposals shows what agents have proposed, in a banner that never takes the keyboard. Only the user's
// key or click opens a proposal, so no Enter meant for a terminal can confirm one.
type proposals struct {
	w                        *Window
	review, dismiss, discard kit.Button
	// drafts keep the user's edits to proposals that were put off, by id.
	drafts map[int]*proposalDialog
}

// proposalDialog is the dialog of a brief or a Next item, with a button that discards the proposal.
type proposalDialog struct {
	dialog
	modal *kit.Modal
}

func proposalFeature(w *Window) feature {
	p := &proposals{w: w, drafts: map[int]*proposalDialog{}}
	waiting := func() bool { _, count := p.first(); return count > 0 }
	return feature{banner: p.banner, commands: []command{
		{id: "review_proposal", title: "Review the waiting proposal…", key: "Ctrl+Shift+K", when: waiting, run: act(p.open)},
		{id: "dismiss_proposal", title: "Dismiss the waiting proposal", when: waiting, run: act(func() {
			first, _ := p.first()
			w.workspace.DismissProposal(first.ID)
		})},
	}}
}

// first returns the shown project's oldest proposal, or else another project's, and how many wait in all.
func (p *proposals) first() (first panels.Proposal, count int) {
	for _, project := range p.w.snapshot.Projects {
		if len(project.Proposals) > 0 && (count == 0 || project == p.w.project) {
			first = project.Proposals[0]
		}
		count += len(project.Proposals)
	}
	return first, count
}

func proposalTitle(proposal panels.Proposal) string {
	if proposal.Agent != nil {
		return proposal.Author + " proposes a second agent"
	}
	return proposal.Author + " proposes a Next item"
}

func (p *proposals) banner(gtx layout.Context) layout.Dimensions {
	w, k := p.w, p.w.kit
	first, count := p.first()
	if count == 0 {
		// A proposal is off the list while it is being confirmed, and comes back if that fails.
		if w.dialog == nil {
			clear(p.drafts)
		}
		return layout.Dimensions{}
	}
	return w.askingBanner(asking{first.Project, proposalTitle(first), first.Headline(), count, kit.MarkDot, k.Accent, "review_proposal"},
		w.textButton(&p.dismiss, "Dismiss", "dismiss_proposal", plainButton), w.textButton(&p.review, "Review", "review_proposal", k.Accent))(gtx)
}

func (p *proposals) open() {
	w := p.w
	proposal, _ := p.first()
	w.workspace.SwitchProject(proposal.Project)
	w.readWorkspace()
	draft := p.drafts[proposal.ID]
	if draft == nil {
		draft = p.newDialog(proposal)
		p.drafts[proposal.ID] = draft
	}
	// A new Modal takes the keyboard afresh.
	last := draft.modal
	*draft.modal = kit.Modal{Title: last.Title, Confirm: last.Confirm, Width: last.Width, Focus: last.Focus, Cancel: "Later"}
	draft.modal.Footer = func(gtx layout.Context) layout.Dimensions {
		if p.discard.Clicked(gtx) {
			w.workspace.DismissProposal(proposal.ID)
			w.closeDialog(draft.dialog)
		}
		return w.kit.Button(&p.discard, "Dismiss")(gtx)
	}
	w.openDialog(draft.dialog)
}

func (p *proposals) newDialog(proposal panels.Proposal) *proposalDialog {
	w, title := p.w, proposalTitle(proposal)
	if proposal.Agent != nil {
		d := w.openBrief(title, *proposal.Agent, func(spec panels.Spec) error { return w.workspace.ConfirmAgent(proposal.ID, spec) })
		return &proposalDialog{d, &d.modal}
	}
	d := w.newItemDialog(title, "Add", proposal.Item, func(title, content string) error { return w.workspace.ConfirmNext(proposal.ID, title, content) })
	return &proposalDialog{d, &d.modal}
}
