package ui

import (
	"fmt"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels"
	"quay/ui/kit"
)

// railNextItems keeps a long list from burying the rail; the view has the rest.
const railNextItems = 8

// nextSection is the NEXT part of the rail.
type nextSection struct {
	w                *Window
	list             *nextView
	add, whole, more kit.Button
	rows             buttons
}

func nextFeature(w *Window) feature {
	list := newNextView(w)
	section := &nextSection{w: w, list: list}
	return feature{section: section.layout, commands: []command{
		{id: "add_next", title: "Add to Next…", key: "Ctrl+Shift+N", when: w.hasProject, run: act(list.add)},
		{id: "next", title: "Next list", key: "Ctrl+Alt+Shift+N", when: w.hasProject, run: act(func() { w.toggleView(list.view) })},
	}}
}

func (s *nextSection) layout(gtx layout.Context) layout.Dimensions {
	w, k := s.w, s.w.kit
	if !w.hasProject() {
		return layout.Dimensions{}
	}
	defer s.rows.sweep()
	open := w.project.Next.Open()
	rows := []layout.Widget{w.railHeading("NEXT", kit.Row(0,
		kit.Fit(w.commandButton(&s.whole, icons.ActionList, "next")), kit.Fit(w.commandButton(&s.add, icons.ContentAdd, "add_next"))))}
	for _, item := range open[:min(len(open), railNextItems)] {
		row := s.rows.get(item.ID)
		if row.Clicked(gtx) {
			s.list.selected, w.view = item.ID, s.list.view
		}
		selected := w.view == s.list.view && s.list.selected == item.ID
		rows = append(rows, k.Tip(row, item.Title, w.shortcut("next"), w.railItem(row, selected, w.nextMark(item), item.Title, "")))
	}
	switch {
	case w.project.Next.Err != nil:
		rows = append(rows, w.railLink(&s.more, k.Label("The list cannot be read").In(k.Danger), "next"))
	case len(open) == 0:
		rows = append(rows, w.railLink(&s.more, k.Label("Note something to do later").In(k.Faint), "add_next"))
	case len(open) > railNextItems:
		rows = append(rows, w.railLink(&s.more, k.Label(fmt.Sprintf("%d more", len(open)-railNextItems)).In(k.Faint), "next"))
	}
	return kit.Column(2, rows...)(gtx)
}

// nextMark shows whether an item is finished, being worked on or still to do.
func (w *Window) nextMark(item panels.NextItem) layout.Widget {
	switch {
	case item.Done:
		return w.kit.Mark(kit.MarkCheck, w.kit.Success)
	case w.snapshot.Panel(item.Panel) != nil:
		return w.kit.Mark(kit.MarkHalf, w.kit.Accent)
	default:
		return w.kit.Mark(kit.MarkRing, w.kit.Muted)
	}
}

// itemDialog writes a Next item: a new one, an old one or a proposed one.
type itemDialog struct {
	w              *Window
	modal          kit.Modal
	title, content kit.Field
	save           func(title, content string) error
}

const itemRows = 8

// newItemDialog is filled in from item. save is called off the frame loop.
func (w *Window) newItemDialog(heading, verb string, item panels.NextItem, save func(title, content string) error) *itemDialog {
	d := &itemDialog{w: w, save: save}
	d.modal = kit.Modal{Title: heading, Confirm: verb, Width: 600, Focus: d.title.Tag()}
	d.content.Rows = itemRows
	d.title.SetText(item.Title)
	d.title.SetCaret(d.title.Len(), d.title.Len())
	d.content.SetText(item.Content)
	return d
}

func (d *itemDialog) layout(gtx layout.Context) {
	k := d.w.kit
	body := kit.Column(12,
		k.Labelled("Title", k.Field(&d.title, "The thing to do, in one line")),
		k.Labelled(lengthCaption("Briefing", d.content.Text(), itemRows), k.Field(&d.content, "Optional: constraints, files, what has been ruled out")),
	)
	if d.w.form(gtx, d, &d.modal, body) {
		title, content := d.title.Text(), d.content.Text()
		d.w.submit(d, &d.modal, func() error { return d.save(title, content) })
	}
}
