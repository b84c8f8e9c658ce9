package panels

import (
	"cmp"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/browser"
	"quay/panels/layout"
	"quay/panels/settings"
	"quay/term"
	"quay/term/exactjson"
	"quay/term/keeper"
)

var halfWritten = regexp.MustCompile(`^(workspace\.json|proposals\.json|trail\.jsonl(\.1)?|terminals/term-[0-9a-f]{8})\d{5,10}$`)

// revenant is a panel on its way back.
type revenant struct {
	*panel
	saved savedPanel
	// project is the folder of its project, or "" if only the keeper knew of it.
	project string
	// program and note are set if its program is still running.
	program *keeper.Program
	note    runNote
	// unloaded is set if its text is loaded after the window is up: nothing runs in it, and it has no pane.
	unloaded *run
}

// Restore brings back what an earlier Quay had, and from then on keeps it saved.
// Programs that the keeper holds go on; other panels wait until they are shown
// or addressed. It blocks, and comes before any other use of the workspace.
func (w *Workspace) Restore() {
	saved, err := settings.LoadJSON[savedWorkspace](w.workspaceFile(), workspaceVersion)
	if w.saving.unreadable, w.saving.err = err != nil, err; err != nil {
		w.restoreFailed(fmt.Errorf("%w. Until then the workspace is not saved", err))
	}
	w.restoreTrail(saved)
	proposals, err := w.saving.proposals.load(filepath.Join(w.config.Folders.Data, "proposals.json"))
	w.restoreFailed(err)
	w.removeHalfWritten()
	revenants := w.gather(saved)
	var loading errgroup.Group
	loading.SetLimit(2 * runtime.NumCPU())
	places := map[string]func() Spec{}
	for _, r := range revenants {
		if dir := r.saved.Spec.Dir; places[dir] == nil {
			places[dir] = sync.OnceValue(func() Spec { return w.relocate(dir) })
		}
		located := places[r.saved.Spec.Dir]
		loading.Go(func() error { return w.prepare(r, located, saved.shows(r.saved.ID)) })
	}
	w.restoreFailed(loading.Wait())

	w.update(func() {
		for _, project := range saved.Projects {
			w.openProject(project.Dir)
		}
		for _, r := range revenants {
			w.readmit(r)
		}
		for _, project := range saved.Projects {
			w.project(project.Dir).rearrange(project)
		}
		w.active = cmp.Or(w.project(saved.Active), w.active)
		w.restoreNote(proposals)
	})
	projectStores{w}.watch()
	w.resumeMessages()
	w.ending.Go(func() { w.loadDeferred(revenants) })
	w.follow(20*time.Millisecond, w.leaveNotes)
	w.follow(50*time.Millisecond, func() { w.save(false) })
	w.followSessions()
	go w.seekConversations()
	w.follow(wakePause, w.wakeShown)
}

// removeHalfWritten deletes the new copies that a killed Quay never renamed. Each has digits after its file's name.
func (w *Workspace) removeHalfWritten() {
	data := w.config.Folders.Data
	for _, pattern := range []string{"*", "terminals/*"} {
		names, _ := fs.Glob(os.DirFS(data), pattern) // The patterns are good.
		for _, name := range names {
			if halfWritten.MatchString(name) {
				os.Remove(filepath.Join(data, name))
			}
		}
	}
}

func (w *Workspace) restoreFailed(err error) {
	if err != nil {
		slog.Error("not everything was restored", "error", err)
		w.update(func() { w.notice("Not everything was restored: " + err.Error() + ".") })
	}
}

func (w *Workspace) restoreTrail(saved savedWorkspace) {
	// A trail that was written in clear is masked now, and may hold the values of the panels' variables.
	for _, project := range saved.Projects {
		for _, p := range project.Panels {
			w.secrets.known.AddVariables(p.Spec.Variables)
		}
	}
	// The journal fails with the bus locked, where the workspace's lock must not be taken.
	j := newJournal(w.config.Folders.Data, w.Mask, func(err error) { go w.storageFailed(err) })
	records, unusable, err := j.read()
	if w.restoreFailed(err); !unusable {
		w.bus.Recover(records, j)
	}
}

