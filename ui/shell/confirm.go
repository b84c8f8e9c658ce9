package shell

import (
	"gioui.org/layout"

	"quay/panels/settings"
	"quay/ui/kit"
)

// confirmation asks before something is lost.
type confirmation struct {
	w       Host
	modal   kit.Modal
	loss    string
	proceed func()
}

// Confirm asks question, says what would be lost, and calls proceed if the user chooses verb.
func Confirm(w Host, question, loss, verb string, proceed func()) {
	modal := kit.Modal{Title: question, Confirm: verb, Tint: w.Kit().Danger, Width: 420}
	w.OpenDialog(&confirmation{w: w, modal: modal, loss: loss, proceed: proceed})
}

func (d *confirmation) Layout(gtx layout.Context) {
	if d.w.Form(gtx, d, &d.modal, d.w.Kit().Label(d.loss).Muted().Wrap().Layout) {
		d.w.CloseDialog(d)
		d.proceed()
	}
}

// SaveSettings is submit for a dialog that changes the settings.
func SaveSettings(w Host, d Dialog, modal *kit.Modal, change func(*settings.Settings)) {
	w.Submit(d, modal, func() error { return w.User().Settings.Update(change) })
}
