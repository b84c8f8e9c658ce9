// Package next shows the Next list, and what agents propose.
package next

import (
	"strconv"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

func Feature(w shell.Host) shell.Feature {
	list := newNextView(w)
	list.view.Badge = func() string {
		if next := w.Project().Next; next.Problem != "" {
			return "cannot be read"
		} else if open := len(next.Open()); open > 0 {
			return strconv.Itoa(open)
		}
		return ""
	}
	return shell.Feature{View: list.view, Commands: []shell.Command{
		{ID: "add_next", Title: "Add to Next…", Key: "Ctrl+Shift+N", When: w.HasProject, Run: shell.Act(list.add)},
		{ID: "next", Title: "Next list", Key: "Ctrl+Alt+Shift+N", When: w.HasProject, Run: shell.Act(func() { shell.ToggleView(w, list.view) })},
	}}
}

// nextMark shows whether an item is finished, being worked on or still to do.
func nextMark(w shell.Host, item api.NextItem) layout.Widget {
	switch {
	case item.Done:
		return w.Kit().Mark(kit.MarkCheck, w.Kit().Success)
	case w.Snapshot().Panel(item.Panel) != nil:
		return w.Kit().Mark(kit.MarkHalf, w.Kit().Accent)
	default:
		return w.Kit().Mark(kit.MarkRing, w.Kit().Muted)
	}
}

// itemDialog writes a Next item: a new one, an old one or a proposed one.
type itemDialog struct {
	w              shell.Host
	modal          kit.Modal
	title, content kit.Field
	save           func(title, content string) error
}

const itemRows = 8

// newItemDialog is filled in from item. save is called off the frame loop.
func newItemDialog(w shell.Host, heading, verb string, item api.NextItem, save func(title, content string) error) *itemDialog {
	d := &itemDialog{w: w, save: save}
	d.modal = kit.Modal{Title: heading, Confirm: verb, Width: 600, Focus: d.title.Tag()}
	d.content.Rows = itemRows
	d.title.SetText(item.Title)
	d.title.SetCaret(d.title.Len(), d.title.Len())
	d.content.SetText(item.Content)
	return d
}

func (d *itemDialog) Layout(gtx layout.Context) {
	k := d.w.Kit()
	body := kit.Column(12,
		k.Labelled("Title", k.Field(&d.title, "The thing to do, in one line")),
		k.Labelled(kit.LengthCaption("Briefing", d.content.Text(), itemRows), k.Field(&d.content, "Optional: constraints, files, what has been ruled out")),
	)
	if d.w.Form(gtx, d, &d.modal, body) {
		title, content := d.title.Text(), d.content.Text()
		d.w.Submit(d, &d.modal, func() error { return d.save(title, content) })
	}
}