// gather pairs the saved panels with the keeper's programs. The keeper's notes
// are the newer, and may tell of a panel that was never saved.
func (w *Workspace) gather(saved savedWorkspace) (revenants []*revenant) {
	for _, project := range saved.Projects {
		for _, p := range project.Panels {
			// The id names a file.
			if filepath.IsLocal(p.ID) {
				revenants = append(revenants, &revenant{saved: p, project: project.Dir})
			}
		}
	}
	for _, program := range w.config.Keeper.Inherited() {
		var note runNote
		if exactjson.Unmarshal(program.Note(), &note) != nil {
			w.ending.Go(func() { program.Close() }) // Its panel was being closed.
			continue
		}
		at := slices.IndexFunc(revenants, func(r *revenant) bool { return r.saved.ID == note.Panel.ID })
		if at < 0 {
			at, revenants = len(revenants), append(revenants, &revenant{})
		}
		r := revenants[at]
		r.saved, r.program, r.note = note.Panel, program, note
	}
	return revenants
}

func (saved savedWorkspace) shows(id string) bool {
	return slices.ContainsFunc(saved.Projects, func(project savedProject) bool { return project.Dir == saved.Active && project.Layout.Shows(id) })
}

// prepare does the slow part of a panel's return, without the lock.
func (w *Workspace) prepare(r *revenant, located func() Spec, shown bool) error {
	w.secrets.known.AddVariables(r.saved.Spec.Variables)
	// An earlier Quay may have saved these in clear.
	for _, text := range []*string{&r.saved.Name, &r.saved.Spec.Name, &r.saved.Task, &r.note.Tracker.State.Task} {
		*text = w.Mask(*text)
	}
	saved := r.saved
	p := &panel{id: saved.ID, name: saved.Name, spec: saved.Spec, folder: saved.Folder, since: r.note.Since, unread: r.note.Unread}
	p.talked, p.transcript = saved.Talked, transcriptFile{saved.Session, saved.Transcript}
	r.panel = p
	if saved.Spec.Kind == BrowserKind {
		return w.restoreBrowser(p, saved)
	}
	var err error
	if p.cli, err = w.Catalog().Lookup(saved.Spec.Kind); err != nil {
		// Its description has left the settings, which Relaunch will say.
		p.cli = agents.CLI{Kind: saved.Spec.Kind, Title: string(saved.Spec.Kind)}
	}
	p.spec.place, p.spec.port = located().place, located().port
	p.checkpoint, p.typed.Typed = w.checkpointFile(p.id), r.note.Typed
	p.run = w.newRun(p)
	p.run.process = r.program
	if r.program == nil && !shown {
		r.unloaded = p.run
		p.run.over.Add(1)
		return nil
	}
	return p.checkpoint.load(p.run.terminal, r.program)
}

func (w *Workspace) relocate(dir string) Spec {
	spec := Spec{Dir: dir}
	if err := w.locatePanel(&spec, true); err != nil {
		slog.Warn("a worktree has no port", "folder", dir, "error", err)
	}
	return spec
}

// loadDeferred works alone, which leaves a core to the window.
func (w *Workspace) loadDeferred(revenants []*revenant) {
	for _, r := range revenants {
		if r.unloaded == nil {
			continue
		}
		terminal := r.unloaded.terminal
		columns, rows := terminal.Size()
		w.restoreFailed(r.checkpoint.load(terminal, nil))
		if columns != defaultColumns || rows != defaultRows {
			terminal.Resize(columns, rows) // It has been given a pane meanwhile.
		}
		r.unloaded.over.Done()
	}
}

