// Package closed remembers the panels that were last closed, and brings them back.
// It keeps them in memory only: closing a panel takes its text off the disk.
package closed

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"quay/agents"
	"quay/panels/feature"
	"quay/panels/folder"
	"quay/panels/git"
	"quay/panels/identity"
	"quay/panels/store"
	"quay/term"
)

// kept is how many are remembered, of all projects together.
const kept = 10

// Panel is one as it was when it was closed.
type Panel struct {
	store.Panel
	Project string
	// Position is its place in the rail.
	Position int
	// text waits until the program has ended.
	text func() *store.Text
}

// Parts are what reopening takes.
type Parts struct {
	Kind    func(agents.Kind) feature.Kind
	Reorder func(id string, position int)
	// Wake starts a panel's program if it is dormant.
	Wake func(id string) bool
}

// Panels implements api.Closed.
type Panels struct {
	workspace feature.Workspace
	parts     Parts

	// mu is a leaf. closed is oldest first.
	mu     sync.Mutex
	closed []Panel
}

// New remembers none yet.
func New(workspace feature.Workspace, parts Parts) *Panels {
	return &Panels{workspace: workspace, parts: parts}
}

// Remember takes a panel that has just been closed. ended, if there is one, is closed once its program has ended.
func (c *Panels) Remember(p Panel, surface any, ended <-chan struct{}) {
	var text *store.Text
	terminal, _ := surface.(*term.Terminal)
	read := sync.OnceFunc(func() {
		if ended != nil {
			<-ended
		}
		if terminal != nil {
			text, terminal = store.TextOf(terminal), nil // The text is far smaller than the grid.
		}
	})
	p.text = func() *store.Text { read(); return text }
	go read()
	c.put(p)
}

func (c *Panels) put(p Panel) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed = append(c.closed, p); len(c.closed) > kept {
		c.closed = slices.Delete(c.closed, 0, 1)
	}
}

func (c *Panels) take(project string) (Panel, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, p := range slices.Backward(c.closed) {
		if p.Project == project {
			c.closed = slices.Delete(c.closed, i, i+1)
			return p, true
		}
	}
	return Panel{}, false
}

// Reopen implements api.Closed. The panel comes back as it would after a quit, but under a
// new id, as what was kept under the old one is being deleted.
func (c *Panels) Reopen(project string) (id string, err error) {
	asked := time.Now()
	p, found := c.take(project)
	if !found {
		return "", errors.New("No panel of this project has been closed since Quay started.")
	}
	if folder.IsGone(p.Spec.Dir) {
		return "", fmt.Errorf("%s cannot be reopened, as its folder %s is gone.", p.Name, p.Spec.Dir)
	}
	if p.Spec.Kind == agents.CustomCommand && p.Exited == "" {
		p.Exited = "was closed" // A command is never run again unasked.
	}
	request := feature.Request{Spec: p.Spec, Asked: asked, Checkout: git.Identify(context.Background(), p.Spec.Dir)}
	request.Name, request.Focus = p.Name, true
	text := p.text()
	id, err = c.workspace.Add(request, func(e feature.Entry) (feature.Panel, error) {
		saved := p.Panel
		if saved.ID = e.ID(); text != nil {
			if err := store.CheckpointOf(c.workspace.Folders.Data, e.ID()).Write(text); err != nil {
				return nil, err
			}
		}
		panel, err := c.parts.Kind(p.Spec.Kind).Restore(e, feature.Restored{Panel: saved, Checkout: request.Checkout, Shown: true})
		if panel != nil && err != nil {
			panel.Close()
		}
		return panel, err
	})
	if err != nil {
		c.put(p)
		return "", err
	}
	c.parts.Reorder(id, p.Position)
	c.parts.Wake(id)
	return id, nil
}

// Store lets them follow a project that moves.
func (c *Panels) Store() identity.Store {
	return identity.Store{Name: "closed panels", Move: func(move identity.Move) error {
		c.mu.Lock()
		defer c.mu.Unlock()
		for i := range c.closed {
			p := &c.closed[i]
			if p.Project != move.From {
				continue
			}
			if dir := move.Path(p.Spec.Dir); dir != p.Spec.Dir {
				p.Spec.Dir, p.Former, p.LeftBehind = dir, append(slices.Clip(p.Former), p.Spec.Dir), p.Session
			}
			p.Project, p.Folder, p.Transcript = move.To, move.Path(p.Folder), move.Path(p.Transcript)
		}
		return nil
	}}
}
