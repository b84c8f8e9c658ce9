// Package next shows the Next list, and what agents propose.
package next

import (
	"fmt"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

// railNextItems keeps a long list from burying the rail; the view has the rest.
const railNextItems = 8

// nextSection is the NEXT part of the rail.
type nextSection struct {
	w                shell.Host
	list             *nextView
	add, whole, more kit.Button
	rows             kit.Buttons
}

func Feature(w shell.Host) shell.Feature {
	list := newNextView(w)
	section := &nextSection{w: w, list: list}
	return shell.Feature{Section: section.layout, Commands: []shell.Command{
		{ID: "add_next", Title: "Add to Next…", Key: "Ctrl+Shift+N", When: w.HasProject, Run: shell.Act(list.add)},
		{ID: "next", Title: "Next list", Key: "Ctrl+Alt+Shift+N", When: w.HasProject, Run: shell.Act(func() { shell.ToggleView(w, list.view) })},
	}}
}

func (s *nextSection) layout(gtx layout.Context) layout.Dimensions {
	w, k := s.w, s.w.Kit()
	if !w.HasProject() {
		return layout.Dimensions{}
	}
	defer s.rows.Sweep()
	open := w.Project().Next.Open()
	rows := []layout.Widget{shell.RailHeading(w, "NEXT", kit.Row(0,
		kit.Fit(shell.CommandButton(w, &s.whole, icons.ActionList, "next")), kit.Fit(shell.CommandButton(w, &s.add, icons.ContentAdd, "add_next"))))}
	for _, item := range open[:min(len(open), railNextItems)] {
		row := s.rows.Get(item.ID)
		if row.Clicked(gtx) {
			s.list.selected = item.ID
			w.ShowView(s.list.view)
		}
		selected := w.View() == s.list.view && s.list.selected == item.ID
		rows = append(rows, k.Tip(row, item.Title, w.Shortcut("next"), shell.RailItem(w, row, selected, nextMark(w, item), item.Title, "")))
	}
	switch {
	case w.Project().Next.Problem != "":
		rows = append(rows, shell.RailLink(w, &s.more, k.Label("The list cannot be read").In(k.Danger), "next"))
	case len(open) == 0:
		rows = append(rows, shell.RailLink(w, &s.more, k.Label("Note something to do later").In(k.Faint), "add_next"))
	case len(open) > railNextItems:
		rows = append(rows, shell.RailLink(w, &s.more, k.Label(fmt.Sprintf("%d more", len(open)-railNextItems)).In(k.Faint), "next"))
	}
	return kit.Column(2, rows...)(gtx)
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
