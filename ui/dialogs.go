package ui

import (
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/ui/kit"
)

// openDialog shows d, over any dialog that is open. Call it only for the user's own key or click.
func (w *Window) openDialog(d dialog) {
	w.closeDialog(d)
	if _, isMenu := w.dialog.(*menu); w.dialog != nil && !isMenu {
		w.covered = append(w.covered, w.dialog)
	}
	w.dialog = d
}

// closeDialog closes d. The dialog that it covered comes back as the user left it.
func (w *Window) closeDialog(d dialog) {
	w.covered = slices.DeleteFunc(w.covered, func(other dialog) bool { return other == d })
	if w.dialog != d {
		return
	}
	w.dialog = nil
	if last := len(w.covered) - 1; last >= 0 {
		w.dialog, w.covered = w.covered[last], w.covered[:last]
	}
}

// submit runs a dialog's work off the frame loop. The dialog closes if it succeeds, and otherwise stays,
// with all that was typed in it and the error; if it was hidden, a banner leads back to it. No key reaches it meanwhile.
func (w *Window) submit(d dialog, modal *kit.Modal, work func() error) {
	if modal.Busy {
		return
	}
	modal.Busy, modal.Err = true, nil
	doing, project := strings.TrimSuffix(modal.Title, "?"), w.project.ID
	w.await(&wait{doing: doing, holdsKeys: true, dialog: d}, work, func(err error) {
		modal.Busy, modal.Err = false, err
		if err == nil {
			w.closeDialog(d)
		} else if !slices.Contains(w.covered, d) {
			failure := asking{project: project, title: "Failed: " + doing, headline: kit.Sentence(err), mark: kit.MarkCross, tint: w.kit.Danger}
			w.followWith(d, failure, func() { w.openDialog(d) })
		}
	})
}

// form draws a dialog that Esc closes, and reports whether it was confirmed.
func (w *Window) form(gtx layout.Context, d dialog, modal *kit.Modal, body layout.Widget) bool {
	outcome := w.kit.Modal(gtx, modal, body)
	if outcome == kit.Cancelled {
		w.closeDialog(d)
		for _, it := range w.waits {
			if it.dialog == d {
				w.leave(it)
			}
		}
	}
	return outcome == kit.Confirmed
}

// confirmation asks before something is lost.
type confirmation struct {
	w       *Window
	modal   kit.Modal
	loss    string
	proceed func()
}

// confirm asks question, says what would be lost, and calls proceed if the user chooses verb.
func (w *Window) confirm(question, loss, verb string, proceed func()) {
	modal := kit.Modal{Title: question, Confirm: verb, Tint: w.kit.Danger, Width: 420}
	w.openDialog(&confirmation{w: w, modal: modal, loss: loss, proceed: proceed})
}

func (d *confirmation) layout(gtx layout.Context) {
	if d.w.form(gtx, d, &d.modal, d.w.kit.Label(d.loss).Muted().Wrap().Layout) {
		d.w.closeDialog(d)
		d.proceed()
	}
}

// choice is one row of a menu, and what choosing it does.
type choice struct {
	kit.Entry
	run func(gtx layout.Context)
}

// menu is a list of choices that typing narrows. The choices stay as they were when it opened, so that
// nothing moves under the selection.
type menu struct {
	w       *Window
	modal   kit.Modal
	picker  kit.Picker
	hint    string
	choices []choice
}

// openMenu shows choices, with hint in the empty query. After a click it opens at the pointer.
func (w *Window) openMenu(hint string, choices []choice) {
	m := w.openPicker(hint, choices)
	if hand := w.input.Hand(); hand.Clicked {
		m.modal.Near, m.modal.Width = new(hand.At.Sub(w.origin)), 400
	}
}

// openPicker is openMenu for a long list, which is searched more than pointed at.
func (w *Window) openPicker(hint string, choices []choice) *menu {
	m := &menu{w: w, hint: hint, choices: choices}
	m.modal = kit.Modal{Width: 580, Focus: m.picker.Query.Tag()}
	for _, c := range choices {
		m.picker.Entries = append(m.picker.Entries, c.Entry)
	}
	w.openDialog(m)
	return m
}

func (m *menu) layout(gtx layout.Context) {
	w := m.w
	if i, picked := m.picker.Picked(gtx); picked {
		w.closeDialog(m)
		m.choices[i].run(gtx)
		return
	}
	if w.kit.Popup(gtx, &m.modal, w.kit.Picker(&m.picker, m.hint, "Nothing matches. Try fewer letters.")) == kit.Cancelled {
		w.closeDialog(m)
	}
}
