package panels

import (
	"context"
	"slices"

	"quay/panels/folder"
	"quay/panels/git"
	"quay/panels/identity"
)

// project is an open folder with its panels. The folder's path is its id.
type project struct {
	id      string
	entries []*entry // in rail order
}

// project returns the open one with that id, or nil. It and openProject need the lock.
func (w *Workspace) project(id string) *project {
	if i := slices.IndexFunc(w.projects, func(p *project) bool { return p.id == id }); i >= 0 {
		return w.projects[i]
	}
	return nil
}

func (w *Workspace) openProject(id string) *project {
	p := w.project(id)
	if p == nil {
		p = &project{id: id}
		w.projects = append(w.projects, p)
		w.shared.View.AddProject(id)
		go w.loadProject(id)
	}
	return p
}

// loadProject reads what the rail shows of it. Orders wait while it is away, or they would run in the wrong place.
func (w *Workspace) loadProject(id string) {
	// An order would tell its news to a restored agent that is not yet on the bus.
	w.resuming.RLock()
	defer w.resuming.RUnlock()
	_, _ = w.features.next.Read(id) // The list shows its own error.
	if w.identities.IsPresent(id) {
		w.features.orders.Open(id)
	}
}

// copyProjects lets the caller use the lists without the lock.
func (w *Workspace) copyProjects() (copies []project) {
	for _, p := range w.projects {
		copies = append(copies, project{p.id, slices.Clone(p.entries)})
	}
	return copies
}

// ProjectOf implements feature.Panels.
func (w *Workspace) ProjectOf(dir string) string {
	root := git.Identify(context.Background(), dir).Root
	w.identities.Arrive(root)
	return root
}

// projects implements api.Projects.
type projects struct {
	workspace *Workspace
	*identity.Registry
}

func (p projects) Of(dir string) string { return p.workspace.ProjectOf(dir) }

func (p projects) Open(dir string) (string, error) {
	dir, err := folder.Existing(dir)
	if err != nil {
		return "", err
	}
	w, id := p.workspace, p.Of(dir)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.openProject(id)
	w.shared.View.ShowProject(id)
	go w.features.orders.Open(id) // Its folder may have been away until now.
	return id, nil
}

func (p projects) Close(id string) {
	w := p.workspace
	var closing []*entry
	w.mu.Lock()
	if closed := w.project(id); closed != nil {
		closing = slices.Clone(closed.entries)
		for _, e := range closing {
			w.unlist(e)
		}
		w.projects = slices.DeleteFunc(w.projects, func(other *project) bool { return other == closed })
		w.shared.View.RemoveProject(id)
	}
	w.mu.Unlock()
	for _, e := range closing {
		w.close(e)
	}
}
