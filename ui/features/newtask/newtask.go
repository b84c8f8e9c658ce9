// Package newtask is the command that starts an agent from a sentence, and keeps that sentence until then.
package newtask

import (
	"slices"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/orders"
	"quay/ui/kit"
	"quay/ui/parts/taskform"
	"quay/ui/shell"
)

type newTask struct {
	w shell.Host
	// admit opens the dialog that admits a work order.
	admit  func(orders.Order)
	button kit.Button
	// drafts are by the project that was shown when each was begun.
	drafts map[string]*draft
	// forks are the forms that were left unsent, by panel.
	forks map[string]*taskform.Form
}

func Feature(w shell.Host, admit func(orders.Order)) shell.Feature {
	n := &newTask{w: w, admit: admit, drafts: map[string]*draft{}, forks: map[string]*taskform.Form{}}
	return shell.Feature{RailTop: n.layoutButton, Commands: []shell.Command{
		{ID: "new_task", Title: "New task…", Key: "Ctrl+Shift+Enter", When: w.HasProject, Run: shell.Act(n.open)},
		{ID: "fork", Title: "Fork the conversation into a new worktree…", When: n.canFork, Run: shell.Act(n.openFork), OfPanel: true},
	}}
}

func (n *newTask) layoutButton(gtx layout.Context) layout.Dimensions {
	w, k := n.w, n.w.Kit()
	if !w.HasProject() {
		return layout.Dimensions{}
	}
	if n.button.Clicked(gtx) {
		w.Run(gtx, "new_task")
	}
	box := kit.Box{Edge: k.Outline, Radius: 6}
	if n.button.Hovered() {
		box.Fill = k.Selected
	}
	line := kit.Row(8, kit.Fit(k.Label("New task").Layout), kit.Grow(kit.Align(layout.E, k.Label(w.Shortcut("new_task")).Small().Muted().Layout)))
	return n.button.Area(kit.Wide(k.Boxed(box, kit.Height(32, kit.Pad(8, 0, line)))))(gtx)
}

func (n *newTask) canFork() bool {
	p := shell.FocusedTask(n.w)
	if p == nil || p.SessionID == "" || p.Git.Branch == "" {
		return false
	}
	cli, err := n.w.User().CLIs.Catalog().Lookup(p.Kind)
	return err == nil && cli.CanFork()
}

func (n *newTask) openFork() {
	p := shell.FocusedTask(n.w)
	if n.forks[p.ID] == nil {
		n.forks[p.ID] = taskform.New(n.w, "Fork "+p.Name, p.Project, api.Task{Spec: api.Spec{Kind: p.Kind, Worktree: true}, ForkID: p.ID})
		n.forks[p.ID].Sent = func() { delete(n.forks, p.ID) }
	}
	n.forks[p.ID].Open(nil)
}

func (n *newTask) open() {
	project := n.w.Project().ID
	d := n.drafts[project]
	if d == nil {
		d = &draft{w: n.w, project: project}
		n.drafts[project] = d
	}
	if d.form == nil {
		d.form = n.newForm(d)
	}
	form := d.form
	form.Open(func(stored string) {
		// Once this window has had the draft, the file holds nothing newer. It may hold a task that is starting.
		if !d.stored.Loaded {
			d.stored.Loaded, d.stored.Text = true, stored
			form.SetText(stored)
		}
	})
}

func (n *newTask) newForm(d *draft) *taskform.Form {
	w := n.w
	form := taskform.New(w, "New task", d.project, api.Task{})
	used := func() {
		if d.form == form {
			d.form = nil
		}
	}
	form.Edited = d.store
	form.Sent = func() {
		used()
		d.sent = append(d.sent, form)
		d.store()
	}
	form.Started = func() {
		d.sent = slices.DeleteFunc(d.sent, func(other *taskform.Form) bool { return other == form })
		d.store()
	}
	form.Failed = func() {
		if d.form == nil || d.form.Text() == "" && w.Dialog() != d.form {
			d.form = form
		}
		form.Started()
	}
	form.Extra = []*kit.Action{
		taskform.Shortcut("Work order…", "D", func(layout.Context) {
			var order orders.Order
			form.Submit("Writing the order", func(project string, task api.Task) (err error) {
				order, err = w.User().Tasks.ProposeOrder(project, task)
				return err
			}, func() {
				used()
				d.store()
				n.admit(order)
			})
		}),
		taskform.Shortcut("Add to Next", "N", func(layout.Context) {
			form.Submit("Adding to Next", func(project string, task api.Task) error { return w.User().Tasks.AddToNext(project, task.Spec.Prompt) }, func() {
				used()
				d.store()
				w.Kit().Toast("Added to Next.")
			})
		}),
	}
	return form
}
