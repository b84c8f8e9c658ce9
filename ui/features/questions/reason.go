package questions

import (
	"gioui.org/layout"

	"quay/ui/kit"
	"quay/ui/shell"
)

// reasonDialog denies one request, with words that the agent's model is given.
type reasonDialog struct {
	w        shell.Host
	approval int
	modal    kit.Modal
	reason   kit.Field
}

func openReason(w shell.Host, q question) {
	d := &reasonDialog{w: w, approval: q.id.approval}
	d.modal = kit.Modal{Title: "Deny with a reason", Confirm: "Deny", Width: 520, Focus: d.reason.Tag()}
	w.OpenDialog(d)
}

func (d *reasonDialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.Kit()
	if w.Form(gtx, d, &d.modal, k.Labelled("The agent is told this, and goes on", k.Field(&d.reason, "What should it do instead?"))) {
		if d.modal.Err = w.User().Approvals.DenyBecause(d.approval, d.reason.Text()); d.modal.Err == nil {
			w.CloseDialog(d)
		}
	}
}
