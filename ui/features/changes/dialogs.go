package changes

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/panels/links"
	"quay/panels/orders"
	"quay/ui/kit"
	"quay/ui/parts/agentmessage"
	"quay/ui/shell"
)

// workDialog is a dialog that does one thing off the frame loop. A push or a merge is of the commit that
// was on screen when it opened, whatever an agent has done since.
type workDialog struct {
	w     shell.Host
	modal kit.Modal
	body  func() layout.Widget
	// work is called on the frame loop when the dialog is confirmed, and what it returns off it.
	work func() func() error
	// draft, if set, is the field in body that outlasts the dialog.
	draft *draft
}

func (t *workDialog) Layout(gtx layout.Context) {
	confirmed := t.w.Form(gtx, t, &t.modal, t.body())
	if t.draft != nil {
		t.draft.save()
	}
	if confirmed {
		t.w.Submit(t, &t.modal, t.work())
	}
}

// finished is the end of a task's work: on success it tells the user, and reads the checkout again.
func (c *View) finished(err error, news string) error {
	c.w.Post(func() {
		if c.refresh(); err == nil {
			c.w.Kit().Toast(news)
		}
	})
	return err
}

// openCommit offers every uncommitted file that was shown, for the user to leave some out.
func (c *View) openCommit() {
	w, k, seen := c.w, c.w.Kit(), c.review.Review
	message, files := c.draft("commit", 5), &checklist{}
	for _, file := range seen.Pending {
		files.rows = append(files.rows, checkRow{path: file.Path, chosen: true})
	}
	unseen := seen.Uncommitted - len(seen.Pending)
	t := &workDialog{w: w, draft: message, modal: kit.Modal{Confirm: "Commit", Width: 560, Focus: message.Tag()}}
	t.body = func() layout.Widget {
		t.modal.Title = "Commit " + kit.Counted(len(files.chosen()), "file")
		return kit.Column(10, k.Field(&message.Field, "What changed, and why"), files.widget(k, 6),
			k.Label("The chosen files go in as you were shown them. Git's hooks run.").Small().Muted().Wrap().Layout,
			kit.If(len(seen.Copied) > 0, k.Label("Left out, as copied in by .worktreeinclude: "+git.SomeOf(seen.Copied)+".").Small().Muted().Wrap().Layout),
			kit.If(unseen > 0, k.Label("Left out, as not shown: "+kit.Counted(unseen, "file")+".").In(k.Warning).Wrap().Layout))
	}
	t.work = func() func() error {
		text, chosen := message.Text(), seen
		chosen.Pending = nil
		for i, row := range files.rows {
			if row.chosen {
				chosen.Pending = append(chosen.Pending, seen.Pending[i])
			}
		}
		return func() error {
			if len(chosen.Pending) == 0 {
				return errors.New("Choose at least one file.")
			}
			err := w.User().Changes.Commit(chosen, text)
			if err == nil {
				message.spend()
			}
			return c.finished(err, "Committed.")
		}
	}
	w.OpenDialog(t)
}

// uncommittedWarning warns of uncommitted work, which no push or merge takes along.
func (c *View) uncommittedWarning(seen api.Review) layout.Widget {
	k := c.w.Kit()
	return kit.If(seen.Uncommitted > 0, k.Label("Left out, as not committed: "+kit.Counted(seen.Uncommitted, "file")+".").In(k.Warning).Wrap().Layout)
}

func (c *View) openPush() {
	w, k, seen := c.w, c.w.Kit(), c.review.Review
	t := &workDialog{w: w, modal: kit.Modal{Title: "Push " + seen.Branch + "?", Confirm: "Push"}}
	t.body = func() layout.Widget {
		return kit.Column(10, k.Label("Its commits go to the branch of that name on its remote, never by force.").Muted().Wrap().Layout, c.uncommittedWarning(seen))
	}
	t.work = func() func() error {
		return func() error {
			remote, err := w.User().Changes.Push(seen)
			return c.finished(err, "Pushed "+seen.Branch+" to "+remote+".")
		}
	}
	w.OpenDialog(t)
}

func (c *View) openPullRequest() {
	w, k, seen := c.w, c.w.Kit(), c.review.Review
	title, draft := &kit.Field{}, &kit.Checkbox{}
	body := c.draft("pull request", 8)
	if o, found := c.order(); found {
		title.SetText(o.Title)
		if body.Len() == 0 {
			body.SetText(o.Objective)
			body.saved = o.Objective // Only what the user changes is kept.
		}
	} else if len(seen.Commits) > 0 {
		title.SetText(seen.Commits[len(seen.Commits)-1])
	}
	t := &workDialog{w: w, draft: body, modal: kit.Modal{Title: "Pull request for " + seen.Branch, Confirm: "Push and open", Width: 620, Focus: title.Tag()}}
	if seen.Base != git.LastCommit {
		t.modal.Title += " into " + seen.Base
	}
	t.body = func() layout.Widget {
		return kit.Column(12, k.Labelled("Title", k.Field(title, "")), k.Labelled(kit.LengthCaption("Description", body.Text(), 8), k.Field(&body.Field, "Optional")),
			k.Checkbox(draft, "Open it as a draft"), c.uncommittedWarning(seen))
	}
	t.work = func() func() error {
		title, text, draft := title.Text(), body.Text(), draft.Checked
		return func() error {
			address, err := w.User().Changes.OpenPullRequest(seen, title, text, draft)
			if err == nil {
				body.spend()
				w.Post(func() {
					news := shell.Notice{Project: seen.Project, Title: "The pull request is open", Headline: address, Mark: kit.MarkCheck, Tint: k.Success}
					w.FollowWith(t, news, func() { openAddress(w, news.Title, address) })
				})
			}
			return err
		}
	}
	w.OpenDialog(t)
}

