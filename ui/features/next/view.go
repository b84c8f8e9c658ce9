package next

import (
	"errors"
	"slices"
	"strconv"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/parts/taskform"
	"quay/ui/shell"
)

// nextView is the whole Next list, worked by single keys.
type nextView struct {
	w    shell.Host
	view *shell.View
	list kit.List
	// selected is an item's id, so that the selection follows an item that moves.
	selected string
	// item is the one that this frame's actions are about. It has no id in an empty list.
	item    api.NextItem
	actions []*kit.Action
}

func newNextView(w shell.Host) *nextView {
	v := &nextView{w: w}
	v.view = &shell.View{Title: "Next", Icon: icons.ActionList, Command: "next", Content: v.layout}
	v.view.Focus = func(gtx layout.Context) { gtx.Execute(key.FocusCmd{Tag: v}) }

	exists := func() bool { return v.item.ID != "" }
	isOpen := func() bool { return exists() && !v.item.Done }
	onItem := func(run func(project string, item api.NextItem)) func(layout.Context) {
		return shell.Act(func() { run(w.Project().ID, v.item) })
	}
	move := func(step int) func(layout.Context) {
		return onItem(func(project string, item api.NextItem) {
			v.change(func() error { return w.User().Next.Move(project, item.ID, step) })
		})
	}
	v.actions = []*kit.Action{
		{Text: "Run", KeyName: "Enter", Keys: kit.AnyOf(0, key.NameReturn, key.NameEnter), When: isOpen, Run: onItem(v.run)},
		{Text: "Add", KeyName: "A", Keys: kit.AnyOf(0, "A", "N"), Run: shell.Act(v.add)},
		{Text: "Edit", KeyName: "E", Keys: kit.AnyOf(0, "E", key.NameF2), When: exists, Run: onItem(v.edit)},
		{Text: "Finish", KeyName: "Space", Keys: kit.AnyOf(0, key.NameSpace), When: isOpen, Run: onItem(v.finish)},
		{Text: "Reopen", KeyName: "Space", Keys: kit.AnyOf(0, key.NameSpace), When: func() bool { return v.item.Done }, Run: onItem(v.finish)},
		{Text: "Up", KeyName: "Shift+↑", Keys: kit.AnyOf(key.ModShift, key.NameUpArrow), When: isOpen, Run: move(-1)},
		{Text: "Down", KeyName: "Shift+↓", Keys: kit.AnyOf(key.ModShift, key.NameDownArrow), When: isOpen, Run: move(1)},
		{Text: "Delete", KeyName: "Del", Keys: kit.AnyOf(0, key.NameDeleteForward, key.NameDeleteBackward), When: exists, Run: onItem(v.delete)},
		{Text: "Undo delete", KeyName: "U", Keys: append(kit.AnyOf(0, "U"), kit.AnyOf(key.ModShortcut, "Z")...), Run: shell.Act(v.undo),
			When: func() bool { return w.Project().Next.CanUndo }},
	}
	return v
}

// change saves off the frame loop. Keys wait meanwhile, so each acts on the list that the last one left.
func (v *nextView) change(work func() error) {
	v.w.DoThenType("Saving the list", work, v.w.Report)
}

func (v *nextView) add() {
	w, project := v.w, v.w.Project().ID
	w.OpenDialog(newItemDialog(w, "Add to Next", "Add", api.NextItem{}, func(title, content string) error {
		_, err := w.User().Next.Add(project, title, content)
		return err
	}))
}

func (v *nextView) edit(project string, item api.NextItem) {
	v.w.OpenDialog(newItemDialog(v.w, "Edit a Next item", "Save", item, func(title, content string) error {
		return v.w.User().Next.Edit(project, item.ID, title, content)
	}))
}

func (v *nextView) run(project string, item api.NextItem) {
	form := taskform.New(v.w, "Run a Next item", project, api.Task{Spec: api.Spec{Prompt: item.Briefing()}, NextItem: item.ID})
	form.Sent = v.w.CloseView
	form.Open(nil)
}

