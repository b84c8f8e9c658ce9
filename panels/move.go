package panels

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"quay/panels/feature"
	"quay/panels/git"
	"quay/panels/identity"
)

// moveCheckPause is the least time between two looks at whether the open projects are still where they were.
const moveCheckPause = 2 * time.Second

// stores lists everything that is kept under a project's path, in the order in which it
// follows a project that moves. Panels need their ports, and orders their authors.
func (w *Workspace) stores() []identity.Store {
	f, settings := &w.features, w.config.Settings
	return []identity.Store{
		{
			Name:  "settings",
			Paths: func() []string { return slices.Collect(maps.Keys(settings.Current().Projects)) },
			Move:  func(move identity.Move) error { return settings.MoveProject(move.From, move.To) },
		},
		f.cards.Store(),
		f.next.Store(),
		f.tasks.Store(),
		w.closed.Store(),
		f.changes.Store(),
		f.checkouts.Store(),
		f.messages.Store(),
		f.proposals.Store(),
		{Name: "panels", Paths: w.openProjects, Move: w.movePanels},
		f.orders.Store(func(project string) {
			if slices.Contains(w.openProjects(), project) {
				go w.loadProject(project)
			}
		}),
	}
}

func (w *Workspace) tellOfMove(news string) {
	w.config.Settings.Reload() // A key may name a folder now that it did not before.
	if w.shared.Feed.Changed(); news != "" {
		slog.Info(news)
		w.shared.Feed.Notice(news)
	}
}

// watchForMoves finds the open projects that have moved: now, and then after changes, so that an idle Quay does nothing.
func (w *Workspace) watchForMoves() {
	check := func() { w.identities.Check(w.openProjects()) }
	check()
	w.shared.Feed.Follow(moveCheckPause, check)
}

func (w *Workspace) openProjects() (ids []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, p := range w.projects {
		ids = append(ids, p.id)
	}
	return ids
}

// movePanels changes the running workspace, and returns once its file and the keeper's notes say the same.
func (w *Workspace) movePanels(move identity.Move) error {
	places := map[string]git.Place{}
	for e, former := range w.moveEntries(move) {
		dir := move.Path(former)
		if _, known := places[dir]; !known {
			places[dir] = git.Identify(context.Background(), dir)
		}
		e.panel.Moved(feature.Move{Move: move, FormerDir: former, Checkout: places[dir]})
	}
	w.save()
	closed, err := w.file.State()
	if closed {
		return errors.New("Quay is stopping")
	}
	w.leaveNotes()
	return err
}

// moveEntries gives a project its new folder, and the panels of any project that is open there. It returns
// the folder that each of its own had.
func (w *Workspace) moveEntries(move identity.Move) map[*entry]string {
	w.mu.Lock()
	defer w.mu.Unlock()
	moving := w.project(move.From)
	if moving == nil {
		return nil
	}
	moved := map[*entry]string{}
	for _, e := range moving.entries {
		moved[e] = e.spec.Dir
		e.project, e.spec.Dir = move.To, move.Path(e.spec.Dir)
	}
	if present := w.project(move.To); present != nil {
		moving.entries = append(moving.entries, present.entries...)
		w.projects = slices.DeleteFunc(w.projects, func(p *project) bool { return p == present })
	}
	moving.id = move.To
	w.shared.View.MoveProject(move.From, move.To)
	return moved
}
