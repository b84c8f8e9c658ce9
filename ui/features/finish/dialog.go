package finish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gioui.org/io/event"
	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/git"
	"quay/ui/kit"
	"quay/ui/shell"
)

// dialog is Finish. After a step has failed it shows the task as it then is, so confirming again carries on from there.
type dialog struct {
	*Commands
	modal kit.Modal
	plan  api.FinishPlan

	message                        kit.Field
	landing                        kit.Choice
	check, draft, remove, tearDown kit.Checkbox
	handOver, stopButton           kit.Button

	// stop is set while it runs.
	stop   context.CancelFunc
	report api.FinishReport
}

// Open shows the Finish dialog for a checkout. One that is running comes back as it was hidden.
func (c *Commands) Open(project, dir string) {
	w := c.w
	if old := c.dialogs[dir]; old != nil && old.stop != nil {
		w.OpenDialog(old)
		return
	}
	shell.FetchThen(w, "Looking at the task", func() (api.FinishPlan, error) { return w.User().Finisher.PlanFinish(project, dir) }, func(plan api.FinishPlan) {
		d := &dialog{Commands: c, modal: kit.Modal{Title: "Finish " + cmp.Or(plan.Branch, filepath.Base(dir)), Width: 640}}
		d.message.Rows, d.check.Checked, d.tearDown.Checked = 6, true, true
		d.show(plan, plan.Landing)
		d.suggestRemoval()
		if old := c.dialogs[dir]; old != nil && old.plan.Branch == plan.Branch && old.isEdited() {
			d.message.SetText(old.message.Text())
		}
		if d.modal.Focus = &d.landing; d.usesMessage() {
			d.modal.Focus = d.message.Tag()
		}
		c.dialogs[dir] = d
		w.OpenDialog(d)
	})
}

func (d *dialog) isEdited() bool { return d.message.Text() != d.plan.Message }

// show takes a new plan. A tick that gave up some files does not cover others.
func (d *dialog) show(plan api.FinishPlan, landing api.Landing) {
	if len(plan.Landings) == 0 { // A host can say anything.
		plan.Landings = []api.Landing{api.LandNowhere}
	}
	if d.message.Len() == 0 {
		d.message.SetText(plan.Message)
	} else if !d.isEdited() {
		plan.Message = d.plan.Message
	}
	if !slices.Equal(plan.Removal.Local, d.plan.Removal.Local) {
		d.remove.Checked = false
	}
	titles := map[api.Landing]string{
		api.LandMerge: "Merge into " + plan.Into, api.LandSquash: "Squash into " + plan.Into,
		api.LandPullRequest: "Pull request", api.LandNowhere: "Keep on " + cmp.Or(plan.Branch, "no branch"),
	}
	d.plan, d.landing.Options, d.landing.Index = plan, nil, max(0, slices.Index(plan.Landings, landing))
	for _, option := range plan.Landings {
		d.landing.Options = append(d.landing.Options, kit.Option{Text: titles[option]})
	}
}

func (d *dialog) chosen() api.Landing { return d.plan.Landings[d.landing.Index] }

func (d *dialog) merges() bool { return d.chosen() == api.LandMerge || d.chosen() == api.LandSquash }

// suggestRemoval keeps a task whose pull request may yet need its agent, and one that would lose files.
func (d *dialog) suggestRemoval() { d.remove.Checked = d.merges() && len(d.plan.Removal.Local) == 0 }

func (d *dialog) usesMessage() bool {
	return len(d.plan.Pending) > 0 || d.chosen() == api.LandSquash || d.chosen() == api.LandPullRequest
}

func (d *dialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.Kit()
	tree := worktreeAt(w, d.plan.Project, d.plan.Checkout)
	if d.stop != nil {
		if d.stopButton.Clicked(gtx) {
			d.stop()
		}
		d.modal.Confirm, d.modal.Cancel, d.modal.Footer = "", "Hide", k.Button(d.stopButton.Tabbed(), "Stop")
		w.Form(gtx, d, &d.modal, kit.Column(12, k.Label(d.summary()).Muted().Wrap().Layout, k.Waiting(cmp.Or(tree.Finishing, "Finishing"))))
		return
	}
	if d.landing.Changed(gtx) {
		d.suggestRemoval()
	}
	d.remove.Changed(gtx)
	d.modal.Confirm, d.modal.Cancel, d.modal.Footer = "Finish", "", nil
	if d.report.Job != "" {
		d.modal.Footer = k.Button(d.handOver.Tabbed(), "Hand it to the agent")
		if d.handOver.Clicked(gtx) {
			d.giveJob()
		}
	}
	if w.Form(gtx, d, &d.modal, d.form(tree)) {
		d.start()
	}
}

func (d *dialog) summary() string {
	p := &d.plan
	text := fmt.Sprintf("%s, +%d −%d", kit.Counted(p.FileCount, "file"), p.Added, p.Removed)
	if len(p.Commits) > 0 {
		text += " · " + kit.Counted(len(p.Commits), "commit")
	}
	if p.Uncommitted > 0 {
		text += fmt.Sprintf(" · %d to commit", p.Uncommitted)
	}
	return text
}

