package api

import (
	"context"

	"quay/agents"
	"quay/panels/git/diff"
)

// ChangesKind is the kind of a panel that shows a checkout's changes. Its Opener is the agent that it was opened for.
const ChangesKind agents.Kind = "changes"

// Scope says which of a checkout's changes are meant: those of one Turn of an agent's Panel,
// else those after the record Since, else all that differs from Base.
type Scope struct {
	Project, Dir string
	// Base is as in git.ReadChanges.
	Base        string
	Panel       string
	Turn, Since int
}

// IsRecorded reports whether the changes come from the records of turns, and not from git.
func (s Scope) IsRecorded() bool { return s.Turn > 0 || s.Since > 0 }

// ScopedReview is the changes of a scope. If that is a recorded one, the Review has only its checkout and files.
type ScopedReview struct {
	Review
	Scope Scope
	// Record is the number of the record that the checkout's files matched, and Seen that of the last one
	// which the user has looked at. Both are 0 where no agent has worked.
	Record, Seen int
}

// ShownFile is a file of a diff as the user was shown it.
type ShownFile struct {
	Scope Scope
	// Head is the review's.
	Head string
	File diff.File
}

// Reviews is what a Changes panel does, beside landing the work. Its methods block.
type Reviews interface {
	// Show gives the keyboard to the Changes panel of the checkout around dir, which it opens beside
	// the focused pane if need be. panel is the agent whose turns it offers, or "".
	Show(dir, panel string) (id string, err error)
	// Read returns a scope's changes. The files named in wider get so many more lines of context.
	Read(ctx context.Context, scope Scope, wider map[string]int) (ScopedReview, error)
	// Sides returns the bytes of a file before and after its change. A side that it lacks is empty.
	Sides(context.Context, ShownFile) (before, after []byte, err error)
	// Discard takes back one hunk of a file, or with a hunk of -1 all its changes. It returns what TakeBack needs.
	Discard(shown ShownFile, hunk int) (record int, err error)
	TakeBack(checkout string, record int) error
	// MarkSeen notes that the user has looked at the checkout as of a record.
	MarkSeen(checkout string, record int) error
	// Viewed returns the marks of the files that the user is done with, and KeepViewed replaces them.
	Viewed(checkout string) ([]string, error)
	KeepViewed(checkout string, marks []string) error
}
