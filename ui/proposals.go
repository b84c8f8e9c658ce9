package ui

import (
	"fmt"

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
		clear(p.drafts)
		return layout.Dimensions{}
	}
	aside := w.shortcut("review_proposal")
	if count > 1 {
		aside = fmt.Sprintf("%d more  ·  %s", count-1, aside)
	}
	title := proposalTitle(first)
	for _, project := range w.snapshot.Projects {
		if project.ID == first.Project && project != w.project {
			title = project.Name + ": " + title
		}
	}
	box := kit.Box{Fill: kit.Mix(k.Surface, k.Accent, 0.08), Edge: kit.Mix(k.Border, k.Accent, 0.4), Radius: 7}
	return k.Boxed(box, kit.Inset(layout.Inset{Left: 9, Right: 6, Top: 6, Bottom: 6}, kit.Row(8,
		kit.Fit(k.Mark(kit.MarkDot, k.Accent)),
		kit.Grow(kit.Row(8, kit.Fit(k.Label(title).Bold().Layout), kit.Grow(k.Label(first.Headline()).Muted().Layout))),
		kit.Fit(k.Label(aside).Small().In(k.Faint).Layout),
		kit.Fit(w.textButton(&p.dismiss, "Dismiss", "dismiss_proposal", plainButton)),
		kit.Fit(w.textButton(&p.review, "Review", "review_proposal", k.Accent)),
	)))(gtx)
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
