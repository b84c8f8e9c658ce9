package ui

import (
	"slices"
	"strconv"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels"
	"quay/ui/kit"
)

// nextView is the whole Next list, worked by single keys.
type nextView struct {
	w    *Window
	view *view
	list kit.List
	// selected is an item's id, so that the selection follows an item that moves.
	selected string
	// item is the one that this frame's actions are about. It has no id in an empty list.
	item    panels.NextItem
	actions []*action
}

func newNextView(w *Window) *nextView {
	v := &nextView{w: w}
	v.view = &view{title: "Next", icon: icons.ActionList, command: "next", content: v.layout}
	v.view.focus = func(gtx layout.Context) { gtx.Execute(key.FocusCmd{Tag: v}) }

	exists := func() bool { return v.item.ID != "" }
	isOpen := func() bool { return exists() && !v.item.Done }
	onItem := func(run func(project string, item panels.NextItem)) func(layout.Context) {
		return act(func() { run(w.project.ID, v.item) })
	}
	move := func(step int) func(layout.Context) {
		return onItem(func(project string, item panels.NextItem) {
			v.change(func() error { return w.workspace.MoveNext(project, item.ID, step) })
		})
	}
	v.actions = []*action{
		{text: "Run", keyName: "Enter", keys: anyOf(0, key.NameReturn, key.NameEnter), when: isOpen, run: onItem(v.run)},
		{text: "Add", keyName: "A", keys: anyOf(0, "A", "N"), run: act(v.add)},
		{text: "Edit", keyName: "E", keys: anyOf(0, "E", key.NameF2), when: exists, run: onItem(v.edit)},
		{text: "Finish", keyName: "Space", keys: anyOf(0, key.NameSpace), when: isOpen, run: onItem(v.finish)},
		{text: "Reopen", keyName: "Space", keys: anyOf(0, key.NameSpace), when: func() bool { return v.item.Done }, run: onItem(v.finish)},
		{text: "Up", keyName: "Shift+↑", keys: anyOf(key.ModShift, key.NameUpArrow), when: isOpen, run: move(-1)},
		{text: "Down", keyName: "Shift+↓", keys: anyOf(key.ModShift, key.NameDownArrow), when: isOpen, run: move(1)},
		{text: "Delete", keyName: "Del", keys: anyOf(0, key.NameDeleteForward, key.NameDeleteBackward), when: exists, run: onItem(v.delete)},
		{text: "Undo delete", keyName: "U", keys: append(anyOf(0, "U"), anyOf(key.ModShortcut, "Z")...), run: act(v.undo),
			when: func() bool { return w.project.Next.CanUndo }},
	}
	return v
}

// change saves off the frame loop. Keys wait meanwhile, so each acts on the list that the last one left.
func (v *nextView) change(work func() error) {
	v.w.doThenType("Saving the list", work, v.w.report)
}

func (v *nextView) add() {
	w, project := v.w, v.w.project.ID
	w.openDialog(w.newItemDialog("Add to Next", "Add", panels.NextItem{}, func(title, content string) error {
		_, err := w.workspace.AddNext(project, title, content)
		return err
	}))
}

func (v *nextView) edit(project string, item panels.NextItem) {
	v.w.openDialog(v.w.newItemDialog("Edit a Next item", "Save", item, func(title, content string) error {
		return v.w.workspace.EditNext(project, item.ID, title, content)
	}))
}

func (v *nextView) run(project string, item panels.NextItem) {
	v.w.openBrief("Run a Next item", panels.Spec{Dir: project, Prompt: item.Briefing()}, func(spec panels.Spec) error {
		_, err := v.w.workspace.RunNext(project, item, spec)
		return err
	})
}

func (v *nextView) finish(project string, item panels.NextItem) {
	// The selection stays in its place, for working down the list.
	if !item.Done {
		v.selectNeighbour()
	}
	v.change(func() error { return v.w.workspace.FinishNext(project, item.ID, !item.Done) })
}

func (v *nextView) delete(project string, item panels.NextItem) {
	v.selectNeighbour()
	v.change(func() error { return v.w.workspace.DeleteNext(project, item.ID) })
}

func (v *nextView) undo() {
	project := v.w.project.ID
	v.change(func() error { return v.w.workspace.UndoDeleteNext(project) })
}

// selectNeighbour moves off an item that is about to leave its place.
func (v *nextView) selectNeighbour() {
	items, at := v.w.project.Next.Items, v.list.Selected
	if at+1 < len(items) && items[at+1].Done == items[at].Done {
		v.selected = items[at+1].ID
	} else if at > 0 {
		v.selected = items[at-1].ID
	}
}

// follow applies the keys and clicks that move the selection, and returns the selected item.
func (v *nextView) follow(gtx layout.Context, items []panels.NextItem) panels.NextItem {
	if len(items) == 0 {
		return panels.NextItem{}
	}
	if at := slices.IndexFunc(items, func(item panels.NextItem) bool { return item.ID == v.selected }); at >= 0 && at != v.list.Selected {
		v.list.Select(at)
	}
	v.list.Navigate(gtx, v, len(items))
	if v.list.Clicked(gtx) {
		if v.view.focus(gtx); v.list.Twice && v.list.Selected < len(items) {
			v.edit(v.w.project.ID, items[v.list.Selected])
		}
	}
	v.list.Selected = min(v.list.Selected, len(items)-1)
	v.selected = items[v.list.Selected].ID
	return items[v.list.Selected]
}

func (v *nextView) layout(gtx layout.Context) layout.Dimensions {
	w, k, next := v.w, v.w.kit, v.w.project.Next
	kit.Pressed(gtx, v)
	v.item = v.follow(gtx, next.Items)
	takeActions(gtx, v, v.actions...)
	var foot []layout.Widget
	for _, a := range v.actions {
		foot = append(foot, w.actionHint(a))
	}
	body := kit.Pad(6, 6, k.List(&v.list, len(next.Items), func(i int) layout.Widget { return v.row(i, next.Items[i]) }))
	if next.Err != nil {
		body = k.Empty("The Next list cannot be read", kit.Sentence(next.Err))
	} else if len(next.Items) == 0 {
		body = k.Empty("Nothing is next", "Press A to note work that should not be lost, and run it with an agent when its turn comes. Agents can propose items too.")
	}
	return kit.Focusable(v, kit.Stack(0, kit.Grow(body), kit.Fit(w.strip(k.Surface, k.Border, kit.Flow(2, foot...)))))(gtx)
}

func (v *nextView) row(index int, item panels.NextItem) layout.Widget {
	w, k := v.w, v.w.kit
	title, aside := k.Label(item.Title).Lines(2), strconv.Itoa(index+1)
	if p := w.snapshot.Panel(item.Panel); item.Done {
		title, aside = title.Muted(), "finished"
	} else if p != nil {
		aside = "with " + p.Name + "  ·  " + aside
	}
	content := kit.Inset(layout.Inset{Left: kit.IconSize + 6}, k.Label(excerpt(item.Content)).Small().Muted().Lines(3).Layout)
	return kit.Pad(8, 8, kit.Column(3,
		kit.Row(6, kit.Fit(w.nextMark(item)), kit.Grow(title.Layout), kit.Fit(k.Label(aside).Small().In(k.Faint).Layout)),
		kit.If(item.Content != "" && !item.Done, content),
	))
}
