package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/panels"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/panels/orders"
	"quay/ui/kit"
)

// task is a dialog that does one thing off the frame loop. A push or a merge is of the commit that
// was on screen when it opened, whatever an agent has done since.
type task struct {
	w     *Window
	modal kit.Modal
	body  func() layout.Widget
	// work is called on the frame loop when the dialog is confirmed, and what it returns off it.
	work func() func() error
}

func (t *task) layout(gtx layout.Context) {
	if t.w.form(gtx, t, &t.modal, t.body()) {
		t.w.submit(t, &t.modal, t.work())
	}
}

// did is the end of a task's work: on success it tells the user, and reads the checkout again.
func (c *changesView) did(err error, news string) error {
	c.w.post(func() {
		if c.refresh(); err == nil {
			c.w.kit.Toast(news)
		}
	})
	return err
}

type draftKey struct{ checkout, branch, field string }

// draft is a field of the reviewed branch as the user left it, or else a new one. spent forgets it, from any goroutine.
func (c *changesView) draft(field string, rows int) (_ *kit.Field, spent func()) {
	key := draftKey{c.review.Checkout, c.review.Branch, field}
	if c.unsent[key] == nil {
		c.unsent[key] = &kit.Field{Rows: rows}
	}
	return c.unsent[key], func() { c.w.post(func() { delete(c.unsent, key) }) }
}

func (c *changesView) openCommit() {
	w, k, seen := c.w, c.w.kit, c.review
	message, spent := c.draft("commit", 5)
	unseen := seen.Uncommitted - len(seen.Pending)
	t := &task{w: w, modal: kit.Modal{Title: "Commit " + counted(len(seen.Pending), "file"), Confirm: "Commit", Width: 560, Focus: message.Tag()}}
	t.body = func() layout.Widget {
		return kit.Column(10, k.Field(message, "What changed, and why"),
			k.Label("The uncommitted files go in as you were shown them, new ones too. Git's hooks run.").Small().Muted().Wrap().Layout,
			kit.If(len(seen.Copied) > 0, k.Label("Left out, as copied in by .worktreeinclude: "+git.SomeOf(seen.Copied)+".").Small().Muted().Wrap().Layout),
			kit.If(unseen > 0, k.Label("Left out, as not shown: "+counted(unseen, "file")+".").In(k.Warning).Wrap().Layout))
	}
	t.work = func() func() error {
		text := message.Text()
		return func() error {
			err := w.workspace.Commit(seen, text)
			if err == nil {
				spent()
			}
			return c.did(err, "Committed.")
		}
	}
	w.openDialog(t)
}

// leftBehind warns of uncommitted work, which no push or merge takes along.
func (c *changesView) leftBehind(seen panels.Review) layout.Widget {
	k := c.w.kit
	return kit.If(seen.Uncommitted > 0, k.Label("Left out, as not committed: "+counted(seen.Uncommitted, "file")+".").In(k.Warning).Wrap().Layout)
}

func (c *changesView) openPush() {
	w, k, seen := c.w, c.w.kit, c.review
	t := &task{w: w, modal: kit.Modal{Title: "Push " + seen.Branch + "?", Confirm: "Push"}}
	t.body = func() layout.Widget {
		return kit.Column(10, k.Label("Its commits go to the branch of that name on its remote, never by force.").Muted().Wrap().Layout, c.leftBehind(seen))
	}
	t.work = func() func() error {
		return func() error {
			remote, err := w.workspace.Push(seen)
			return c.did(err, "Pushed "+seen.Branch+" to "+remote+".")
		}
	}
	w.openDialog(t)
}

func (c *changesView) openPullRequest() {
	w, k, seen := c.w, c.w.kit, c.review
	title, draft := &kit.Field{}, &kit.Checkbox{}
	body, spent := c.draft("pull request", 8)
	if o, found := c.order(); found {
		title.SetText(o.Title)
		if body.Len() == 0 {
			body.SetText(o.Objective)
		}
	} else if len(seen.Commits) > 0 {
		title.SetText(seen.Commits[len(seen.Commits)-1])
	}
	t := &task{w: w, modal: kit.Modal{Title: "Pull request for " + seen.Branch, Confirm: "Push and open", Width: 620, Focus: title.Tag()}}
	if seen.Base != git.LastCommit {
		t.modal.Title += " into " + seen.Base
	}
	t.body = func() layout.Widget {
		return kit.Column(12, k.Labelled("Title", k.Field(title, "")), k.Labelled(lengthCaption("Description", body.Text(), 8), k.Field(body, "Optional")),
			k.Checkbox(draft, "Open it as a draft"), c.leftBehind(seen))
	}
	t.work = func() func() error {
		title, body, draft := title.Text(), body.Text(), draft.Checked
		return func() error {
			address, err := w.workspace.OpenPullRequest(seen, title, body, draft)
			if err == nil {
				spent()
				w.post(func() {
					news := asking{project: seen.Project, title: "The pull request is open", headline: address, mark: kit.MarkCheck, tint: k.Success}
					w.followWith(t, news, func() { w.openAddress(news.title, address) })
				})
			}
			return err
		}
	}
	w.openDialog(t)
}

