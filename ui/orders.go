package ui

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/panels"
	"quay/panels/orders"
	"quay/ui/kit"
)

// workOrders shows work orders outside their board: in the rail, and in a banner when one waits for the user.
// The banner never takes the keyboard. Only the user's key or click opens the admission dialog.
type workOrders struct {
	w       *Window
	changes *changesView
	board   *boardView
	review  kit.Button
	rows    buttons
	// drafts keep the user's edits to admissions that were put off, by project and id.
	drafts map[[2]string]*admissionDialog
}

func orderFeature(w *Window, changes *changesView) feature {
	o := &workOrders{w: w, changes: changes, drafts: map[[2]string]*admissionDialog{}}
	o.board = newBoardView(o)
	waiting := func() bool { _, count := o.waiting(); return count > 0 }
	return feature{view: o.board.view, banner: o.banner, section: o.section, describe: o.describe, commands: []command{
		{id: "orders", title: "Work orders", key: "Ctrl+Shift+H", when: w.hasProject, run: act(func() { w.toggleView(o.board.view) })},
		{id: "review_order", title: "Review the waiting work order…", key: "Ctrl+Alt+Shift+K", when: waiting, run: act(o.reviewFirst)},
	}}
}

// waiting returns an order that needs the user, the shown project's first, and how many do in all.
func (o *workOrders) waiting() (first orders.Order, count int) {
	for _, project := range o.w.snapshot.Projects {
		needy := project.Orders.In(orders.Proposed, orders.Failed)
		if len(needy) > 0 && (count == 0 || project == o.w.project) {
			first = needy[0]
		}
		count += len(needy)
	}
	return first, count
}

func (o *workOrders) reviewFirst() {
	first, _ := o.waiting()
	o.w.workspace.SwitchProject(first.Project)
	if o.w.readWorkspace(); first.State == orders.Proposed {
		o.openAdmission(first)
	} else {
		o.board.open(first.ID)
	}
}

func (o *workOrders) banner(gtx layout.Context) layout.Dimensions {
	w, k := o.w, o.w.kit
	first, count := o.waiting()
	if count == 0 || w.view == o.board.view && first.Project == w.project.ID {
		return layout.Dimensions{}
	}
	title, tint, mark := first.Proposer.Name+" proposes "+first.ID, k.Accent, kit.MarkDot
	if first.State == orders.Failed {
		title, tint, mark = first.ID+" has stopped and needs you", k.Warning, kit.MarkTriangle
	}
	return w.askingBanner(asking{first.Project, title, first.Title, count, mark, tint, "review_order"}, w.textButton(&o.review, "Review", "review_order", tint))(gtx)
}

func (o *workOrders) section(gtx layout.Context) layout.Dimensions {
	const listed = 6
	w, k := o.w, o.w.kit
	defer o.rows.sweep()
	open := slices.DeleteFunc(boardOrder(w.project.Orders), func(order orders.Order) bool { return order.State.Closed() })
	if len(open) == 0 {
		return layout.Dimensions{}
	}
	rows := []layout.Widget{w.railHeading("ORDERS", nil)}
	for _, order := range open[:min(len(open), listed)] {
		b, look := o.rows.get(order.ID), w.orderLook(order)
		if b.Clicked(gtx) {
			o.board.open(order.ID)
		}
		rows = append(rows, w.railItem(b, false, k.Mark(look.mark, look.color), order.Title, order.ID, k.Label(look.summary).Small().Muted().Layout))
	}
	return kit.Column(2, rows...)(gtx)
}

// describe shows an author by its order, rather than by the last verdict that it was sent.
func (o *workOrders) describe(p *panels.Panel, look *panelLook) {
	if order, found := o.w.project.Orders.At(p.Worktree); found && order.Author.Panel == p.ID && look.subject == p.Task {
		look.subject = order.Title
	}
}

// orderLook is an order's state in a mark and words that follow its id.
type orderLook struct {
	mark    kit.Mark
	color   color.NRGBA
	summary string
}

// author returns the running agent of an order, or nil.
func (w *Window) author(o orders.Order) *panels.Panel {
	if p := w.snapshot.Panel(o.Author.Panel); p != nil && isLiveAgent(p) {
		return p
	}
	return nil
}

func (w *Window) orderLook(o orders.Order) orderLook {
	k := w.kit
	switch awaited := w.project.Orders.Awaited(o); {
	case o.State == orders.Proposed:
		return orderLook{kit.MarkDot, k.Accent, "proposed by " + o.Proposer.Name}
	case o.State == orders.Queued && len(awaited) > 0:
		return orderLook{kit.MarkRing, k.Muted, "queued until " + strings.Join(awaited, ", ") + " is merged"}
	case o.State == orders.Queued:
		return orderLook{kit.MarkDots, k.Muted, "starting"}
	case o.State == orders.Working && w.author(o) == nil:
		return orderLook{kit.MarkTriangle, k.Warning, "has no agent running"}
	case o.State == orders.Working && w.author(o).Finished && len(w.author(o).Queue) == 0 && o.Author.Unsent == "":
		return orderLook{kit.MarkRing, k.Muted, "is open, and its agent is idle"}
	case o.State == orders.Working && o.Failures > 0:
		return orderLook{kit.MarkHalf, k.Accent, fmt.Sprintf("working on correction %d of %d", o.Failures, o.MaxCorrections)}
	case o.State == orders.Working:
		return orderLook{kit.MarkHalf, k.Accent, "working"}
	case o.State == orders.Checking:
		return orderLook{kit.MarkDots, k.Accent, fmt.Sprint("checking delivery ", o.Deliveries)}
	case o.State == orders.Passed:
		return orderLook{kit.MarkCheck, k.Success, "passed, and yours to merge"}
	case o.State == orders.Failed:
		return orderLook{kit.MarkCross, k.Danger, "failed, and needs you"}
	case o.State == orders.Merged:
		return orderLook{kit.MarkCheck, k.Muted, "merged into " + o.Base}
	}
	return orderLook{kit.MarkDash, k.Muted, "declined"}
}

// boardOrder lists the orders that wait for the user, then those under way, then the closed ones, latest first.
func boardOrder(board orders.Board) []orders.Order {
	closed := board.In(orders.Merged, orders.Declined)
	slices.Reverse(closed)
	return slices.Concat(board.In(orders.Proposed, orders.Failed, orders.Passed), board.In(orders.Working, orders.Checking), board.In(orders.Queued), closed)
}
