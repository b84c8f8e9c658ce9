package panels

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"quay/memory"
	"quay/memory/secret"
	"quay/panels/git"
	"quay/panels/settings"
)

// Memory is the user's way to the cards. A workspace has one, and while no Quay runs a command opens its own.
// Its methods use the disk, apart from Revision and Indexing.
type Memory struct {
	store   *memory.Store
	changed func()
	// locate gives the path under which the cards of the project at root are kept.
	locate   func(root string) string
	sessions sessionLog
	revision atomic.Int64
	indexing atomic.Pointer[memory.Progress]
}

// OpenMemory touches no file yet. changed is called after each write, and as indexing gets on.
func OpenMemory(folders settings.Dirs, changed func()) *Memory {
	m := &Memory{changed: changed, sessions: sessionLog{tracked: map[string]sighting{}}}
	m.locate = func(root string) string { return m.keptUnder(folders.Data, root) }
	m.store = memory.New(filepath.Join(folders.Data, "memory"), func(progress memory.Progress) {
		m.indexing.Store(&progress)
		changed()
	})
	// A workspace knows its panels' variables too, and puts its own Mask here.
	known := sync.OnceValue(func() *secret.Known {
		known := new(secret.Known)
		for _, project := range settings.Open(folders.Config).Current().Projects {
			known.AddVariables(project.Env)
		}
		return known
	})
	m.store.Mask = func(text string) string { return known().Mask(text) }
	return m
}

// Close releases the files.
func (m *Memory) Close() error { return m.store.Close() }

// Revision grows with each write.
func (m *Memory) Revision() int64 { return m.revision.Load() }

// Indexing says how far the latest long run of indexing has come, and whether it is still going.
func (m *Memory) Indexing() (memory.Progress, bool) {
	if progress := m.indexing.Load(); progress != nil {
		return *progress, progress.Done < progress.Total
	}
	return memory.Progress{}, false
}

func (m *Memory) wrote() {
	m.revision.Add(1)
	m.changed()
}

// RepoOf returns the repository of a project.
func (m *Memory) RepoOf(project string) (memory.Repo, error) { return m.store.RepoAt(project) }

// Repos lists the repositories that have cards.
func (m *Memory) Repos() ([]memory.Repo, error) { return m.store.Repos() }

// Found is the outcome of a search.
type Found struct {
	Repo memory.Repo
	Hits []memory.Hit
}

// NoMatch says plainly that the search found nothing.
func (f Found) NoMatch() string {
	if f.Repo.Cards == 0 {
		return fmt.Sprintf("Nothing matched: the repo %s has no cards yet.", f.Repo.Name)
	}
	return fmt.Sprintf("Nothing matched in the repo %s. Try other words.", f.Repo.Name)
}

// repoFor is the repository of that name, or with no name that of project.
func (m *Memory) repoFor(project, name string) (memory.Repo, error) {
	if name == "" {
		return m.store.RepoAt(project)
	}
	return m.store.RepoNamed(name)
}

// Search looks in the repository that the query names, and else in that of project.
func (m *Memory) Search(project string, query memory.Query) (found Found, err error) {
	if found.Repo, err = m.repoFor(project, query.Repo); err == nil {
		query.Repo = found.Repo.Name
		found.Hits, err = m.store.Search(query)
	}
	return found, err
}

// Browse is Search, except that a query without text gives so many of the latest cards.
func (m *Memory) Browse(project string, query memory.Query, latest int) (found Found, err error) {
	if strings.TrimSpace(query.Text) != "" {
		return m.Search(project, query)
	}
	if found.Repo, err = m.repoFor(project, query.Repo); err != nil {
		return found, err
	}
	cards, err := m.store.Latest(found.Repo.Name, latest)
	for _, card := range cards {
		found.Hits = append(found.Hits, card.Hit())
	}
	return found, err
}

// Latest returns so many of the latest threads of each repository.
func (m *Memory) Latest(count int) (hits []memory.Hit, err error) {
	repos, err := m.store.Repos()
	for _, repo := range repos {
		found, err := m.Browse("", memory.Query{Repo: repo.Name}, count)
		if err != nil {
			return nil, err
		}
		hits = append(hits, found.Hits...)
	}
	return hits, err
}

// SearchFrom is Search from any folder of a project, or of one of its worktrees.
func (m *Memory) SearchFrom(ctx context.Context, dir string, query memory.Query) (Found, error) {
	if query.Repo == "" {
		dir = m.locate(git.Identify(ctx, dir).Root)
	}
	return m.Search(dir, query)
}

// ContinueIn returns the folder in which to go on with a card of the repository at root: the worktree that its
// session was in, while that is still one of the repository's. An imported card may name any folder.
func (m *Memory) ContinueIn(root string, card memory.Card) string {
	if filepath.IsAbs(card.Worktree) {
		if place := git.Identify(context.Background(), card.Worktree); place.IsWorktree() && place.Root == root && place.Checkout == card.Worktree {
			return card.Worktree
		}
	}
	return root
}

// Read returns a thread's current card.
func (m *Memory) Read(sessionID string) (memory.Card, error) { return m.store.Read(sessionID) }

// History returns a thread's cards, the current one last.
func (m *Memory) History(sessionID string) ([]memory.Card, error) { return m.store.History(sessionID) }

// Edit adds the user's version of a card to its thread.
func (m *Memory) Edit(sessionID string, notes memory.Notes) error {
	defer m.wrote()
	_, err := m.store.Edit(sessionID, notes)
	return err
}

// Delete removes a thread with its history, for good.
func (m *Memory) Delete(sessionID string) error {
	defer m.wrote()
	return m.store.Delete(sessionID)
}

// Export writes the current cards, or with history all of them, as JSON Lines.
func (m *Memory) Export(out io.Writer, history bool) error { return m.store.Export(out, history) }

// Import adds all the cards of an export, or none.
func (m *Memory) Import(in io.Reader) (memory.Imported, error) {
	defer m.wrote()
	return m.store.Import(settings.AsText(in))
}