func (v *nextView) finish(project string, item api.NextItem) {
	// The selection stays in its place, for working down the list.
	if !item.Done {
		v.selectNeighbour()
	}
	v.change(func() error { return v.w.User().Next.Finish(project, item.ID, !item.Done) })
}

func (v *nextView) delete(project string, item api.NextItem) {
	v.selectNeighbour()
	v.change(func() error { return v.w.User().Next.Delete(project, item.ID) })
}

func (v *nextView) undo() {
	project := v.w.Project().ID
	v.change(func() error { return v.w.User().Next.UndoDelete(project) })
}

// selectNeighbour moves off an item that is about to leave its place.
func (v *nextView) selectNeighbour() {
	items, at := v.w.Project().Next.Items, v.list.Selected
	if at+1 < len(items) && items[at+1].Done == items[at].Done {
		v.selected = items[at+1].ID
	} else if at > 0 {
		v.selected = items[at-1].ID
	}
}

// follow applies the keys and clicks that move the selection, and returns the selected item.
func (v *nextView) follow(gtx layout.Context, items []api.NextItem) api.NextItem {
	if len(items) == 0 {
		return api.NextItem{}
	}
	if at := slices.IndexFunc(items, func(item api.NextItem) bool { return item.ID == v.selected }); at >= 0 && at != v.list.Selected {
		v.list.Select(at)
	}
	v.list.Navigate(gtx, v, len(items))
	if v.list.Clicked(gtx) {
		if v.view.Focus(gtx); v.list.Twice && v.list.Selected < len(items) {
			v.edit(v.w.Project().ID, items[v.list.Selected])
		}
	}
	v.list.Selected = min(v.list.Selected, len(items)-1)
	v.selected = items[v.list.Selected].ID
	return items[v.list.Selected]
}

func (v *nextView) layout(gtx layout.Context) layout.Dimensions {
	k, next := v.w.Kit(), v.w.Project().Next
	kit.Pressed(gtx, v)
	v.item = v.follow(gtx, next.Items)
	kit.TakeActions(gtx, v, v.actions...)
	var foot []layout.Widget
	for _, a := range v.actions {
		foot = append(foot, k.ActionHint(a))
	}
	body := kit.Pad(6, 6, k.List(&v.list, len(next.Items), func(i int) layout.Widget { return v.row(i, next.Items[i]) }))
	if next.Problem != "" {
		body = k.Empty("The Next list cannot be read", kit.Sentence(errors.New(next.Problem)))
	} else if len(next.Items) == 0 {
		body = k.Empty("Nothing is next", "Press A to note work that should not be lost, and run it with an agent when its turn comes. Agents can propose items too.")
	}
	return kit.Focusable(v, kit.Stack(0, kit.Grow(body), kit.Fit(k.Strip(k.Surface, k.Border, kit.Flow(2, foot...)))))(gtx)
}

func (v *nextView) row(index int, item api.NextItem) layout.Widget {
	w, k := v.w, v.w.Kit()
	title, aside := k.Label(item.Title).Lines(2), strconv.Itoa(index+1)
	if p := w.Snapshot().Panel(item.Panel); item.Done {
		title, aside = title.Muted(), "finished"
	} else if p != nil {
		aside = "with " + p.Name + "  ·  " + aside
	}
	content := kit.Inset(layout.Inset{Left: kit.IconSize + 6}, k.Label(kit.Excerpt(item.Content)).Small().Muted().Lines(3).Layout)
	return kit.Pad(8, 8, kit.Column(3,
		kit.Row(6, kit.Fit(nextMark(w, item)), kit.Grow(title.Layout), kit.Fit(k.Label(aside).Small().In(k.Faint).Layout)),
		kit.If(item.Content != "" && !item.Done, content),
	))
}
