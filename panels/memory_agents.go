package panels

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"quay/agents"
	"quay/memory"
)

// briefCards is how many of the latest cards a new agent is told about.
const briefCards = 5

// thread is what memory knows of the session that an agent is in. The workspace's lock guards it.
type thread struct {
	// ID is set at the first capture, so that it holds even if the CLI names its session only later.
	ID string
	// Key names this one session, and stands in for the CLI's name where there is none.
	Key string
	// NothingAt is the turn in which the agent said that it has nothing to hand over, plus one.
	NothingAt int
	// FollowsAnother is set for a session after the program's first, and Prompted at a session's first prompt.
	FollowsAnother, Prompted bool
}

// threadID is short enough for a model to copy. It follows from the CLI's own session id where there is one, so a
// resumed session goes on with its thread.
func (w *Workspace) threadID(p *panel, sessionID string) string {
	digest := sha256.Sum256([]byte(w.identities.Origin(p.project.dir) + "\x00" + sessionID))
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
	var seen sighting
	err := w.inSession(id, session, func(p *panel, r *run) {
		seen = w.sight(p, r, r.tracker.Session())
		r.thread.ID, r.thread.NothingAt = seen.ID, 0
	})
	if err != nil {
		return memory.Card{}, err
	}
	repo, err := w.memory.store.Claim(seen.project)
	if err != nil {
		return memory.Card{}, err
	}
	seen.Repo = repo.Name
	card := memory.Card{Repo: seen.Repo, Notes: notes, Agent: seen.Agent, Worktree: seen.Worktree, Author: memory.ByAgent}
	if card.SessionID, err = w.memory.store.ThreadOf(seen.Session); err != nil {
		return card, err
	}
	defer w.memory.wrote()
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