func (w *Workspace) readmit(r *revenant) {
	p := r.panel
	p.project = w.openProject(cmp.Or(r.project, p.spec.place.Root))
	if p.name == "" {
		p.name = cmp.Or(p.spec.Name, w.unusedName(w.defaultName(p.spec)))
	}
	if r.project == "" {
		w.add(p, WhereRoom, false)
	} else {
		p.project.panels = append(p.project.panels, p)
	}
	switch {
	case p.run == nil:
	case r.program != nil:
		w.takeUp(p, r.note)
	default:
		p.run.stop()
		p.state = status.State{Status: status.Exited, Reason: r.saved.Exited, SessionID: r.saved.Session, Task: r.saved.Task}
		switch {
		case r.saved.Exited != "":
		case p.cli.IsAgent():
			p.dormant, p.state.Status = true, status.Idle
		case p.cli.Kind == agents.Shell || p.cli.Kind == agents.PowerShell:
			p.dormant, p.state.Status = true, status.Unknown
		default:
			p.state.Reason = "was stopped with Quay"
		}
	}
}

// takeUp goes on with a program that outlived the Quay that started it.
func (w *Workspace) takeUp(p *panel, note runNote) {
	r := p.run
	r.link, r.conversation, r.skipsPermissions, r.report = note.Link, note.Conversation, note.SkipsPermissions, term.State(note.Report)
	r.options.SkipPermissions, r.draft = p.spec.SkipPermissions, &note.Draft
	r.thread, p.amnesia, r.movedTo = note.Thread, note.Amnesia, note.MovedTo
	r.seeking.Store(len(r.conversation.Unplaced) > 0)
	w.seeker.nudge()
	r.tracker, p.state = note.Tracker.Tracker(), note.Tracker.State
	if note.Link.Token != "" {
		w.config.Bridge.Regrant(p.id, note.Link.Token)
	}
	w.begin(p, r)
	// The terminal may have had a signal that the note was too late for.
	if last, ok := r.terminal.LastStatus(); ok && last.State != r.report {
		w.report(p, last)
	}
	if p.cli.Signals.Has(agents.GeminiTitle) {
		r.tracker.GeminiTitle(r.terminal.Title())
		w.observe(p)
	}
}

// rearrange applies a saved layout, as far as its panels have come back.
func (project *project) rearrange(saved savedProject) {
	has := func(id string) bool {
		return slices.ContainsFunc(project.panels, func(p *panel) bool { return p.id == id })
	}
	if kept := saved.Layout.Keep(has); kept != nil {
		project.layout = kept
	} else if project.layout == nil && len(project.panels) > 0 {
		project.layout = &layout.Node{Panel: project.panels[0].id}
	}
	if project.focused, project.zoomed = saved.Focused, saved.Zoomed; !project.layout.Shows(saved.Focused) {
		project.focused, project.zoomed = append(project.layout.Panels(), "")[0], false
	}
}

func (w *Workspace) restoreNote(proposals []Proposal) {
	var note workspaceNote
	_ = exactjson.Unmarshal(w.config.Keeper.Note(), &note) // A new keeper has none.
	if len(proposals) == 0 {
		proposals = note.Proposals
	}
	for _, proposal := range proposals {
		w.serial++
		proposal.ID = w.serial
		w.putBack(proposal)
	}
	w.bus.RecoverConsents(note.Consents)
}

// restoreBrowser opens the page again in its identity, unarmed.
func (w *Workspace) restoreBrowser(p *panel, saved savedPanel) error {
	p.cli, p.state = agents.CLI{Kind: BrowserKind, Title: "Browser"}, status.State{Status: status.Idle}
	p.web = &web{Panel: w.browsers.NewPanel(), opener: saved.Opener}
	if err := p.web.SwitchIdentity(cmp.Or(saved.Identity, browser.DefaultIdentity)); err != nil {
		return err
	}
	return p.web.Navigate(p.spec.URL)
}
