package hosts

import (
	"time"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

// readingTime keeps a second Enter, meant for the dialog before, from trusting a host key.
const readingTime = 700 * time.Millisecond

// questionDialog puts one question. It closes when that no longer waits, and never answers another.
type questionDialog struct {
	w        shell.Host
	host     string
	question api.HostQuestion
	modal    kit.Modal
	secret   kit.Field
	shownAt  time.Time
}

func openQuestion(w shell.Host, h *api.Host) {
	d := &questionDialog{w: w, host: h.Name, question: *h.Question, modal: kit.Modal{Title: "ssh asks about " + h.Name, Width: 560}}
	switch d.question.Kind {
	case api.AskSecret:
		d.secret.Mask, d.modal.Confirm, d.modal.Focus = '•', "Log in", d.secret.Tag()
	case api.AskConfirm:
		d.modal.Confirm, d.modal.Cancel = "Yes", "No"
	case api.AskInstall:
		d.modal.Title, d.modal.Confirm = "Put Quay on "+h.Name+"?", "Install"
	case api.AskNothing:
	}
	w.OpenDialog(d)
}

func (d *questionDialog) Layout(gtx layout.Context) {
	w, k, q := d.w, d.w.Kit(), d.question
	if h := w.Snapshot().Host(d.host); h == nil || h.Question == nil || h.Question.ID != q.ID {
		w.CloseDialog(d)
		w.Invalidate()
		return
	}
	if d.shownAt.IsZero() {
		d.shownAt = gtx.Now
	}
	body := kit.Column(10, k.Label(q.Text).Wrap().Layout, kit.If(q.Kind == api.AskSecret, k.Field(&d.secret, "")))
	switch outcome := k.Modal(gtx, &d.modal, body); {
	case outcome == kit.Cancelled:
		w.User().Hosts.Decline(q.ID)
		w.CloseDialog(d)
	case outcome == kit.Confirmed && q.Kind != api.AskNothing && (d.secret.Len() > 0 || gtx.Now.Sub(d.shownAt) >= readingTime):
		w.User().Hosts.Answer(q.ID, d.secret.Text())
		w.CloseDialog(d)
	}
}
