package panels

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"quay/agents"
	"quay/agents/status"
	"quay/memory"
)

// briefCards is how many of the latest cards a new agent is told about.
const briefCards = 5

// thread is what memory knows of the session that an agent is in. The workspace's lock guards it.
type thread struct {
	// ID is set at the first capture, so that it holds even if the CLI names its session only later.
	ID string
	// NothingAt is the turn in which the agent said that it has nothing to hand over, plus one.
	NothingAt int
	// FollowsAnother is set for a session after the program's first, and Prompted at a session's first prompt.
	FollowsAnother, Prompted bool
}

// threadID is short enough for a model to copy. It follows from the CLI's own session id where there is one, so a
// resumed session goes on with its thread.
func (w *Workspace) threadID(p *panel, sessionID string) string {
	digest := sha256.Sum256([]byte(w.identities.Origin(p.project.dir) + "\x00" + cmp.Or(sessionID, rand.Text())))
	return fmt.Sprintf("%s-%x", p.cli.Kind, digest[:6])
}

// Memory returns the workspace's cards.
func (w *Workspace) Memory() *Memory { return w.memory }

var errNotRunning = errors.New("Your panel is no longer running.")

// inSession runs use under the lock for the live agent with that id. Codex names its session only after a turn and in
// its tool calls, so what a call says is passed on as session.
func (w *Workspace) inSession(id, session string, use func(*panel, *run)) error {
	err := errNotRunning
	if p, r := w.running(id); p != nil {
		w.signal(p, r, func() {
			if p.cli.Signals.Has(agents.CodexNotify) {
				r.tracker.EnterSession(session)
			}
			use(p, r)
			w.changed() // The keeper's note has the thread.
			err = nil
		})
	}
	return err
}

// Capture saves an agent's notes as the card of its session. It does not change the agent's status.
func (w *Workspace) Capture(id, session string, notes memory.Notes) (memory.Card, error) {
	card, project := memory.Card{Notes: notes, Author: memory.ByAgent}, ""
	err := w.inSession(id, session, func(p *panel, r *run) {
		r.thread.ID, r.thread.NothingAt = cmp.Or(r.thread.ID, w.threadID(p, r.tracker.Session().ID)), 0
		card.SessionID, card.Agent, card.Worktree, project = r.thread.ID, p.cli.Title, p.view().Worktree, p.project.dir
	})
	if err != nil {
		return card, err
	}
	repo, err := w.memory.store.Claim(project)
	if err != nil {
		return card, err
	}
	defer w.memory.wrote()
	card.Repo = repo.Name
	return w.memory.store.Save(card)
}

// CaptureNothing notes that an agent's session has nothing to hand over. If it ends like that, Quay writes no card.
// A card that it has already stays.
func (w *Workspace) CaptureNothing(id, session string) error {
	return w.inSession(id, session, func(_ *panel, r *run) { r.thread.NothingAt = r.tracker.State().Turns + 1 })
}

// Recall searches memory for an agent: in its own project, unless the query names a repository.
func (w *Workspace) Recall(id string, query memory.Query) (Found, error) {
	project := w.projectOfAgent(id)
	if project == "" {
		return Found{}, errNotRunning
	}
	return w.memory.Search(project, query)
}

// MemoryBrief tells an agent what the latest cards of its project are about. It is empty if there are none.
func (w *Workspace) MemoryBrief(id string) string {
	project := w.projectOfAgent(id)
	if project == "" {
		return ""
	}
	repo, err := w.memory.RepoOf(project)
	if err != nil {
		return "" // The agent's first use of a memory tool is told why.
	}
	latest, _ := w.memory.store.Latest(repo.Name, briefCards)
	return memory.Brief(latest, time.Now())
}

// missedBrief is the brief, at the first prompt of a session that the MCP server's instructions may not have told:
// a launch prompt can overtake them, and after /clear they are as old as the program.
func (w *Workspace) missedBrief(p *panel, r *run) string {
	w.mu.Lock()
	missed := !r.thread.Prompted && (r.thread.FollowsAnother || r.options.Prompt != "")
	r.thread.Prompted = true
	w.mu.Unlock()
	if !missed {
		return ""
	}
	return w.MemoryBrief(p.id)
}

// concludeSession saves the card of a session that has ended. It is called under the lock, and a quit or a restart waits for it.
func (w *Workspace) concludeSession(p *panel, r *run, ended status.Session) {
	was := r.thread
	r.thread = thread{FollowsAnother: true}
	if was.NothingAt == r.tracker.State().Turns+1 && len(ended.Files) == 0 {
		return
	}
	seen := memory.Session{ID: cmp.Or(was.ID, w.threadID(p, ended.ID)), Agent: p.cli.Title, Task: ended.Task, LastAnswer: ended.LastAnswer}
	seen.Worktree = p.view().Worktree
	if sender, body, cut := strings.Cut(seen.Task, "] "); cut && strings.HasPrefix(sender, "[from ") {
		seen.Task = body // The task came as a message, whose prefix would make a poor title.
	}
	if seen.Task == "" && seen.LastAnswer == "" && len(ended.Files) == 0 {
		return
	}
	project, dir, name, codexHome := p.project.dir, p.spec.Dir, p.name, r.conversation.Store.Root
	w.finish(func() {
		if p.cli.Signals.Has(agents.CodexNotify) {
			ended.Files = status.CodexRolloutFiles(codexHome, ended.ID)
		}
		seen.Touched = relativePaths(dir, ended.Files)
		if err := w.memory.conclude(project, seen); err != nil {
			slog.Warn("saving a session's card", "error", err)
			w.update(func() { w.notice(fmt.Sprintf("No memory card was saved for %s. %v", name, err)) })
		}
	})
}

func (m *Memory) conclude(project string, seen memory.Session) error {
	repo, err := m.store.Claim(project)
	if err != nil {
		return err
	}
	defer m.wrote()
	seen.Repo = repo.Name
	return m.store.Conclude(seen)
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
