package api

import (
	"fmt"
	"io"

	"quay/memory"
)

// Found is the outcome of a search of memory.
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

// Memory is the user's way to the cards. Its methods block, apart from Revision and Indexing.
type Memory interface {
	// Revision grows with each write.
	Revision() int64
	// Indexing says how far the latest long run of indexing has come, and whether it is still going.
	Indexing() (memory.Progress, bool)
	// RepoOf returns the repository of a project, and Repos all that have cards.
	RepoOf(project string) (memory.Repo, error)
	Repos() ([]memory.Repo, error)
	// Search looks in the repository that the query names, or else in the one around dir.
	Search(dir string, query memory.Query) (Found, error)
	// Browse searches a project, except that a query without text gives so many of the latest cards.
	Browse(project string, query memory.Query, latest int) (Found, error)
	// Latest returns so many of the latest threads of each repository.
	Latest(count int) ([]memory.Hit, error)
	// Read returns a thread's current card, and History all of them, the current one last.
	Read(sessionID string) (memory.Card, error)
	History(sessionID string) ([]memory.Card, error)
	// ContinueIn returns the folder in which to go on with a card of the repository at root: the worktree
	// that its session was in, while that is still one of the repository's. An imported card may name any folder.
	ContinueIn(root string, card memory.Card) string
	// Edit adds the user's version of a card to its thread.
	Edit(sessionID string, notes memory.Notes) error
	// Delete removes a thread with its history, for good.
	Delete(sessionID string) error
	// Export writes the current cards, or with history all of them, as JSON Lines.
	Export(out io.Writer, history bool) error
	// Import adds all the cards of an export, or none.
	Import(in io.Reader) (memory.Imported, error)
}

// AgentMemory is an agent's way to them. Its methods block. Some CLIs name their session only
// after a turn and in their tool calls, so what a call says is passed on as session.
type AgentMemory interface {
	// Brief tells the agent what the latest cards of its project are about. It is empty if there are none.
	Brief() string
	// Search looks in the agent's own project, unless the query names a repository.
	Search(memory.Query) (Found, error)
	Read(sessionID string) (memory.Card, error)
	// Capture saves the agent's notes as the card of its session. It does not change the agent's status.
	Capture(session string, notes memory.Notes) (memory.Card, error)
	// CaptureNothing notes that the session has nothing to hand over. If it ends
	// like that, Quay writes no card. A card that it has already stays.
	CaptureNothing(session string) error
}
