package memory

import (
	"gioui.org/layout"

	"quay/memory"
	"quay/ui/kit"
	"quay/ui/shell"
)

// cardEditor starts from the version that is shown, so saving an old one restores it.
type cardEditor struct {
	w         shell.Host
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
		Footer: c.w.Kit().Label("Earlier versions stay in its history.").Small().Muted().Layout}
	c.back = 0
	c.w.OpenDialog(d)
}

var editorRows = map[string]int{"Title": 1, "Objective": 2, "Status": 3, "Next": 2, "Decisions": 4, "Gotchas": 3, "Touched": 2, "Keywords": 2}

func (d *cardEditor) Layout(gtx layout.Context) {
	k := d.w.Kit()
	var rows []layout.Widget
	for i, field := range d.notes.Fields() {
		rows = append(rows, k.Labelled(field.Label, k.Field(&d.fields[i], "")))
	}
	if d.w.Form(gtx, d, &d.modal, kit.Column(8, rows...)) {
		var notes memory.Notes
		for i, field := range notes.Fields() {
			*field.Text = d.fields[i].Text()
		}
		d.w.Submit(d, &d.modal, func() error { return d.w.User().Memory.Edit(d.sessionID, notes) })
	}
}