func (c *View) openMerge() {
	w, k, seen := c.w, c.w.Kit(), c.review.Review
	if !k.Report(seen.CanMerge()) {
		return
	}
	const listed = 8
	commits := strings.Join(seen.Commits[:min(len(seen.Commits), listed)], "\n")
	if len(seen.Commits) > listed {
		commits += "\n…"
	}
	t := &workDialog{w: w, modal: kit.Modal{Title: "Merge " + seen.Branch + " into " + seen.Base + "?", Confirm: "Merge", Width: 560}}
	again := c.redeliver() // By the time of a hand-over the view may show another checkout.
	var verdict layout.Widget
	if o, found := c.order(); found && o.Verdict != nil && o.Verdict.Passed && o.Verdict.Commit == seen.Head {
		verdict = k.Label(o.Verdict.Summary).In(k.Success).Wrap().Layout
	} else if found {
		verdict = k.Label("This commit has not passed the checks of " + o.ID + ".").In(k.Warning).Wrap().Layout
		t.modal.Confirm, t.modal.Tint = "Merge unchecked", k.Warning
	}
	t.body = func() layout.Widget {
		return kit.Column(10, k.Labelled(fmt.Sprintf("%s, up to %.10s", kit.Counted(len(seen.Commits), "commit"), seen.Head), k.Code(commits)), verdict, c.uncommittedWarning(seen))
	}
	t.work = func() func() error {
		return func() error {
			err := w.User().Changes.Merge(seen)
			if obstacle, ok := errors.AsType[*git.Obstacle](err); ok {
				w.Post(func() {
					news := shell.Notice{Project: seen.Project, Title: "Failed: Merge", Headline: obstacle.Error(), Mark: kit.MarkCross, Tint: k.Danger}
					w.FollowWith(t, news, func() { c.openHandOver(seen.Project, obstacle, again) })
				})
				return nil
			}
			return c.finished(err, "Merged "+seen.Branch+" into "+seen.Base+".")
		}
	}
	w.OpenDialog(t)
}

// redeliver ends a message to the author of an order that can be delivered again.
func (c *View) redeliver() string {
	if o, found := c.order(); found && slices.Contains([]orders.State{orders.Working, orders.Checking, orders.Passed}, o.State) {
		return "\n\nThen deliver " + o.ID + " again with machina_submit_deliverable."
	}
	return ""
}

func (c *View) openHandOver(project string, obstacle *git.Obstacle, redeliver string) {
	job, where := obstacle.Job(), obstacle.Dirty
	if where == "" {
		job, where = job+redeliver, obstacle.Checkout
	}
	agentmessage.Open(c.w, agentmessage.Offer{
		Modal: kit.Modal{Title: "Hand it to an agent?", Confirm: "Send", Cancel: "Not now"},
		Why:   obstacle.Error(), Text: job, Project: project, Checkout: where, Panel: c.agent, Sent: c.refresh,
	})
}

func (c *View) openSend() {
	c.diff.KeepDraft()
	checkout, unsent := c.review.Checkout, diff.Unsent(c.diff.Comments())
	agentmessage.Open(c.w, agentmessage.Offer{
		Modal: kit.Modal{Title: "Send " + kit.Counted(len(unsent), "comment"), Confirm: "Send"},
		Text:  diff.Review(checkout, unsent) + c.redeliver(), Project: c.review.Project, Checkout: checkout, Panel: c.agent,
		Sent: func() {
			c.diff.SetComments(diff.MarkSent(c.diff.Comments(), unsent))
			c.keepComments(checkout, c.diff.Comments())
		},
	})
}

// addressDialog shows an address that some work ended with.
type addressDialog struct {
	w       shell.Host
	modal   kit.Modal
	address string
	copy    kit.Button
}

func openAddress(w shell.Host, title, address string) {
	d := &addressDialog{w: w, address: address}
	d.modal = kit.Modal{Title: title, Cancel: "Close", Width: 620, Footer: w.Kit().Button(&d.copy, "Copy")}
	if links.CanOpen(address) {
		d.modal.Confirm = "Open in your browser"
	}
	w.OpenDialog(d)
}

func (d *addressDialog) Layout(gtx layout.Context) {
	w := d.w
	if d.copy.Clicked(gtx) {
		kit.CopyText(gtx, d.address)
		w.Kit().Toast("Copied.")
	}
	if w.Form(gtx, d, &d.modal, w.Kit().Code(d.address)) {
		if w.CloseDialog(d); d.modal.Confirm != "" {
			w.OpenURL(d.address)
		}
	}
}
