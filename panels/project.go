package panels

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"quay/panels/git"
	"quay/panels/identity"
	"quay/panels/layout"
)

// project is a folder with its panels. The folder's path is its id.
type project struct {
	dir    string
	panels []*panel // in rail order
	layout *layout.Node
	// focused has a pane whenever there are panels.
	focused string
	zoomed  bool
	// branches has the status of each checkout that a panel is in.
	branches  map[string]git.Status
	proposals []Proposal
}

// OpenProject opens dir's project if need be, switches to it and returns its
// id. It reads the disk.
func (w *Workspace) OpenProject(dir string) (string, error) {
	dir, err := ExistingFolder(dir)
	if err != nil {
		return "", err
	}
	root := w.ProjectOf(dir)
	w.update(func() {
		w.active = w.openProject(root)
		w.markSeen()
	})
	go w.openDesk(root) // Its folder may have been away until now.
	return root, nil
}

// SwitchProject shows an open project.
func (w *Workspace) SwitchProject(id string) {
	w.update(func() {
		if p := w.project(id); p != nil {
			w.active = p
			w.markSeen()
		}
	})
}

// CloseProject closes a project's panels and takes it off the rail. Its proposals
// wait for it to be opened again.
func (w *Workspace) CloseProject(id string) {
	w.update(func() {
		closed := w.project(id)
		if closed == nil {
			return
		}
		for _, p := range slices.Clone(closed.panels) {
			w.close(p)
		}
		w.setAside = append(w.setAside, closed.proposals...)
		w.projects = slices.DeleteFunc(w.projects, func(p *project) bool { return p == closed })
		if w.active == closed {
			w.active = nil
			if len(w.projects) > 0 {
				w.active = w.projects[0]
			}
		}
	})
}

func (w *Workspace) project(id string) *project {
	for _, p := range w.projects {
		if p.dir == id {
			return p
		}
	}
	return nil
}

func (w *Workspace) openProject(root string) *project {
	p := w.project(root)
	if p == nil {
		p = &project{dir: root, branches: map[string]git.Status{}}
		p.proposals = w.takeSetAside(root)
		go projectStores{w}.load(root)
		w.projects = append(w.projects, p)
	}
	return p
}

// ProjectOf returns the id of the project that dir belongs to. If the project has moved
// there, all that Quay keeps of it has followed by then. It blocks.
func (w *Workspace) ProjectOf(dir string) string {
	root := git.Identify(context.Background(), dir).Root
	w.identities.Arrive(root)
	return root
}

// projectOfAgent is "" for one that is not running. A project's folder may change, so it is read under the lock.
func (w *Workspace) projectOfAgent(id string) string {
	p, _ := w.running(id)
	if p == nil {
		return ""
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return p.project.dir
}

// Moves knows which projects have moved.
func (w *Workspace) Moves() *identity.Registry { return w.identities }

// ExistingFolder returns dir as an absolute path without links, or says what is wrong with it.
func ExistingFolder(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", fmt.Errorf("The current folder cannot be read (%w). Change to another one.", err)
	}
	info, err := os.Stat(absolute)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("The folder %s does not exist. Create it, or choose another.", absolute)
	case err != nil:
		return "", fmt.Errorf("The folder %s cannot be opened (%w). Choose another.", absolute, errors.Unwrap(err))
	case !info.IsDir():
		return "", fmt.Errorf("%s is a file. Choose a folder.", absolute)
	}
	return filepath.EvalSymlinks(absolute)
}