func (d *dialog) form(tree *api.Worktree) layout.Widget {
	k, p := d.w.Kit(), &d.plan
	note := func(text string) layout.Widget {
		return kit.If(text != "", k.Label(text).Small().Muted().Wrap().Layout)
	}
	stands := k.Label(standing(tree)).Muted()
	if len(tree.Conflicts)+len(tree.Unresolved) > 0 {
		stands = stands.In(k.Warning)
	}
	var pending []string
	for _, file := range p.Pending {
		pending = append(pending, file.Path)
	}
	return kit.Column(14,
		kit.Column(4, k.Label(d.summary()).Layout, kit.If(tree.Base != "", stands.Wrap().Layout), note(overlaps(tree))),
		kit.If(p.UnsentComments > 0, k.Label("You have not sent "+kit.Counted(p.UnsentComments, "comment")+" on this work.").In(k.Warning).Wrap().Layout),
		kit.If(len(d.report.Done) > 0, k.Label(strings.Join(d.report.Done, " ")).In(k.Success).Wrap().Layout),
		kit.If(d.report.Output != "", k.Code(lastLines(d.report.Output, 10))),
		kit.If(d.usesMessage(), kit.Column(4,
			k.Labelled(kit.LengthCaption("Message", d.message.Text(), d.message.Rows), k.Field(&d.message, "What changed, and why")),
			kit.If(len(pending) > 0, note("Commits "+git.SomeOf(pending)+".")),
			kit.If(len(p.Copied) > 0, note("Left out, as copied in by .worktreeinclude: "+git.SomeOf(p.Copied)+".")),
		)),
		kit.If(len(p.Checks) > 0, kit.Column(4, k.Checkbox(&d.check, "Run the project's checks"), indented(note(kit.Excerpt(strings.Join(p.Checks, " · ")))))),
		kit.If(len(p.Checks) == 0, note("This project has no checks. Workspace Settings can add some.")),
		k.Labelled("Then", k.Choice(&d.landing)),
		kit.If(d.chosen() == api.LandPullRequest && tree.PullRequest.State != api.PullRequestOpen, k.Checkbox(&d.draft, "Open it as a draft")),
		kit.If(d.chosen() == api.LandPullRequest && tree.PullRequest.State == api.PullRequestOpen, note(fmt.Sprintf("The commits are pushed to pull request %d.", tree.PullRequest.Number))),
		kit.If(p.Removal.Dir != "", d.removal()),
	)
}

func (d *dialog) removal() layout.Widget {
	k, r := d.w.Kit(), &d.plan.Removal
	text := "Remove the worktree"
	if len(r.Panels) == 1 {
		text = "Close the panel and remove the worktree"
	} else if len(r.Panels) > 1 {
		text = "Close its " + kit.Counted(len(r.Panels), "panel") + " and remove the worktree"
	}
	return kit.Column(4, k.Checkbox(&d.remove, text),
		kit.If(len(r.Local) > 0, indented(k.Label("That deletes for good what is found nowhere else: "+git.SomeOf(r.Local)+".").Small().In(k.Warning).Wrap().Layout)),
		kit.If(r.Teardown != "" && d.remove.Checked, indented(k.Checkbox(&d.tearDown, "Run the tear-down command first"))),
	)
}

func indented(w layout.Widget) layout.Widget {
	return kit.If(w != nil, kit.Inset(layout.Inset{Left: 26}, w))
}

func lastLines(text string, count int) string {
	lines := strings.Split(text, "\n")
	return strings.Join(lines[max(0, len(lines)-count):], "\n")
}

func (d *dialog) start() {
	w, seen := d.w, d.plan
	choices := api.FinishChoices{Message: d.message.Text(), Check: d.check.Checked, Landing: d.chosen(), Draft: d.draft.Checked, Remove: d.remove.Checked}
	if !d.tearDown.Checked {
		seen.Removal.Teardown = ""
	}
	ctx, stop := context.WithCancel(context.Background())
	d.stop, d.modal.Err = stop, nil
	d.refocus(nil)
	var report api.FinishReport
	var next api.FinishPlan
	w.DoThen(func() (err error) {
		if report, err = w.User().Finisher.Finish(ctx, seen, choices); err != nil {
			report.Problem = err.Error()
		}
		if report.Problem != "" {
			next, err = w.User().Finisher.PlanFinish(seen.Project, seen.Checkout)
		}
		return err
	}, func(unplanned error) {
		stop()
		d.stop, d.report = nil, report
		if report.Problem == "" {
			delete(d.dialogs, seen.Checkout)
			w.CloseDialog(d)
			w.Kit().Toast(cmp.Or(strings.Join(report.Done, " "), "There was nothing to do."))
			return
		}
		if unplanned == nil {
			d.show(next, choices.Landing)
		}
		d.modal.Err = errors.New(report.Problem)
		if d.refocus(&d.landing); report.Job != "" {
			d.refocus(&d.handOver)
		}
		news := shell.Notice{Project: seen.Project, Title: "Failed: " + d.modal.Title, Headline: kit.Sentence(d.modal.Err), Mark: kit.MarkCross, Tint: w.Kit().Danger}
		w.FollowWith(d, news, func() { w.OpenDialog(d) })
	})
}

// refocus gives the keyboard to a control of the body that has just replaced the last, or else to the dialog itself.
func (d *dialog) refocus(tag event.Tag) {
	d.modal = kit.Modal{Title: d.modal.Title, Width: d.modal.Width, Err: d.modal.Err, Focus: tag}
}

func (d *dialog) giveJob() {
	w, project, dir, job := d.w, d.plan.Project, d.plan.Checkout, d.report.Job
	w.Submit(d, &d.modal, func() error {
		news, err := w.User().Finisher.HandOver(project, dir, job)
		if err == nil {
			w.Post(func() { w.Kit().Toast(news) })
		}
		return err
	})
}
