package shell

import (
	"gioui.org/layout"
	"gioui.org/unit"

	"quay/ui/kit"
)

// A TextQuestion asks for one line. Text is the answer that the field starts with.
type TextQuestion struct {
	Title, Verb, Caption, Hint, Text string
	Width                            unit.Dp
}

type textDialog struct {
	w        Host
	question TextQuestion
	take     func(answer string) error
	modal    kit.Modal
	field    kit.Field
}

// Ask opens a dialog with one field. take runs on the frame loop, and its error keeps the dialog open.
func Ask(w Host, question TextQuestion, take func(answer string) error) {
	d := &textDialog{w: w, question: question, take: take}
	d.modal = kit.Modal{Title: question.Title, Confirm: question.Verb, Width: question.Width, Focus: d.field.Tag()}
	d.field.SetSelected(question.Text)
	w.OpenDialog(d)
}

func (d *textDialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.Kit()
	if w.Form(gtx, d, &d.modal, k.Labelled(d.question.Caption, k.Field(&d.field, d.question.Hint))) {
		if d.modal.Err = d.take(d.field.Text()); d.modal.Err == nil {
			w.CloseDialog(d)
		}
	}
}
