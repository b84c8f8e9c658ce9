package panels

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"log/slog"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"quay/agents"
	"quay/agents/status"
	"quay/memory"
)

// trackPause gathers the changes of a busy session into one write.
const trackPause = 100 * time.Millisecond

// sessionLog keeps what has been seen of the agents' sessions on disk, so that a crash loses no automatic card.
type sessionLog struct {
	// mu is held from looking at a session until that is written, so that a session's end is written last.
	// It is taken before the workspace's lock.
	mu sync.Mutex
	// tracked is what the store has of each session that goes on, by its key.
	tracked map[string]sighting
}

// sighting is what was seen of a session at one moment, under the workspace's lock.
type sighting struct {
	memory.Session
	project, dir string
	// codexHome is set if the files that the session changed are to be read from Codex's own record.
	codexHome string
}

// key names the session in the store until its card is written.
func (t *thread) key() string {
	if t.Key == "" {
		t.Key = rand.Text()
	}
	return t.Key
}

// sight describes a session of r's. It says nothing but the session's names if the agent has nothing to hand over.
func (w *Workspace) sight(p *panel, r *run, session status.Session) sighting {
	seen := sighting{project: p.project.dir, dir: p.spec.Dir}
	seen.Key, seen.Conversation, seen.Agent = r.thread.key(), session.ID, p.cli.Title
	if p.spec.place.IsWorktree() {
		seen.Worktree = p.spec.place.Checkout
	}
	seen.ID = cmp.Or(r.thread.ID, w.threadID(p, cmp.Or(session.ID, seen.Key)))
	if r.thread.NothingAt == r.tracker.State().Turns+1 && len(session.Files) == 0 {
		return seen
	}
	seen.Task, seen.LastAnswer, seen.Touched = session.Task, session.LastAnswer, session.Files
	if sender, body, cut := strings.Cut(seen.Task, "] "); cut && strings.HasPrefix(sender, "[from ") {
		seen.Task = body // The task came as a message, whose prefix would make a poor title.
	}
	if p.cli.Signals.Has(agents.CodexNotify) && !seen.Empty() {
		seen.codexHome = r.conversation.Store.Root
	}
	return seen
}

// followSessions writes the cards of the sessions that ended unseen, and from then on tracks those that go on.
func (w *Workspace) followSessions() {
	log := &w.memory.sessions
	ongoing := func() map[string]sighting {
		sessions := map[string]sighting{}
		w.mu.Lock()
		defer w.mu.Unlock()
		for p := range w.allPanels {
			if p.cli.IsAgent() && p.isRunning() {
				if p.run.thread.Key == "" {
					w.changed() // It is about to get one, which the keeper's note must have.
				}
				seen := w.sight(p, p.run, p.run.tracker.Session())
				sessions[seen.Key] = seen
			}
		}
		return sessions
	}
	w.finish(func() {
		log.mu.Lock()
		defer log.mu.Unlock()
		sessions := ongoing()
		recovered, err := w.memory.store.Recover(func(key string) bool { return sessions[key].Key != "" })
		if err != nil {
			slog.Warn("saving the cards of sessions that were cut off", "error", err)
		}
		if recovered {
			w.memory.wrote()
		}
	})
	w.follow(trackPause, func() {
		log.mu.Lock()
		defer log.mu.Unlock()
		for key, seen := range ongoing() {
			if was, tracked := log.tracked[key]; reflect.DeepEqual(was, seen) || !tracked && seen.Empty() {
				continue
			}
			// A failure waits for the session's next change, and is reported if its end meets it too.
			log.tracked[key] = seen
			if err := w.memory.write(seen, w.memory.store.Track); err != nil {
				slog.Warn("tracking a session", "error", err)
			}
		}
	})
}

// concludeSession saves the card of a session that has ended. It is called under the lock, and a quit or a restart waits for it.
func (w *Workspace) concludeSession(p *panel, r *run, ended status.Session) {
	seen, name, unused := w.sight(p, r, ended), p.name, r.thread.ID == "" && r.thread.NothingAt == 0
	if r.thread = (thread{FollowsAnother: true}); unused && seen.Empty() {
		return
	}
	w.finish(func() {
		log := &w.memory.sessions
		log.mu.Lock()
		defer log.mu.Unlock()
		defer w.memory.wrote()
		delete(log.tracked, seen.Key)
		if err := w.memory.write(seen, w.memory.store.Conclude); err != nil {
			slog.Warn("saving a session's card", "error", err)
			w.update(func() { w.notice(fmt.Sprintf("No memory card was saved for %s. %v", name, err)) })
		}
	})
}

// write completes a sighting with what needs the disk, and gives it to save.
func (m *Memory) write(seen sighting, save func(memory.Session) error) error {
	repo, err := m.store.Claim(seen.project)
	if err != nil {
		return err
	}
	if seen.codexHome != "" {
		seen.Touched = status.CodexRolloutFiles(seen.codexHome, seen.Conversation)
	}
	seen.Repo, seen.Touched = repo.Name, relativePaths(seen.dir, seen.Touched)
	return save(seen.Session)
}

// relativePaths writes the files under dir without it, so that they mean the same in every worktree.
func relativePaths(dir string, files []string) []string {
	files = slices.Clone(files)
	for i, file := range files {
		if relative, err := filepath.Rel(dir, file); err == nil && filepath.IsLocal(relative) {
			files[i] = filepath.ToSlash(relative)
		}
	}
	return files
}
