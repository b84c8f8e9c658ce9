// Package overview lists every agent of every project by what it needs, beside the chosen one's live terminal.
package overview

import (
	"image"
	"slices"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

// A zone is a part of the Overview that can have the keyboard.
type zone int

const (
	inList zone = iota
	inFilter
	inTerminal
	inReply
)

type overview struct {
	w    shell.Host
	view *shell.View
	zone zone

	chosen choice
	rows   []row
	// listed is what rows was made from.
	listed listing
	// reveal asks for the chosen row to be scrolled into view.
	reveal bool

	scroll       kit.Scroll
	filter       kit.Field
	replies      replies
	keys         listKeys
	entry, close kit.Button
	// buttons go by the id of their panel or command.
	buttons kit.Buttons
}

type listing struct {
	snapshot       *api.Snapshot
	filter, chosen string
}

func Feature(w shell.Host) shell.Feature {
	o := &overview{w: w}
	o.view = &shell.View{
		Title: "Overview", Icon: icons.ActionDashboard, Command: "overview", Focus: o.focus, Content: o.layout, Choose: o.chooseByID,
		Chosen: func() (string, bool) { return o.chosen.panel, o.chosen.panel != "" && o.zone == inTerminal },
	}
	o.makeKeys()
	return shell.Feature{RailTop: o.railEntry, Hints: o.hints, Commands: []shell.Command{
		{ID: "overview", Title: "Overview", Key: "Ctrl+Shift+Space", Run: o.toggle},
	}}
}

// toggle is also the way back to the list from the terminal, which gets Esc and Tab.
func (o *overview) toggle(gtx layout.Context) {
	switch w := o.w; {
	case w.View() != o.view:
		o.open()
	case o.zone == inTerminal || o.zone == inReply:
		o.enter(gtx, inList)
	default:
		w.CloseView()
	}
}

// open begins at whoever has waited longest, or if nobody waits at the agent that the user was with.
func (o *overview) open() {
	focused := o.w.Snapshot().Focused()
	o.chosen, o.zone = choice{}, inList
	o.filter.SetText("")
	o.w.CloseView()
	o.w.ShowView(o.view)
	if o.refresh(); focused != nil && len(o.rows) > 0 && o.rows[0].group > done {
		o.chooseByID(focused.ID)
	}
}

// refresh brings the rows up to date, and chooses another agent if the chosen one has left them.
func (o *overview) refresh() {
	now := listing{o.w.Snapshot(), o.filter.Text(), o.chosen.panel}
	if now == o.listed {
		return
	}
	before := o.position()
	o.rows, o.listed = listAgents(now.snapshot, now.filter, &o.chosen), now
	o.replies.forgetClosed(now.snapshot)
	if o.position() >= 0 {
		return
	}
	if o.zone != inFilter && o.zone != inList {
		o.zone = inList // What the user is typing is not for the next agent.
		o.w.Refocus()
	}
	if o.chosen = (choice{}); o.zone == inFilter {
		before = 0
	}
	o.choose(before)
}

func (o *overview) position() int {
	return slices.IndexFunc(o.rows, func(r row) bool { return r.panel.ID == o.chosen.panel })
}

// choose shows the agent at that position, or the nearest one.
func (o *overview) choose(position int) {
	if len(o.rows) > 0 {
		r := o.rows[min(max(position, 0), len(o.rows)-1)]
		o.chosen, o.reveal = choice{r.panel.ID, r.place}, true
	}
	o.w.Reread()
}

func (o *overview) chooseByID(panel string) bool {
	p := o.w.Snapshot().Panel(panel)
	if p == nil || !p.IsAgent() {
		return false
	}
	if !slices.ContainsFunc(o.rows, func(r row) bool { return r.panel.ID == panel }) {
		o.filter.SetText("")
	}
	o.chosen, o.reveal = choice{panel, placeOf(p)}, true
	o.w.Reread()
	return true
}

func (o *overview) enter(gtx layout.Context, z zone) {
	o.zone = z
	o.focus(gtx)
}

func (o *overview) focus(gtx layout.Context) {
	switch body := o.w.FocusedBody(); {
	case o.zone == inFilter:
		o.filter.Focus(gtx)
	case o.zone == inTerminal && body != nil:
		body.Focus(gtx)
	case o.zone == inReply && body != nil:
		o.replies.of(o.chosen.panel).Focus(gtx)
	default:
		o.zone = inList
		gtx.Execute(key.FocusCmd{Tag: o})
	}
}

// followKeyboard notices a click or a Tab that has moved the keyboard.
func (o *overview) followKeyboard(gtx layout.Context) {
	terminal, _ := o.w.FocusedBody().(shell.PaneKeyTaker)
	switch {
	case gtx.Focused(o):
		o.zone = inList
	case gtx.Focused(o.filter.Tag()):
		o.zone = inFilter
	case terminal != nil && terminal.TakesKeys(gtx):
		o.zone = inTerminal
	case terminal != nil && gtx.Focused(o.replies.of(o.chosen.panel).Tag()):
		o.zone = inReply
	}
}

func (o *overview) layout(gtx layout.Context) layout.Dimensions {
	defer o.buttons.Sweep()
	o.refresh()
	o.takeInput(gtx)
	o.refresh()
	size, gap := gtx.Constraints.Max, gtx.Dp(6)
	edge := min(max(size.X*2/5, gtx.Dp(220)), gtx.Dp(480), size.X/2)
	if size.X < gtx.Dp(900) { // A CLI's dialog needs the columns more than the list does.
		edge = min(max(size.X/3, gtx.Dp(220)), size.X/2)
	}
	kit.Within(gtx, image.Rect(0, 0, edge, size.Y), o.list)
	kit.Within(gtx, image.Rect(edge+gap, 0, size.X, size.Y), o.agent)
	o.followKeyboard(gtx)
	return layout.Dimensions{Size: size}
}

func (o *overview) railEntry(gtx layout.Context) layout.Dimensions {
	w, k := o.w, o.w.Kit()
	if o.entry.Clicked(gtx) {
		o.zone = inList
		w.Run(gtx, "overview")
	}
	note, _, tint := shell.AttentionSummary(w.Snapshot().AllPanels(), k)
	note, _, _ = strings.Cut(note, " · ")
	line := kit.Row(6, kit.Grow(k.Label("Overview").Layout), kit.Fit(k.Label(note).Small().In(tint).Layout))
	return k.Tip(&o.entry, "Every agent of every project", w.Shortcut("overview"), k.Item(&o.entry, w.View() == o.view, kit.Height(30, kit.Pad(8, 0, line))))(gtx)
}

func (o *overview) hints() []shell.StatusItem {
	if o.w.View() != o.view || o.zone != inTerminal {
		return nil
	}
	return []shell.StatusItem{{Command: "overview", Text: "Back to the list", Color: o.w.Kit().Muted}}
}
