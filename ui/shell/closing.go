package shell

import (
	"gioui.org/layout"

	"quay/panels/settings"
	"quay/ui/kit"
)

func quit(w *Window) {
	quit := func() { w.Do("Quitting", func() error { w.user.Process.Quit(); return nil }) }
	if !w.user.Process.InUse() {
		quit()
		return
	}
	Confirm(w, "Quit Quay?", "This ends every agent and program in every project. To leave them running, close the window instead.", "Quit", quit)
}

// mayClose takes a request to close the window. If the user must choose first, it asks and reports false.
func (w *Window) mayClose() bool {
	switch {
	case w.onClose != "":
	case !w.user.Process.InUse():
		w.onClose = settings.StopOnClose
	case w.settings.OnClose != settings.AskOnClose:
		w.onClose = w.settings.OnClose
	case isClosing(w.dialog):
		return false
	default:
		d := &closeDialog{w: w}
		d.modal = kit.Modal{Title: "Keep your agents running?", Confirm: "Keep running", Width: 460}
		w.OpenDialog(d)
		return false
	}
	return true
}

func isClosing(d Dialog) bool { _, is := d.(*closeDialog); return is }

// CloseDialog asks what closing the window does to the programs. Enter gives the answer that loses nothing.
type closeDialog struct {
	w        *Window
	modal    kit.Modal
	remember kit.Checkbox
	stop     kit.Button
}

func (d *closeDialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.kit
	stopped := d.stop.Clicked(gtx)
	d.modal.Footer = k.Button(&d.stop, "Stop them")
	kept := w.Form(gtx, d, &d.modal, kit.Column(12,
		k.Label("They can go on working with no window. Run “quay” to see them again, or “quay quit” to stop them.").Muted().Wrap().Layout,
		k.Checkbox(&d.remember, "Remember my answer"),
	))
	if !kept && !stopped {
		return
	}
	answer, remember := settings.KeepOnClose, d.remember.Checked
	if stopped {
		answer = settings.StopOnClose
	}
	w.Submit(d, &d.modal, func() error {
		if remember {
			if err := w.user.Settings.Update(func(s *settings.Settings) { s.OnClose = answer }); err != nil {
				return err
			}
		}
		w.Post(func() { w.onClose, w.closeNow = answer, true })
		return nil
	})
}
