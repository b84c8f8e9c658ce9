package panels

import (
	"errors"
	"slices"
	"strings"

	"quay/panels/api"
	"quay/panels/closed"
	"quay/panels/feature"
)

// entries lists those of every project. It and entry need the lock.
func (w *Workspace) entries() (all []*entry) {
	for _, project := range w.projects {
		all = append(all, project.entries...)
	}
	return all
}

func (w *Workspace) entry(id string) *entry {
	for _, project := range w.projects {
		if i := slices.IndexFunc(project.entries, func(e *entry) bool { return e.id == id }); i >= 0 {
			return project.entries[i]
		}
	}
	return nil
}

// panel returns the one with that id, or nil.
func (w *Workspace) panel(id string) feature.Panel {
	w.mu.Lock()
	defer w.mu.Unlock()
	if e := w.entry(id); e != nil {
		return e.panel
	}
	return nil
}

// Surface implements feature.Panels.
func (w *Workspace) Surface(id string) api.Surface {
	if panel := w.panel(id); panel != nil {
		return panel.Surface()
	}
	return nil
}

// Remove implements feature.Panels.
func (w *Workspace) Remove(id string) <-chan struct{} {
	w.mu.Lock()
	e := w.entry(id)
	if e != nil {
		w.unlist(e)
	}
	w.mu.Unlock()
	if e == nil {
		return nil
	}
	return w.close(e)
}

// removeUntilReopened is Remove for a panel that the user may want back.
func (w *Workspace) removeUntilReopened(id string) {
	var was closed.Panel
	w.mu.Lock()
	e := w.entry(id)
	if e != nil {
		was.Project, was.Position = e.project, slices.Index(w.project(e.project).entries, e)
		w.unlist(e)
	}
	w.mu.Unlock()
	if e != nil {
		was.Panel = e.Saved()
		e.panel.Save(&was.Panel)
		w.closed.Remember(was, e.panel.Surface(), w.close(e))
	}
}

func (w *Workspace) unlist(gone *entry) {
	project := w.project(gone.project)
	project.entries = slices.DeleteFunc(project.entries, func(e *entry) bool { return e == gone })
	w.shared.View.Remove(gone.id)
}

// close is for an entry that has been unlisted.
func (w *Workspace) close(e *entry) <-chan struct{} {
	ended := e.panel.Close()
	w.shared.Attention.Forget(e.id)
	e.publish(api.EventClosed, "")
	return ended
}

// panels implements api.Panels.
type panels struct{ workspace *Workspace }

func (p panels) New(spec api.Spec) (string, error) {
	return p.workspace.Start(feature.Request{Spec: spec})
}

// scriptPanels is for the command line. A script goes on to use the name that it gave, which must not reach an older panel.
type scriptPanels struct{ panels }

func (p scriptPanels) New(spec api.Spec) (string, error) {
	return p.workspace.Start(feature.Request{Spec: spec, ExactName: true})
}

func (p panels) Close(reference string) error {
	found, err := p.workspace.Snapshot().Find(reference)
	if err == nil {
		p.workspace.removeUntilReopened(found.ID)
		p.workspace.features.checkouts.OfferRemoval(found.Worktree)
	}
	return err
}

func (p panels) Rename(reference, name string) error {
	if name = strings.TrimSpace(name); name == "" {
		return errors.New("A panel needs a name.")
	}
	if err := checkName(name); err != nil {
		return err
	}
	w := p.workspace
	found, err := w.Snapshot().Find(reference)
	if err != nil {
		return err
	}
	w.mu.Lock()
	e, namesake := w.entry(found.ID), w.named(name)
	if namesake != nil && namesake != e {
		w.mu.Unlock()
		return nameTaken(name)
	} else if e != nil {
		e.name = name
	}
	w.mu.Unlock()
	if e != nil {
		e.panel.Renamed()
		w.shared.Feed.Changed()
	}
	return nil
}

func (p panels) Reorder(id string, position int) {
	w := p.workspace
	w.mu.Lock()
	defer w.mu.Unlock()
	if moved := w.entry(id); moved != nil {
		project := w.project(moved.project)
		project.entries = slices.DeleteFunc(project.entries, func(e *entry) bool { return e == moved })
		project.entries = slices.Insert(project.entries, min(max(position, 0), len(project.entries)), moved)
		w.shared.View.Reorder(id, position)
	}
}

func (p panels) Busy(id string) bool {
	panel := p.workspace.panel(id)
	return panel != nil && panel.Busy()
}

func (p panels) Surface(id string) api.Surface { return p.workspace.Surface(id) }

func (p panels) Fault(id string, fault any) {
	p.workspace.mu.Lock()
	e := p.workspace.entry(id)
	p.workspace.mu.Unlock()
	if e != nil {
		e.Fault(fault)
	}
}

// editors opens the panels of the user's editor. One that closes by itself is not the panel that Reopen means.
type editors struct{ panels }

func (e editors) Close(id string) error {
	e.workspace.Remove(id)
	return nil
}
