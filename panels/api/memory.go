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
	if f.Repo.Name == "" {
		return "Nothing matched in any repo. Try other words."
	}
	if f.Repo.Cards == 0 {
		return fmt.Sprintf("Nothing matched: the repo %s has no cards yet.", f.Repo.Name)
	}
	return fmt.Sprintf("Nothing matched in the repo %s. Try other words.", f.Repo.Name)
}

// AddedHistory is the outcome of taking in conversations. Skipped counts damaged and unknown entries.
type AddedHistory struct {
	Conversations, Turns, Skipped int
	Stopped                       bool
}

func (a AddedHistory) String() string {
	text := fmt.Sprintf("Conversations added: %d. Turns: %d.", a.Conversations, a.Turns)
	if a.Skipped > 0 {
		text += fmt.Sprintf(" Unknown or damaged entries skipped: %d.", a.Skipped)
	}
	if a.Stopped {
		text += " Stopped before the end."
	}
	return text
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
	// Conversation returns the turns that are kept of a thread.
	Conversation(sessionID string) (memory.Conversation, error)
	// Resume reopens a thread's conversation in a new panel, or returns the panel that has it open.
	Resume(sessionID string) (id string, err error)
	// Touching lists the threads that changed the file at path, in any checkout of the project.
	Touching(project, path string) (Found, error)
	// Outside counts the project's conversations that AddHistory would read.
	Outside(project string) (int, error)
	// AddHistory takes in the conversations that were held outside Quay in the repository around dir.
	// Indexing has its progress, and StopAdding ends it early.
	AddHistory(dir string) (AddedHistory, error)
	StopAdding()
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
	Conversation(sessionID string) (memory.Conversation, error)
	// Capture saves the agent's notes as the card of its session. It does not change the agent's status.
	Capture(session string, notes memory.Notes) (memory.Card, error)
	// CaptureNothing notes that the session has nothing to hand over. If it ends
	// like that, Quay writes no card. A card that it has already stays.
	CaptureNothing(session string) error
}
