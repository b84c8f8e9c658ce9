package shell

import (
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/ui/kit"
)

// OpenDialog shows d, over any dialog that is open. Call it only for the user's own key or click.
func (w *Window) OpenDialog(d Dialog) {
	w.CloseDialog(d)
	if _, isMenu := w.dialog.(*menu); w.dialog != nil && !isMenu {
		w.covered = append(w.covered, w.dialog)
	}
	w.dialog = d
}

// CloseDialog closes d. The dialog that it covered comes back as the user left it.
func (w *Window) CloseDialog(d Dialog) {
	w.covered = slices.DeleteFunc(w.covered, func(other Dialog) bool { return other == d })
	if w.dialog != d {
		return
	}
	w.dialog = nil
	if last := len(w.covered) - 1; last >= 0 {
		w.dialog, w.covered = w.covered[last], w.covered[:last]
	}
}

// Submit runs a dialog's work off the frame loop. The dialog closes if it succeeds, and otherwise stays,
// with all that was typed in it and the error; if it was hidden, a banner leads back to it. No key reaches it meanwhile.
func (w *Window) Submit(d Dialog, modal *kit.Modal, work func() error) {
	if modal.Busy {
		return
	}
	modal.Busy, modal.Err = true, nil
	doing, project := strings.TrimSuffix(modal.Title, "?"), w.project.ID
	w.await(&wait{doing: doing, holdsKeys: true, dialog: d}, work, func(err error) {
		modal.Busy, modal.Err = false, err
		if err == nil {
			w.CloseDialog(d)
		} else if !slices.Contains(w.covered, d) {
			failure := Notice{Project: project, Title: "Failed: " + doing, Headline: kit.Sentence(err), Mark: kit.MarkCross, Tint: w.kit.Danger}
			w.FollowWith(d, failure, func() { w.OpenDialog(d) })
		}
	})
}

// Form draws a dialog that Esc closes, and reports whether it was confirmed.
func (w *Window) Form(gtx layout.Context, d Dialog, modal *kit.Modal, body layout.Widget) bool {
	outcome := w.kit.Modal(gtx, modal, body)
	if outcome == kit.Cancelled {
		w.CloseDialog(d)
		for _, it := range w.waits {
			if it.dialog == d {
				w.leave(it)
			}
		}
	}
	return outcome == kit.Confirmed
}

// OpenMenu shows choices, with hint in the empty query. After a click it opens at the pointer.
func (w *Window) OpenMenu(hint string, choices []Choice) {
	m := OpenPicker(w, hint, choices)
	if hand := w.input.Hand(); hand.Clicked {
		m.modal.Near, m.modal.Width = new(hand.At.Sub(w.origin)), 400
	}
}
