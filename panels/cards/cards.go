// Package cards connects memory to the workspace: it finds a project's cards,
// and writes one for each session of an agent.
package cards

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"quay/memory"
	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/git"
	"quay/panels/identity"
	"quay/panels/secrets"
	"quay/panels/settings"
)

// Cards implements api.Memory.
type Cards struct {
	store   *memory.Store
	changed func()
	// locate gives the path under which the cards of the project around dir are kept.
	locate   func(dir string) string
	revision atomic.Int64
	indexing atomic.Pointer[memory.Progress]
	around   Surroundings
	adding   adding
	// panels is nil while no Quay runs.
	panels feature.Panels
}

// Open touches no file yet.
func Open(w feature.Workspace, around Surroundings) *Cards {
	c := open(w.Folders.Data, around, w.Mask, w.Feed.Changed)
	c.locate, c.panels = w.ProjectOf, w.Panels
	return c
}

// open calls changed after each write, and as indexing gets on.
func open(data string, around Surroundings, mask func(string) string, changed func()) *Cards {
	c := &Cards{changed: changed, around: around}
	c.store = memory.New(filepath.Join(data, "memory"), c.report)
	c.store.Mask, c.store.ReadTranscript = mask, c.readEnded
	return c
}

func (c *Cards) report(progress memory.Progress) {
	c.indexing.Store(&progress)
	c.changed()
}

// OpenAlone is Open for a command that runs while no Quay does.
func OpenAlone(folders settings.Dirs, changed func()) *Cards {
	config := sync.OnceValue(func() *settings.Store { return settings.Open(folders.Config) })
	masker := sync.OnceValue(func() *secrets.Masker { return secrets.New(config()) })
	around := Surroundings{
		Settings: func() *settings.Settings { return config().Current() },
		Environment: func(project string) []string {
			env := os.Environ()
			for name, value := range config().Current().Projects[project].Env {
				env = append(env, name+"="+value)
			}
			return env
		},
		// The store remembers each conversation's thread, so a running Quay finds it under any id.
		Origin: func(project string) string { return project },
	}
	c := open(folders.Data, around, func(text string) string { return masker().Mask(text) }, changed)
	c.locate = func(dir string) string {
		return c.keptUnder(folders.Data, git.Identify(context.Background(), dir).Root)
	}
	return c
}

// keptUnder finds a project's cards without moving anything.
func (c *Cards) keptUnder(data, root string) string {
	paths := identity.Open(data, []identity.Store{c.Store()}, nil).KeptUnder(root)
	for _, path := range paths {
		if repo, err := c.store.RepoAt(path); err == nil && repo.Path == path {
			return path
		}
	}
	if len(paths) == 0 {
		return root + " (new)" // The cards under root are another repository's.
	}
	return root
}

// Store lets the cards follow a project that moves.
func (c *Cards) Store() identity.Store {
	return identity.Store{Name: "memory", Paths: c.store.Paths, Move: func(move identity.Move) error {
		defer c.wrote()
		return c.store.MoveRepo(move.From, move.To)
	}}
}

// Close releases the files.
func (c *Cards) Close() error {
	c.StopAdding()
	return c.store.Close()
}

// Revision implements api.Memory.
func (c *Cards) Revision() int64 { return c.revision.Load() }

// Indexing implements api.Memory.
func (c *Cards) Indexing() (memory.Progress, bool) {
	if progress := c.indexing.Load(); progress != nil {
		return *progress, progress.Done < progress.Total
	}
	return memory.Progress{}, false
}

func (c *Cards) wrote() {
	c.revision.Add(1)
	c.changed()
}

// RepoOf implements api.Memory.
func (c *Cards) RepoOf(project string) (memory.Repo, error) { return c.store.RepoAt(project) }

// Repos implements api.Memory.
func (c *Cards) Repos() ([]memory.Repo, error) { return c.store.Repos() }

// repoFor is the repository of that name, or with no name that of project.
func (c *Cards) repoFor(project, name string) (memory.Repo, error) {
	if name == "" {
		return c.store.RepoAt(project)
	}
	return c.store.RepoNamed(name)
}

func (c *Cards) search(project string, query memory.Query) (found api.Found, err error) {
	if query.Everywhere {
		found.Hits, err = c.store.Search(query)
	} else if found.Repo, err = c.repoFor(project, query.Repo); err == nil {
		query.Repo = found.Repo.Name
		found.Hits, err = c.store.Search(query)
	}
	return found, err
}

// Search implements api.Memory.
func (c *Cards) Search(dir string, query memory.Query) (api.Found, error) {
	if query.Repo == "" {
		dir = c.locate(dir)
	}
	return c.search(dir, query)
}

// Browse implements api.Memory.
func (c *Cards) Browse(project string, query memory.Query, latest int) (found api.Found, err error) {
	if strings.TrimSpace(query.Text) != "" {
		return c.search(project, query)
	}
	if found.Repo, err = c.repoFor(project, query.Repo); err != nil {
		return found, err
	}
	cards, err := c.store.Latest(found.Repo.Name, latest)
	for _, card := range cards {
		found.Hits = append(found.Hits, card.Hit())
	}
	return found, err
}

// Latest implements api.Memory.
func (c *Cards) Latest(count int) (hits []memory.Hit, err error) {
	repos, err := c.store.Repos()
	for _, repo := range repos {
		found, err := c.Browse("", memory.Query{Repo: repo.Name}, count)
		if err != nil {
			return nil, err
		}
		hits = append(hits, found.Hits...)
	}
	return hits, err
}

// ContinueIn implements api.Memory.
func (c *Cards) ContinueIn(root string, card memory.Card) string {
	if filepath.IsAbs(card.Worktree) {
		if place := git.Identify(context.Background(), card.Worktree); place.IsWorktree() && place.Root == root && place.Checkout == card.Worktree {
			return card.Worktree
		}
	}
	return root
}

// Read implements api.Memory.
func (c *Cards) Read(sessionID string) (memory.Card, error) { return c.store.Read(sessionID) }

// History implements api.Memory.
func (c *Cards) History(sessionID string) ([]memory.Card, error) { return c.store.History(sessionID) }

// Edit implements api.Memory.
func (c *Cards) Edit(sessionID string, notes memory.Notes) error {
	defer c.wrote()
	_, err := c.store.Edit(sessionID, notes)
	return err
}

// Delete implements api.Memory.
func (c *Cards) Delete(sessionID string) error {
	defer c.wrote()
	return c.store.Delete(sessionID)
}

// Export implements api.Memory.
func (c *Cards) Export(out io.Writer, history bool) error { return c.store.Export(out, history) }

// Import implements api.Memory.
func (c *Cards) Import(in io.Reader) (memory.Imported, error) {
	defer c.wrote()
	return c.store.Import(settings.AsText(in))
}
