package changes

import (
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/folder"
	"quay/panels/git"
	"quay/panels/store"
)

// panel implements feature.Panel and feature.Guarded. What it shows is read on demand, and is no part of it.
type panel struct {
	feature.Passive

	mu    sync.Mutex
	place git.Place
	agent string
}

func (p *panel) Describe(view *api.Panel) {
	p.mu.Lock()
	defer p.mu.Unlock()
	view.KindTitle, view.Status, view.Checkout, view.Opener = "Changes", status.Idle, p.place.Checkout, p.agent
}

func (p *panel) SeenBy(_ string, listed *api.ListedPanel) {
	p.mu.Lock()
	defer p.mu.Unlock()
	listed.Title = "Changes in " + filepath.Base(p.place.Checkout)
}

func (p *panel) Save(saved *store.Panel) {
	p.mu.Lock()
	defer p.mu.Unlock()
	saved.Opener = p.agent
}

func (p *panel) Surface() api.Surface { return p }

func (p *panel) Moved(move feature.Move) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.place = move.Checkout
}

// IDPrefix implements feature.Kind.
func (r *Reviews) IDPrefix() string { return "changes" }

// Check implements feature.Kind.
func (r *Reviews) Check(request feature.Request) error {
	if request.Worktree {
		return errors.New("A Changes panel shows a checkout that is there, and makes no worktree.")
	}
	return nil
}

// Start implements feature.Kind.
func (r *Reviews) Start(_ feature.Entry, request feature.Request) (feature.Panel, error) {
	return &panel{place: request.Checkout}, nil
}

// Restore implements feature.Kind.
func (r *Reviews) Restore(_ feature.Entry, restored feature.Restored) (feature.Panel, error) {
	r.watching.Do(r.watch)
	return &panel{place: restored.Checkout, agent: restored.Opener}, nil
}

// Show implements api.Reviews.
func (r *Reviews) Show(dir, agent string) (string, error) {
	r.watching.Do(r.watch)
	id, err := r.workspace.ShowCompanion(api.Spec{Kind: api.ChangesKind, Dir: dir},
		func(p *api.Panel, place git.Place) bool { return p.Checkout == place.Checkout },
		func(_ feature.Entry, place git.Place) (feature.Panel, error) {
			return &panel{place: place, agent: agent}, nil
		})
	if p, open := r.workspace.Surface(id).(*panel); open && agent != "" {
		defer r.workspace.Feed.Changed()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.agent = agent
	}
	return id, err
}

// watch closes a Changes panel once its agent has been closed, or its worktree removed.
func (r *Reviews) watch() {
	r.workspace.Feed.Follow(200*time.Millisecond, func() {
		for _, project := range r.workspace.Snapshot().Projects {
			for _, p := range project.Panels {
				if p.Kind != api.ChangesKind {
					continue
				}
				orphaned := p.Opener != "" && !slices.ContainsFunc(project.Panels, func(other *api.Panel) bool { return other.ID == p.Opener })
				if orphaned || p.Checkout != project.ID && folder.IsGone(p.Checkout) && !folder.IsGone(project.ID) {
					r.workspace.Remove(p.ID)
				}
			}
		}
	})
}
