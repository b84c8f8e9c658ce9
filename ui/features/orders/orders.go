// Package orders shows work orders, and admits them.
package orders

import (
	"cmp"
	"slices"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/orders"
	"quay/ui/kit"
	"quay/ui/shell"
)

// workOrders shows work orders outside their board: in the rail, and in a banner when one waits for the user.
// The banner never takes the keyboard. Only the user's key or click opens the admission dialog.
type workOrders struct {
	w shell.Host
	// openChanges shows the changes of a checkout.
	openChanges func(dir string)
	board       *boardView
	review      kit.Button
	// drafts keep the user's edits to admissions that were put off, by project and id.
	drafts map[[2]string]*admissionDialog
}

// Feature also returns what opens the dialog that admits an order.
func Feature(w shell.Host, openChanges func(dir string)) (feature shell.Feature, admit func(orders.Order)) {
	o := &workOrders{w: w, openChanges: openChanges, drafts: map[[2]string]*admissionDialog{}}
	o.board = newBoardView(o)
	waiting := func() bool { _, count := o.waiting(); return count > 0 }
	return shell.Feature{View: o.board.view, Banner: o.banner, Describe: o.describe, Commands: []shell.Command{
		{ID: "orders", Title: "Work orders", Key: "Ctrl+Shift+H", When: w.HasProject, Run: shell.Act(func() { shell.ToggleView(w, o.board.view) })},
		{ID: "review_order", Title: "Review the waiting work order…", Key: "Ctrl+Alt+Shift+K", When: waiting, Run: shell.Act(o.reviewFirst)},
	}}, o.openAdmission
}

// waiting returns an order that needs the user, the shown project's first, and how many do in all.
func (o *workOrders) waiting() (first orders.Order, count int) {
	for _, project := range o.w.Snapshot().Projects {
		needy := project.Orders.In(orders.Proposed, orders.Failed)
		if len(needy) > 0 && (count == 0 || project.ID == o.w.Project().ID) {
			first = needy[0]
		}
		count += len(needy)
	}
	return first, count
}

func (o *workOrders) reviewFirst() {
	first, _ := o.waiting()
	o.w.User().View.ShowProject(first.Project)
	if o.w.Reread(); first.State == orders.Proposed {
		o.openAdmission(first)
	} else {
		o.board.open(first.ID)
	}
}

func (o *workOrders) banner(gtx layout.Context) layout.Dimensions {
	w, k := o.w, o.w.Kit()
	first, count := o.waiting()
	if count == 0 || w.View() == o.board.view && first.Project == w.Project().ID {
		return layout.Dimensions{}
	}
	title, tint, mark := first.Proposer.Name+" proposes "+first.ID, k.Accent, kit.MarkDot
	if first.State == orders.Failed {
		title, tint, mark = first.ID+" has stopped and needs you", k.Warning, kit.MarkTriangle
	}
	return shell.NoticeBanner(w, shell.Notice{Project: first.Project, Title: title, Headline: first.Title, Count: count, Mark: mark, Tint: tint, Command: "review_order"}, shell.TextButton(w, &o.review, "Review", "review_order", tint))(gtx)
}

// describe shows an author by its order, rather than by the last verdict that it was sent.
func (o *workOrders) describe(p *api.Panel, look *shell.PanelLook) {
	if order, found := o.w.ProjectByID(p.Project).Orders.At(p.Worktree); found && order.Author.Panel == p.ID && look.Subject == cmp.Or(shell.OwnWords(p.OwnTask()), p.Title) {
		look.Subject = order.Title
	}
}

// boardOrder lists the orders that wait for the user, then those under way, then the closed ones, latest first.
func boardOrder(board orders.Board) []orders.Order {
	closed := board.In(orders.Merged, orders.Declined)
	slices.Reverse(closed)
	return slices.Concat(board.In(orders.Proposed, orders.Failed, orders.Passed), board.In(orders.Working, orders.Checking), board.In(orders.Queued), closed)
}
