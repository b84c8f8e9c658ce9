package ui

import (
	"gioui.org/layout"

	"quay/memory"
	"quay/ui/kit"
)

// cardEditor starts from the version that is shown, so saving an old one restores it.
type cardEditor struct {
	w         *Window
	modal     kit.Modal
	sessionID string
	notes     memory.Notes
	// fields follow notes.Fields().
	fields []kit.Field
}

func (c *cardPane) edit() {
	d := &cardEditor{w: c.w, sessionID: c.shown.SessionID, notes: c.shown.Notes}
	d.fields = make([]kit.Field, len(d.notes.Fields()))
	for i, field := range d.notes.Fields() {
		d.fields[i].Rows, d.fields[i].Mono = editorRows[field.Label], field.Label == "Touched"
		d.fields[i].SetText(*field.Text)
	}
	d.modal = kit.Modal{Title: "Edit card", Confirm: "Save", Width: 680, Focus: d.fields[0].Tag(),
		Footer: c.w.kit.Label("Earlier versions stay in its history.").Small().Muted().Layout}
	c.back = 0
	c.w.openDialog(d)
}

var editorRows = map[string]int{"Title": 1, "Objective": 2, "Status": 3, "Next": 2, "Decisions": 4, "Gotchas": 3, "Touched": 2, "Keywords": 2}

func (d *cardEditor) layout(gtx layout.Context) {
	k := d.w.kit
	var rows []layout.Widget
	for i, field := range d.notes.Fields() {
		rows = append(rows, k.Labelled(field.Label, k.Field(&d.fields[i], "")))
	}
	if d.w.form(gtx, d, &d.modal, kit.Column(8, rows...)) {
		var notes memory.Notes
		for i, field := range notes.Fields() {
			*field.Text = d.fields[i].Text()
		}
		d.w.submit(d, &d.modal, func() error { return d.w.workspace.Memory().Edit(d.sessionID, notes) })
	}
}
