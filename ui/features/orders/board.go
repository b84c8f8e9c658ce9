package orders

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/orders"
	"quay/ui/kit"
	"quay/ui/parts/orderlook"
	"quay/ui/shell"
)

// boardView lists every order of the project, beside the selected one in full.
type boardView struct {
	*workOrders
	view *shell.View
	list kit.List
	// selected is followed by its id, since orders move as their states change.
	selected orders.Order
	detail   kit.Scroll
	actions  []*kit.Action

	output, objective kit.Button
}

func newBoardView(o *workOrders) *boardView {
	w, b := o.w, &boardView{workOrders: o}
	b.view = &shell.View{Title: "Orders", Icon: icons.ActionAssignment, Command: "orders", Content: b.layout}
	b.view.Focus = func(gtx layout.Context) { gtx.Execute(key.FocusCmd{Tag: b}) }
	b.view.Badge = func() string {
		board := w.Project().Orders
		if open := len(board.Orders) - len(board.In(orders.Merged, orders.Declined)); open > 0 {
			return strconv.Itoa(open)
		}
		return ""
	}
	is := func(states ...orders.State) func() bool {
		return func() bool { return slices.Contains(states, b.selected.State) }
	}
	begun := func() bool { return b.selected.Worktree != "" }
	admit, changes := shell.Act(func() { o.openAdmission(b.selected) }), shell.Act(func() { o.openChanges(b.selected.Worktree) })
	b.actions = []*kit.Action{
		{Text: "Review and admit…", KeyName: "Enter", Keys: kit.AnyOf(0, key.NameReturn, key.NameEnter), When: is(orders.Proposed), Run: admit},
		{Text: "Changes", KeyName: "Enter", Keys: kit.AnyOf(0, key.NameReturn, key.NameEnter), When: begun, Run: changes},
		{Text: "Try again…", KeyName: "E", Keys: kit.AnyOf(0, "E"), When: is(orders.Failed), Run: admit},
		{Text: "Edit and resend…", KeyName: "E", Keys: kit.AnyOf(0, "E"), When: is(orders.Queued, orders.Working), Run: admit},
		{Text: "Go to its agent", KeyName: "G", Keys: kit.AnyOf(0, "G"), When: func() bool { return w.Snapshot().Panel(b.selected.Author.Panel) != nil },
			Run: shell.Act(func() { shell.ShowPanel(w, b.selected.Author.Panel) })},
		{Text: "Check it now", KeyName: "C", Keys: kit.AnyOf(0, "C"), When: func() bool { return begun() && is(orders.Working, orders.Passed, orders.Failed)() },
			Run: shell.Act(func() {
				order := b.selected
				w.Do("Checking "+order.ID, func() error { return w.User().Orders.Check(order.Project, order.ID) })
			})},
		{Text: "Read in full", KeyName: "R", Keys: kit.AnyOf(0, "R"), When: func() bool { return b.selected.ID != "" }, Run: shell.Act(b.read)},
		{Text: "Decline…", KeyName: "Del", Keys: kit.AnyOf(0, key.NameDeleteForward, key.NameDeleteBackward), When: func() bool { return b.selected.ID != "" && !b.selected.State.Closed() }, Run: shell.Act(b.decline)},
	}
	return b
}

func (b *boardView) open(id string) {
	b.selected.ID = id
	b.w.ShowView(b.view)
}

// read shows the texts that the details cut short.
func (b *boardView) read() {
	text := b.selected.Objective
	if v := b.selected.Verdict; v != nil {
		text += fmt.Sprintf("\n\nVerdict on delivery %d: %s\n\n%s", v.Delivery, v.Summary, v.Output)
	}
	shell.OpenReader(b.w, b.selected.Title, text, false)
}

func (b *boardView) decline() {
	w, order, loss := b.w, b.selected, "It cannot be taken up again, and its proposer is told."
	if order.Worktree != "" {
		loss += " Its agent is told to stop; its worktree and branch stay."
	}
	shell.Confirm(w, "Decline "+order.ID+"?", loss, "Decline", func() {
		w.Do("Declining "+order.ID, func() error { return w.User().Orders.Decline(order.Project, order.ID) })
	})
}

