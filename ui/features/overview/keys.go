package overview

import (
	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/ui/kit"
	"quay/ui/shell"
)

// listKeys work while the list has the keyboard. None answers an approval: a letter that was meant for the reply box must not.
type listKeys struct {
	// hinted are named below the list. The others are named on their buttons.
	hinted                  []*kit.Action
	filter, changes, finish *kit.Action
}

func (o *overview) makeKeys() {
	w := o.w
	chosen := func() bool { return w.FocusedPanel() != nil }
	to := func(z zone) func(layout.Context) { return func(gtx layout.Context) { o.enter(gtx, z) } }
	// These belong to other features, which find the chosen agent as the focused one.
	command := func(text, name, id string) *kit.Action {
		return &kit.Action{
			Text: text, KeyName: name, Keys: kit.AnyOf(0, key.Name(name)),
			When: func() bool { return chosen() && w.Commands().Get(id).Available() },
			Run:  func(gtx layout.Context) { w.Run(gtx, id) },
		}
	}
	keys := &o.keys
	keys.changes, keys.finish = command("Changes", "C", "changes"), command("Finish", "F", "finish")
	keys.filter = &kit.Action{Keys: []key.Filter{{Name: "/", Optional: key.ModShift}}, Run: to(inFilter)}
	keys.hinted = []*kit.Action{
		{Text: "Go", KeyName: "Enter", Keys: kit.AnyOf(0, key.NameReturn, key.NameEnter), When: chosen, Run: shell.Act(func() { shell.ShowPanel(w, o.chosen.panel) })},
		{Text: "Reply", KeyName: "R", Keys: kit.AnyOf(0, "R"), When: func() bool { return chosen() && w.FocusedPanel().IsLiveAgent() }, Run: to(inReply)},
		{Text: "Terminal", KeyName: "Tab", Keys: kit.AnyOf(0, key.NameTab, key.NameRightArrow), When: chosen, Run: to(inTerminal)},
		command("Undo turn", "U", "undo_turn"),
	}
}

// takeInput comes before any layout, since the fields would take the arrows and Enter themselves.
func (o *overview) takeInput(gtx layout.Context) {
	const page = 5
	for _, r := range o.rows[min(o.scroll.Position.First, len(o.rows)):min(o.scroll.Position.First+o.scroll.Position.Count, len(o.rows))] {
		if clicks := o.buttons.Get(r.panel.ID).Clicks(gtx); clicks == 2 && r.panel.ID == o.chosen.panel {
			shell.ShowPanel(o.w, r.panel.ID)
		} else if clicks > 0 && !shell.PointsAtFact(&o.buttons, r.panel.ID, o.w.Look(r.panel).Facts) {
			o.chosen = choice{r.panel.ID, r.place}
			o.w.Reread()
			o.enter(gtx, inList)
		}
	}
	arrows := []key.Name{key.NameUpArrow, key.NameDownArrow, key.NamePageUp, key.NamePageDown, key.NameEscape}
	pressed := kit.Pressed(gtx, o, append(arrows, key.NameHome, key.NameEnd)...)
	for _, name := range append(arrows, key.NameTab) {
		if kit.LastPress(gtx, key.Filter{Focus: o.filter.Tag(), Name: name}).Name != "" {
			pressed = name
		}
	}
	steps := map[key.Name]int{key.NameUpArrow: -1, key.NameDownArrow: 1, key.NamePageUp: -page, key.NamePageDown: page, key.NameHome: -len(o.rows), key.NameEnd: len(o.rows)}
	switch {
	case steps[pressed] != 0:
		o.choose(o.position() + steps[pressed])
	case o.close.Clicked(gtx), pressed == key.NameEscape && o.zone == inList && o.filter.Len() == 0:
		o.w.CloseView()
	case pressed == key.NameEscape:
		o.filter.SetText("")
		o.reveal = true
		o.enter(gtx, inList)
	case pressed == key.NameTab, o.filter.Submitted(gtx):
		o.enter(gtx, inList)
	}
	kit.TakeActions(gtx, o, o.keys.hinted...)
	kit.TakeActions(gtx, o, o.keys.filter, o.keys.changes, o.keys.finish)
}
