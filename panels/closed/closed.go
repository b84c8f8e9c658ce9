// Package closed remembers the panels that were last closed, and brings them back.
package closed

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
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

// Panel is one as it was when it was closed.
type Panel struct {
	store.Panel
	Project string `json:"project"`
	// Position is its place in the rail.
	Position int       `json:"position"`
	At       time.Time `json:"closed"`
	// Withheld names the variables that were left out of the file, as they hold secrets.
	Withheld []string `json:"withheld,omitempty"`
	// written is closed once its text is on the disk. It is nil if an earlier Quay wrote that.
	written <-chan struct{}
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
	file      *store.File[stored]
	loading   sync.Once

	// mu is a leaf. closed is oldest first.
	mu     sync.Mutex
	closed []Panel
}

// New reads nothing yet.
func New(workspace feature.Workspace, parts Parts) *Panels {
	c := &Panels{workspace: workspace, parts: parts}
	c.file = store.NewFile[stored](filepath.Join(c.folder(), "panels.json"), formatVersion)
	go c.sweep()
	return c
}

// Remember takes a panel that has just been closed. ended, if there is one, is closed once its program has ended.
func (c *Panels) Remember(p Panel, surface any, ended <-chan struct{}) {
	written := make(chan struct{})
	p.At, p.written = time.Now(), written
	c.put(p)
	c.workspace.Background.Finish(func() {
		defer close(written)
		c.save()
		if ended != nil {
			<-ended
		}
		if terminal, _ := surface.(*term.Terminal); terminal != nil {
			c.report(c.textOf(p).Write(store.TextOf(terminal)))
		}
	})
}

func (c *Panels) put(p Panel) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = append(c.closed, p)
}

func (c *Panels) take(project string) (Panel, bool) {
	c.save() // which reads the file, and drops what is too old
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
		return "", errors.New("No panel of this project has been closed lately.")
	}
	defer c.save()
	if p.written != nil {
		<-p.written
	}
	if folder.IsGone(p.Spec.Dir) {
		c.textOf(p).Remove()
		return "", fmt.Errorf("%s cannot be reopened, as its folder %s is gone.", p.Name, p.Spec.Dir)
	}
	if p.Spec.Kind == agents.CustomCommand && p.Exited == "" {
		p.Exited = "was closed" // A command is never run again unasked.
	}
	request := feature.Request{Spec: p.Spec, Asked: asked, Checkout: git.Identify(context.Background(), p.Spec.Dir)}
	request.Name, request.Focus = p.Name, true
	id, err = c.workspace.Add(request, func(e feature.Entry) (feature.Panel, error) {
		saved := p.Panel
		saved.ID = e.ID()
		if err := c.textOf(p).CopyTo(store.CheckpointOf(c.workspace.Folders.Data, e.ID())); err != nil {
			return nil, err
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
	c.textOf(p).Remove()
	if len(p.Withheld) > 0 {
		c.workspace.Feed.Notice(fmt.Sprintf("%s is back without %s, because Quay does not store the secrets of a closed panel.", p.Name, strings.Join(p.Withheld, ", ")))
	}
	c.parts.Reorder(id, p.Position)
	c.parts.Wake(id)
	return id, nil
}

// Store lets them follow a project that moves.
func (c *Panels) Store() identity.Store {
	return identity.Store{Name: "closed panels", Move: func(move identity.Move) error {
		c.load()
		defer c.save()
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
