package cards

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"

	"quay/memory"
	"quay/panels/api"
	"quay/panels/folder"
	"quay/panels/git"
	"quay/panels/settings"
)

// historyBatchBytes of talk go into one write, which bounds memory and what a stop has to wait for.
const historyBatchBytes = 1 << 20

// Surroundings is what Cards needs in order to read the CLIs' own files.
type Surroundings struct {
	Settings func() *settings.Settings
	// Environment is that of a project's terminals.
	Environment func(project string) []string
	// Origin is a name for a project that its moves do not change.
	Origin func(project string) string
}

// adding is the one run of AddHistory that may go on.
type adding struct {
	mu   sync.Mutex
	stop context.CancelFunc
}

func (a *adding) begin() (ctx context.Context, end func(), err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stop != nil {
		return nil, nil, errors.New("Conversations are being added already. Wait for that to end.")
	}
	ctx, cancel := context.WithCancel(context.Background())
	a.stop = cancel
	return ctx, func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		cancel()
		a.stop = nil
	}, nil
}

// StopAdding implements api.Memory.
func (c *Cards) StopAdding() {
	c.adding.mu.Lock()
	defer c.adding.mu.Unlock()
	if c.adding.stop != nil {
		c.adding.stop()
	}
}

// checkouts tells which checkout of one repository a folder is in.
type checkouts struct {
	root string
	// dirs has the root last, since a worktree may be inside it.
	dirs  []string
	known map[string]string
}

func checkoutsOf(ctx context.Context, root string) checkouts {
	c := checkouts{root: root, known: map[string]string{}}
	trees, _ := git.Worktrees(ctx, git.Identify(ctx, root)) // A plain folder has none.
	for _, tree := range trees {
		c.dirs = append(c.dirs, tree.Dir)
	}
	c.dirs = append(c.dirs, root)
	return c
}

// around returns "" for a folder of another project, even one that is inside this one's.
func (c checkouts) around(ctx context.Context, dir string) string {
	checkout, known := c.known[dir]
	if known {
		return checkout
	}
	at := slices.IndexFunc(c.dirs, func(parent string) bool {
		relative, err := filepath.Rel(parent, dir)
		return err == nil && filepath.IsLocal(relative)
	})
	if at >= 0 && (folder.IsGone(dir) && git.Identify(ctx, c.root).IsRepository() || git.Identify(ctx, dir).Root == c.root) {
		checkout = c.dirs[at]
	}
	c.known[dir] = checkout
	return checkout
}

// unread lists the conversations of the project at root that memory has not read as they are now, and counts
// the stores that cannot be read.
func (c *Cards) unread(ctx context.Context, root string, repo memory.Repo) (unread []memory.Transcript, failed int, err error) {
	places, env, origin := checkoutsOf(ctx, root), c.around.Environment(root), c.around.Origin(root)
	for _, cli := range c.around.Settings().Catalog() {
		if cli.Archive == nil {
			continue
		}
		for stored, err := range cli.Archive.All(cli.StoreFor(root, env)) {
			if ctx.Err() != nil {
				return nil, failed, nil
			} else if err != nil {
				slog.Warn("listing conversations", "error", err)
				failed++
			} else if checkout := places.around(ctx, filepath.Clean(stored.Dir)); checkout != "" {
				seen := memory.Session{
					ID: threadID(cli.Kind, origin, stored.ID), Conversation: stored.ID, Repo: repo.Name,
					Agent: cli.Title, Kind: string(cli.Kind), Dir: filepath.Clean(stored.Dir), File: stored.File, Project: root,
				}
				if checkout != root {
					seen.Worktree = checkout
				}
				unread = append(unread, memory.Transcript{Session: seen, Stamp: cli.Archive.Stamp(stored.File, stored.ID)})
			}
		}
	}
	unread, err = c.store.Unread(unread)
	return unread, failed, err
}

// Outside implements api.Memory.
func (c *Cards) Outside(project string) (int, error) {
	if !c.keepsTurns(project) {
		return 0, nil
	}
	repo, err := c.store.RepoAt(project)
	if err != nil {
		return 0, err
	}
	sessions, _, err := c.unread(context.Background(), project, repo)
	return len(sessions), err
}

// AddHistory implements api.Memory.
func (c *Cards) AddHistory(dir string) (added api.AddedHistory, err error) {
	root := git.Identify(context.Background(), dir).Root
	if !c.keepsTurns(root) {
		return added, errors.New("This project keeps no conversations: turn that on in its Workspace Settings first.")
	}
	ctx, end, err := c.adding.begin()
	if err != nil {
		return added, err
	}
	defer end()
	repo, err := c.store.Claim(c.locate(dir))
	if err != nil {
		return added, err
	}
	sessions, failed, err := c.unread(ctx, root, repo)
	if err != nil {
		return added, err
	}
	defer c.wrote()
	added, err = c.add(ctx, sessions)
	added.Skipped += failed
	if added.Stopped = ctx.Err() != nil; err != nil || added.Turns == 0 || added.Stopped {
		return added, err
	}
	// All is stored by now, so a stop leaves only the index to be finished in the background.
	indexed := make(chan error, 1)
	go func() { indexed <- c.store.Index(repo.Name) }()
	select {
	case err = <-indexed:
	case <-ctx.Done():
	}
	return added, err
}

func (c *Cards) add(ctx context.Context, sessions []memory.Transcript) (added api.AddedHistory, err error) {
	report := func(done int) { c.report(memory.Progress{Done: done, Total: len(sessions), Adding: true}) }
	defer report(len(sessions))
	for done := 0; done < len(sessions) && ctx.Err() == nil; {
		report(done)
		var batch []memory.Transcript
		for size := 0; done < len(sessions) && size < historyBatchBytes && ctx.Err() == nil; done++ {
			t, skipped, err := c.read(sessions[done].Session)
			if added.Skipped += skipped; err != nil {
				slog.Warn("reading a conversation", "error", err)
				added.Skipped++
				continue
			}
			batch = append(batch, t)
			for _, turn := range t.Turns {
				size += len(turn.Prompt) + len(turn.Answer)
			}
		}
		kept, err := c.store.AddTranscripts(batch)
		if err != nil {
			return added, fmt.Errorf("%w %s", err, added)
		}
		added.Conversations, added.Turns = added.Conversations+kept.Conversations, added.Turns+kept.Turns
	}
	return added, nil
}

// Conversation implements api.Memory.
func (c *Cards) Conversation(sessionID string) (memory.Conversation, error) {
	return c.store.Conversation(sessionID)
}

// Touching implements api.Memory.
func (c *Cards) Touching(project, path string) (found api.Found, err error) {
	if found.Repo, err = c.store.RepoAt(project); err != nil {
		return found, err
	}
	// A card names a file from its checkout's top, whichever checkout that was.
	names := []string{path}
	for _, dir := range checkoutsOf(context.Background(), project).dirs {
		names = append(names, relativePaths(dir, project, []string{path})...)
	}
	found.Hits, err = c.store.Touching(found.Repo.Name, names...)
	return found, err
}