func (b *boardView) layout(gtx layout.Context) layout.Dimensions {
	w, k := b.w, b.w.Kit()
	listed := boardOrder(w.Project().Orders)
	kit.Pressed(gtx, b)
	if at := max(0, slices.IndexFunc(listed, func(o orders.Order) bool { return o.ID == b.selected.ID })); at != b.list.Selected {
		b.list.Select(at)
	}
	if b.list.Navigate(gtx, b, len(listed)) || b.list.Clicked(gtx) {
		b.detail = kit.Scroll{}
	}
	if b.selected = (orders.Order{}); b.list.Selected < len(listed) {
		b.selected = listed[b.list.Selected]
	}
	kit.TakeActions(gtx, b, b.actions...)
	b.detail.Page(gtx)
	defer clip.Rect{Max: gtx.Constraints.Max}.Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, b)

	body := k.Sidebar(340, k.List(&b.list, len(listed), func(i int) layout.Widget { return b.row(listed[i]) }), k.Scrolled(&b.detail, kit.Pad(22, 18, b.details())))
	if len(listed) == 0 {
		body = k.Empty("No work orders yet", "Ask an agent to split a job into work orders. Each that you admit gets an agent and a worktree of its own, and must pass your checks before you merge it.")
	}
	var hints []layout.Widget
	for _, a := range b.actions {
		hints = append(hints, k.ActionHint(a))
	}
	hints = append(hints, kit.If(len(listed) > 1, k.KeyHint("↑ ↓", "Order")), kit.If(b.detail.Overflows(), k.KeyHint(kit.PageKeys, "Scroll")))
	if len(listed) == 0 && w.Project().Orders.Err() == nil {
		return body(gtx)
	}
	foot := kit.Column(8, k.Problem(w.Project().Orders.Err()), kit.Flow(2, hints...))
	return kit.Stack(0, kit.Grow(body), kit.Fit(k.Strip(k.Surface, k.Border, foot)))(gtx)
}

func (b *boardView) row(o orders.Order) layout.Widget {
	k, look := b.w.Kit(), orderlook.Of(b.w, o)
	title := k.Label(o.Title)
	if o.State.Closed() {
		title = title.Muted()
	}
	return kit.Pad(8, 7, kit.Column(1,
		kit.Row(5, kit.Fit(k.Mark(look.Mark, look.Color)), kit.Grow(title.Layout), kit.Fit(k.Label(o.ID).Small().In(k.Faint).Layout)),
		kit.Inset(layout.Inset{Left: kit.IconSize + 5}, k.Label(look.Summary).Small().Muted().Layout)))
}

func (b *boardView) details() layout.Widget {
	w, k, o := b.w, b.w.Kit(), b.selected
	look := orderlook.Of(w, o)
	facts := []string{"proposed by " + o.Proposer.Name, cmp.Or(o.Branch, "a new branch") + " from " + o.Base}
	if o.Author.Name != "" {
		facts = slices.Insert(facts, 1, fmt.Sprintf("written by %s (%s)", o.Author.Name, o.Kind))
	}
	if o.State == orders.Proposed { // The line above has said so.
		facts = facts[1:]
	}
	if len(o.DependsOn) > 0 {
		facts = append(facts, "after "+strings.Join(o.DependsOn, ", "))
	}
	var verdict layout.Widget
	if v := o.Verdict; v != nil {
		caption, ink := fmt.Sprintf("Verdict on delivery %d", v.Delivery), k.Danger
		if v.Commit != "" {
			caption += fmt.Sprintf(", commit %.10s", v.Commit)
		}
		if v.Passed {
			ink = k.Success
		}
		verdict = k.Labelled(caption, kit.Column(6, k.Label(v.Summary).In(ink).Wrap().Layout, kit.If(v.Output != "", b.longText(&b.output, caption, v.Output, true))))
	}
	checks := o.Checks
	if o.State == orders.Proposed {
		checks = w.User().Orders.Checks(o.Project)
	}
	return kit.Column(16,
		kit.Column(5,
			k.Label(o.Title).Title().Wrap().Layout,
			kit.Row(5, kit.Fit(k.Mark(look.Mark, look.Color)), kit.Fit(k.Label(o.ID+" "+look.Summary).In(look.Color).Layout),
				kit.Grow(k.Label(" since "+o.Since.Local().Format("2 Jan 15:04")).Small().In(k.Faint).Layout)),
			k.Label(strings.Join(facts, " · ")).Small().Muted().Wrap().Layout),
		kit.If(o.Note != "", k.Label(o.Note).In(k.Warning).Wrap().Layout),
		verdict,
		k.Labelled("Objective", b.longText(&b.objective, o.Title, o.Objective, false)),
		kit.SideBySide(k.Labelled("Allowed paths", k.Code(strings.Join(o.Paths, "\n"))), checkList(w, checks)),
	)
}

// longText shows the part of a text that matters most: the end of a check's output, or the start of anything
// else. A click opens all of it.
func (b *boardView) longText(button *kit.Button, title, text string, isOutput bool) layout.Widget {
	const shownLines = 18
	return func(gtx layout.Context) layout.Dimensions {
		k, shown := b.w.Kit(), b.w.Kit().Label(kit.Excerpt(text)).Lines(shownLines).Layout
		if button.Clicked(gtx) {
			shell.OpenReader(b.w, title, text, false)
		}
		if lines := strings.Split(text, "\n"); isOutput && len(lines) > shownLines {
			shown = k.Code("…\n" + strings.Join(lines[len(lines)-shownLines:], "\n"))
		} else if isOutput {
			shown = k.Code(text)
		}
		return k.Tip(button, "Read it in full", "R", button.Area(shown))(gtx)
	}
}