func (c *changesView) openMerge() {
	w, k, seen := c.w, c.w.kit, c.review
	if !k.Report(seen.CanMerge()) {
		return
	}
	const listed = 8
	commits := strings.Join(seen.Commits[:min(len(seen.Commits), listed)], "\n")
	if len(seen.Commits) > listed {
		commits += "\n…"
	}
	t := &task{w: w, modal: kit.Modal{Title: "Merge " + seen.Branch + " into " + seen.Base + "?", Confirm: "Merge", Width: 560}}
	again := c.redeliver() // By the time of a hand-over the view may show another checkout.
	var verdict layout.Widget
	if o, found := c.order(); found && o.Verdict != nil && o.Verdict.Passed && o.Verdict.Commit == seen.Head {
		verdict = k.Label(o.Verdict.Summary).In(k.Success).Wrap().Layout
	} else if found {
		verdict = k.Label("This commit has not passed the checks of " + o.ID + ".").In(k.Warning).Wrap().Layout
		t.modal.Confirm, t.modal.Tint = "Merge unchecked", k.Warning
	}
	t.body = func() layout.Widget {
		return kit.Column(10, k.Labelled(fmt.Sprintf("%s, up to %.10s", counted(len(seen.Commits), "commit"), seen.Head), k.Code(commits)), verdict, c.leftBehind(seen))
	}
	t.work = func() func() error {
		return func() error {
			err := w.workspace.Merge(seen)
			if obstacle, ok := errors.AsType[*git.Obstacle](err); ok {
				w.post(func() {
					news := asking{project: seen.Project, title: "Failed: Merge", headline: obstacle.Error(), mark: kit.MarkCross, tint: k.Danger}
					w.followWith(t, news, func() { c.openHandOver(seen.Project, obstacle, again) })
				})
				return nil
			}
			return c.did(err, "Merged "+seen.Branch+" into "+seen.Base+".")
		}
	}
	w.openDialog(t)
}

// redeliver ends a message to the author of an order that can be delivered again.
func (c *changesView) redeliver() string {
	if o, found := c.order(); found && slices.Contains([]orders.State{orders.Working, orders.Checking, orders.Passed}, o.State) {
		return "\n\nThen deliver " + o.ID + " again with machina_submit_deliverable."
	}
	return ""
}

func (c *changesView) openHandOver(project string, obstacle *git.Obstacle, redeliver string) {
	job, where := obstacle.Job(), obstacle.Dirty
	if where == "" {
		job, where = job+redeliver, obstacle.Checkout
	}
	c.openMessage(kit.Modal{Title: "Hand it to an agent?", Confirm: "Send", Cancel: "Not now"}, obstacle.Error(), job, project, where, func() {})
}

func (c *changesView) openSend() {
	shown, checkout := c.diff, c.review.Checkout
	shown.KeepDraft()
	text := diff.Review(checkout, shown.Comments()) + c.redeliver()
	c.openMessage(kit.Modal{Title: "Send " + counted(len(shown.Comments()), "comment"), Confirm: "Send"}, "", text, c.review.Project, checkout, func() {
		if c.review.Checkout == checkout { // The view may have left the checkout and come back.
			c.diff.SetComments(nil)
		}
		c.keepComments(checkout, nil)
	})
}

// openMessage offers an editable message for one of the project's agents: at first, one that works in checkout.
func (c *changesView) openMessage(modal kit.Modal, why, text, projectID, checkout string, sent func()) {
	w, k, project := c.w, c.w.kit, c.w.projectByID(projectID)
	live := slices.DeleteFunc(slices.Clone(project.Panels), func(p *panels.Panel) bool { return !isLiveAgent(p) })
	to, message := &kit.Choice{}, &kit.Field{Rows: 12}
	message.SetText(text)
	order, _ := project.Orders.At(checkout)
	best := 0
	for i, p := range live {
		claim := 0
		if slices.Contains(panelsIn(project, checkout), p) {
			switch p.ID {
			case order.Author.Panel:
				claim = 3
			case project.Focused:
				claim = 2
			default:
				claim = 1
			}
		}
		if to.Options = append(to.Options, kit.Option{Text: p.Name, Dim: claim == 0}); claim > best {
			to.Index, best = i, claim
		}
	}
	t := &task{w: w, modal: modal}
	if t.modal.Width, t.modal.Focus = 680, message.Tag(); len(live) == 0 {
		t.modal.Confirm, t.modal.Err = "", errors.New("No agent is running in this project. Start one, then come back.")
	}
	t.body = func() layout.Widget {
		return kit.Column(12, kit.If(why != "", k.Label(why).In(k.Warning).Wrap().Layout),
			kit.If(len(live) > 0, k.Labelled("To", k.Choice(to))),
			kit.If(len(live) > 0 && to.Options[to.Index].Dim, k.Label("That agent works in another checkout.").Small().In(k.Warning).Layout),
			k.Labelled(lengthCaption("Message", message.Text(), 12), k.Field(message, "")))
	}
	t.work = func() func() error {
		if len(live) == 0 {
			problem := t.modal.Err
			return func() error { return problem }
		}
		target, text := live[to.Index], message.Text()
		return func() error {
			_, err := w.workspace.Send(context.Background(), panels.ByUser, target.ID, text, false)
			if err == nil {
				w.post(sent)
			}
			return c.did(err, "Sent to "+target.Name+".")
		}
	}
	w.openDialog(t)
}
