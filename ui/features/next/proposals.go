package next

import (
	"gioui.org/layout"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/parts/launcher"
	"quay/ui/shell"
)

// proposals shows what agents have proposed, in a banner that never takes the keyboard. Only the user's
// key or click opens a proposal, so no Enter meant for a terminal can confirm one.
type proposals struct {
	w                        shell.Host
	review, dismiss, discard kit.Button
	// drafts keep the user's edits to proposals that were put off, by id.
	drafts map[int]*proposalDialog
}

// proposalDialog is the dialog of a brief or a Next item, with a button that discards the proposal.
type proposalDialog struct {
	form  shell.Dialog
	modal *kit.Modal
}

func Proposals(w shell.Host) shell.Feature {
	p := &proposals{w: w, drafts: map[int]*proposalDialog{}}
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
		if len(project.Proposals) > 0 && (count == 0 || project.ID == p.w.Project().ID) {
			first = project.Proposals[0]
		}
		count += len(project.Proposals)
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
		if w.Dialog() == nil {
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
			w.User().Proposals.Dismiss(proposal.ID)
			w.CloseDialog(draft.form)
		}
		return w.Kit().Button(&p.discard, "Dismiss")(gtx)
	}
	w.OpenDialog(draft.form)
}

func (p *proposals) newDialog(proposal api.Proposal) *proposalDialog {
	w, title := p.w, proposalTitle(proposal)
	if proposal.Agent != nil {
		d := launcher.OpenBrief(w, title, *proposal.Agent, func(spec api.Spec) error { return w.User().Proposals.ConfirmAgent(proposal.ID, spec) })
		return &proposalDialog{d, &d.Modal}
	}
	d := newItemDialog(w, title, "Add", proposal.Item, func(title, content string) error { return w.User().Proposals.ConfirmNext(proposal.ID, title, content) })
	return &proposalDialog{d, &d.modal}
}
