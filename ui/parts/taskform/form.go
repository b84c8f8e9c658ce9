// Package taskform is the form from which an agent is started on a text: a new task, a Next item, a proposal or a fork.
package taskform

import (
	"cmp"
	"errors"
	"image"
	"slices"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/agents"
	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

// Form is a dialog. Closing it loses nothing: Open shows it again as it was left.
type Form struct {
	w shell.Host
	// Title heads the form.
	Title string
	// Extra are further buttons, left of Start.
	Extra []*kit.Action
	// Each of these may be nil. Edited is called after the text has changed, and Sent as the form closes
	// to start its task. Started or Failed follows that.
	Edited, Sent, Started, Failed func()

	modal   kit.Modal
	scroll  kit.Scroll
	project string
	// task has the choices that are made with the chips. The controls have the rest.
	task         api.Task
	known        api.TaskForm
	loaded, sent bool
	err          error

	box     box
	chips   chips
	options options
	menu    *menu
	// chosen is what the next layout does for a choice from a menu.
	chosen func(layout.Context)
	plan   shell.Fetched[planKey, api.TaskPlan]
	// planIsFresh is set if the plan is that of the form as it stands.
	planIsFresh bool
	// opened counts the readings of the repository, after each of which the plan may differ.
	opened       int
	start, close kit.Button
}

// New is filled in from task. If that has no Kind, the agent and the placement are the project's last.
func New(w shell.Host, title, project string, task api.Task) *Form {
	f := &Form{w: w, Title: title, project: project, task: task}
	f.box.init(f)
	f.chips.init(f)
	f.options.flags.Mono = true
	f.SetText(task.Spec.Prompt)
	return f
}

// isNew reports whether the task comes from no Next item, proposal or other agent.
func (f *Form) isNew() bool {
	return f.task.NextItem == "" && f.task.Proposal == 0 && f.task.ForkID == ""
}

// Text is the task as it is written now.
func (f *Form) Text() string { return f.box.field.Text() }

// SetText replaces it, and leaves the caret at its end unless it is too long to be all in view.
func (f *Form) SetText(text string) {
	field := &f.box.field
	if field.SetText(text); kit.LengthCaption("", text, boxRows) == "" {
		field.SetCaret(field.Len(), field.Len())
	}
	f.box.dismissed = f.box.mentionAtCaret() // Nobody is typing it.
}

// Open shows the form, once the project has been read. Keys that are typed meanwhile wait for it.
// first, if set, is given the project's stored draft the first time.
func (f *Form) Open(first func(draft string)) {
	f.read(f.project, func() {
		if !f.loaded && first != nil {
			first(f.known.Draft)
		}
		f.loaded, f.menu = true, nil
		f.modal = kit.Modal{Width: 720, Focus: f.box.field.Tag()}
		f.w.OpenDialog(f)
	})
}

// read makes project the form's.
func (f *Form) read(project string, then func()) {
	var known api.TaskForm
	var problem error
	f.w.DoThenOpen("Reading the project", func() error {
		known, problem = f.w.User().Tasks.Form(project)
		return nil
	}, func() {
		if spec := &f.task.Spec; spec.Kind == "" || project != f.project {
			f.choose(known.Kind)
			f.place(known.Worktree, known.Base, 0)
		}
		f.project, f.known, f.err = project, known, cmp.Or(problem, f.err)
		f.opened++
		then()
	})
}

// choose gives the task to one agent. What was chosen for another CLI does not follow, least of all Skip Permissions.
func (f *Form) choose(kind agents.Kind) {
	if f.task.Rivals = nil; kind != f.task.Spec.Kind {
		f.task.Spec.Kind, f.options.skip.Checked, f.options.model.Index = kind, false, 0
		f.options.flags.SetText("")
	}
}

func (f *Form) cli(kind agents.Kind) agents.CLI {
	cli, err := f.w.User().CLIs.Catalog().Lookup(kind)
	if err != nil { // It has left the settings, which starting it will say.
		return agents.CLI{Kind: kind, Title: string(kind)}
	}
	return cli
}

// Task is what Start would start.
func (f *Form) Task() api.Task {
	task := f.task
	task.Spec.Prompt, task.Rivals = f.Text(), slices.Clone(task.Rivals)
	f.options.apply(&task.Spec, f.cli(task.Spec.Kind))
	return task
}

func call(hook func()) {
	if hook != nil {
		hook()
	}
}

var errEmpty = errors.New("The task is empty. Say what the agent should do.")

// Submit does something other than Start with the task, off the frame loop. If that succeeds,
// the form closes and done is called. Otherwise it stays, with the error.
func (f *Form) Submit(doing string, work func(project string, task api.Task) error, done func()) {
	project, task := f.project, f.Task()
	if strings.TrimSpace(task.Spec.Prompt) == "" {
		f.err = errEmpty
		return
	}
	f.w.DoThenType(doing, func() error { return work(project, task) }, func(err error) {
		if f.err = err; err == nil {
			f.sent = true
			f.w.CloseDialog(f)
			done()
		}
	})
}

// send closes the form at once, as a worktree can take minutes. The first agent gets the keyboard
// when it runs, unless the user has gone on to something else by then.
func (f *Form) send() {
	w, project, task := f.w, f.project, f.Task()
	if f.err = f.obstacle(task); f.err != nil {
		return
	}
	w.CloseDialog(f)
	f.sent = true
	call(f.Sent)
	var ids []string
	w.DoThenShow("Starting "+f.planned("the task"), func() (err error) {
		ids, err = w.User().Tasks.Start(project, task)
		return err
	}, func(err error, undisturbed bool) {
		switch {
		case len(ids) == 0:
			f.err, f.sent = err, false
			call(f.Failed)
			news := shell.Notice{Project: project, Title: "A task did not start", Headline: kit.Sentence(err), Mark: kit.MarkCross, Tint: w.Kit().Danger}
			w.FollowWith(f, news, func() {
				if !f.sent { // The user may have sent it again meanwhile.
					f.Open(nil)
				}
			})
			return
		case undisturbed && w.Dialog() == nil && w.View() == nil:
			w.User().View.Focus(ids[0])
		default:
			w.Reread()
			if started := w.Snapshot().Panel(ids[0]); started != nil {
				w.Kit().Toast("Started " + started.Name + ".")
			}
		}
		call(f.Started)
		w.Report(err)
	})
}

// obstacle finds what can be known without waiting, so that the form stays open for it.
func (f *Form) obstacle(task api.Task) error {
	if strings.TrimSpace(task.Spec.Prompt) == "" && task.ForkID == "" {
		return errEmpty
	}
	for _, found := range f.w.Snapshot().CLIs {
		if found.Path == "" && found.Kind == task.Spec.Kind && f.project == f.w.Project().ID {
			go f.w.User().CLIs.Search() // It may have been installed since.
			return errors.New(found.Title + " was not found. " + found.Install)
		}
	}
	return nil
}

func (f *Form) Layout(gtx layout.Context) {
	k := f.w.Kit()
	f.scroll.Page(gtx)
	f.updateMenu(gtx)
	f.box.update(gtx)
	kit.TakeActions(gtx, nil, append(f.chips.actions(), f.Extra...)...)
	f.followPlan()

	title := kit.Row(8, kit.Grow(k.Label(f.Title).Title().Layout),
		kit.Fit(k.Label(strings.TrimPrefix(kit.LengthCaption("", f.Text(), boxRows), " · ")).Small().Muted().Layout))
	body := kit.Column(12, title, f.box.layout, f.chips.layout, f.layoutMenu, f.layoutOptions())
	started, closed := f.start.Clicked(gtx), f.close.Clicked(gtx)
	card := func(gtx layout.Context) layout.Dimensions {
		// The foot is measured first so that the body gets what is left, but placed last for Tab's order.
		foot, size := kit.Measure(gtx, kit.Inset(layout.Inset{Left: 18, Right: 18, Top: 14, Bottom: 18}, f.foot()))
		gtx.Constraints.Max.Y = max(0, gtx.Constraints.Max.Y-size.Y)
		top := k.Scrolled(&f.scroll, kit.Inset(layout.Inset{Left: 18, Right: 18, Top: 16}, body))(gtx).Size
		kit.Place(gtx, image.Pt(0, top.Y), foot)
		return layout.Dimensions{Size: image.Pt(top.X, top.Y+size.Y)}
	}
	switch outcome := k.Popup(gtx, &f.modal, k.DropZone(&f.box.drop, "Drop to add to the task", f.box.takeFiles, card)); {
	case outcome == kit.Cancelled || closed:
		f.w.CloseDialog(f)
	case outcome == kit.Confirmed || started:
		f.send()
	}
}

func (f *Form) foot() layout.Widget {
	k := f.w.Kit()
	row := []layout.FlexChild{kit.Grow(k.Label(f.outcome()).Small().Muted().Lines(2).Layout)}
	for _, action := range f.Extra {
		if action.Available() {
			row = append(row, kit.Fit(k.ActionButton(action, kit.PlainButton)))
		}
	}
	if f.task.Proposal != 0 {
		row = append(row, kit.Fit(k.Tip(&f.close, "Later", "Esc", k.Button(&f.close, "Later"))))
	}
	row = append(row, kit.Fit(k.Primary(&f.start, "Start  "+kit.ConfirmKey(), k.Accent)))
	return kit.Column(10, k.Problem(f.err), kit.Row(8, row...))
}

// Shortcut is an action that a letter runs, with Ctrl or on macOS with Cmd, from any control of the form.
func Shortcut(text, letter string, run func(layout.Context)) *kit.Action {
	return &kit.Action{Text: text, KeyName: kit.ShortcutWith(letter), Keys: kit.AnyOf(key.ModShortcut, key.Name(letter)), Run: run}
}
