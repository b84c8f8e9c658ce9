package terminal

import (
	"log/slog"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/feature"
	"quay/panels/store"
	"quay/term"
	"quay/term/exactjson"
	"quay/term/keeper"
)

// survivor is a program that outlived the Quay that started it.
type survivor struct {
	program *keeper.Program
	note    note
}

// Survivors returns the panels whose programs the keeper still holds. What it says of them is
// newer than the workspace's file, and may tell of one that was never saved. It comes before Restore.
func (t *Terminals) Survivors() (panels []store.Panel) {
	t.survivors = map[string]survivor{}
	for _, program := range t.parts.Keeper.Inherited() {
		var n note
		if exactjson.Unmarshal(program.Note(), &n) != nil {
			t.workspace.Background.Go(func() { program.Close() }) // Its panel was being closed.
			continue
		}
		t.survivors[n.Panel.ID], panels = survivor{program, n}, append(panels, n.Panel)
	}
	return panels
}

// Restore implements feature.Kind. The panel's program, if it has one, is taken up by Resume.
func (t *Terminals) Restore(entry feature.Entry, saved feature.Restored) (feature.Panel, error) {
	cli, err := t.parts.Launcher.Catalog().Lookup(saved.Spec.Kind)
	if err != nil {
		// Its description has left the settings, which Relaunch will say.
		cli = agents.CLI{Kind: saved.Spec.Kind, Title: string(saved.Spec.Kind)}
	}
	p, program := t.newPanel(entry, cli), t.survivors[saved.ID].program
	p.folder, p.talked, p.transcript = saved.Folder, saved.Talked, transcriptFile{saved.Session, saved.Transcript}
	p.former, p.leftBehind = saved.Former, saved.LeftBehind
	p.prompt, p.typedAgent, p.reset.at = saved.Prompt, agents.Kind(saved.TypedAgent), saved.GoesOnAt
	p.activity.restore(saved.Panel)
	if p.checkout, err = t.parts.Checkouts.Enter(saved.Checkout, true); err != nil {
		slog.Warn("a worktree has no port", "folder", saved.Spec.Dir, "error", err)
	}
	p.run = p.newRun()
	if p.run.process = program; program == nil {
		p.run.stop()
		p.state = status.State{Status: status.Exited, Reason: saved.Exited, SessionID: saved.Session, Task: t.workspace.Mask(saved.Task)}
		if saved.Exited == "" {
			p.makeDormant()
		}
	}
	defer t.keep(p)
	if program == nil && !saved.Shown {
		p.run.unloaded = true
		p.run.over.Add(1)
		return p, nil
	}
	return p, p.checkpoint.Load(p.run.terminal, program)
}

// makeDormant has a stopped agent or shell start when it is next shown or addressed.
func (p *panel) makeDormant() {
	switch {
	case p.cli.IsAgent():
		p.dormant, p.state.Status = true, status.Idle
	case p.isShell():
		p.dormant, p.state.Status = true, status.Unknown
	default:
		p.state.Reason = "was stopped with Quay"
	}
}

// Resume goes on with the survivors, once every restored panel is listed, and begins the
// terminals' background work. failed is told of text that cannot be loaded.
func (t *Terminals) Resume(failed func(error)) {
	var unloaded []func()
	for _, p := range t.all() {
		if s, found := t.survivors[p.id]; found {
			p.update(func() { p.takeUp(s.note) })
			continue
		}
		p.update(p.takeUpWish)
		if r := p.currentRun(); r.unloaded {
			unloaded = append(unloaded, func() { failed(r.loadLate(p.checkpoint)) })
		}
	}
	t.survivors = nil
	// One at a time, which leaves a core to the window.
	t.workspace.Background.Go(func() {
		for _, load := range unloaded {
			load()
		}
	})
	go t.finder.run(t.workspace.Feed.Done())
	t.workspace.Feed.Follow(wakePause, t.startOneShown)
}

func (r *run) loadLate(checkpoint *store.Checkpoint) error {
	defer r.over.Done()
	columns, rows := r.terminal.Size()
	err := checkpoint.Load(r.terminal, nil)
	if columns != defaultColumns || rows != defaultRows {
		r.terminal.Resize(columns, rows) // It has been given a pane meanwhile.
	}
	return err
}

func (p *panel) takeUp(n note) {
	t, r := p.terminals, p.run
	n.Tracker.State.Task = t.workspace.Mask(n.Tracker.State.Task) // An earlier Quay may have had it in clear.
	r.link, r.conversation, r.skipsPermissions, r.report = n.Link, n.Conversation, n.SkipsPermissions, term.State(n.Report)
	r.options.SkipPermissions, r.draft, r.thread, r.movedTo = n.Panel.Spec.SkipPermissions, &n.Draft, n.Thread, n.MovedTo
	r.tracker, p.state, p.activity.since, p.resumeWarning = n.Tracker.Tracker(), n.Tracker.State, n.Since, n.ResumeWarning
	r.options.Form, r.options.ApprovalHook = n.Form, n.ApprovalHook
	p.typist.typed = n.Typed
	if usage := n.Tracker.Usage; usage.GoesOnAtReset { // An earlier Quay kept the wish there.
		p.reset.at = usage.ResetsAt
	}
	p.takeUpWish()
	p.followQuiet()
	t.workspace.View.SetUnread(p.id, n.Unread)
	r.seeking.Store(len(r.conversation.Unplaced) > 0)
	t.finder.nudge()
	if n.Link.Token != "" {
		t.parts.Bridge.Regrant(p.id, n.Link.Token)
	}
	p.begin(r)
	// The terminal may have had a signal that the note was too late for.
	if last, ok := r.terminal.LastStatus(); ok && last.State != r.report {
		p.report(last)
	}
	r.driver.Title(r.tracker, r.terminal.Title())
	p.observe()
}
