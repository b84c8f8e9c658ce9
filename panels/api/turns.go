package api

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"quay/panels/git/diff"
)

// WhatUndoLeaves is said with every undo.
const WhatUndoLeaves = "Ignored files, commits, git's index and anything outside the checkout stay as they are."

// Turn is one spell of an agent's work, from a prompt to its answer, as `quay turns --json` prints it.
type Turn struct {
	Number int       `json:"turn"`
	Task   string    `json:"task"`
	Began  time.Time `json:"began"`
	// Ended is zero while the turn runs.
	Ended   time.Time  `json:"ended,omitzero"`
	Files   []TurnFile `json:"files"`
	LeftOut []LeftOut  `json:"left_out"`
	// Undone is set once all its files have been undone.
	Undone bool `json:"undone"`
	// Problem says why its files are not known.
	Problem string `json:"problem,omitempty"`
}

// TurnFile is a file that a turn changed. Its path starts at the top of the checkout.
type TurnFile struct {
	Path string `json:"path"`
	// Change is "added", "modified" or "deleted".
	Change string `json:"change"`
	Undone bool   `json:"undone,omitempty"`
}

// LeftOut is a file that changed, and whose contents are not recorded.
type LeftOut struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

func (l LeftOut) String() string { return diff.Visible(l.Path) + " (" + l.Why + ")" }

// UndoRequest names a turn. With no Turn, an undo is of the last one that has files to
// take back, and a redo of the one that was last undone.
type UndoRequest struct {
	// Panel is a reference.
	Panel string
	Turn  int
	Redo  bool
	// WithDiff asks for the plan's Diff.
	WithDiff bool
}

// UndoPlan is what an undo or a redo would do to the files as they are now.
type UndoPlan struct {
	// UndoRequest has the panel's id and the turn's number.
	UndoRequest
	Name, Task string
	Files      []UndoFile
	LeftOut    []LeftOut
	// Diff leads from the present files to the planned ones. It is empty if that is too much to show.
	Diff []diff.File
}

// UndoFile is one file of a plan.
type UndoFile struct {
	Path string
	// Action is "restore", "delete", "bring back" or, for a file that keeps later edits, "merge".
	Action string
	// Conflict says why the file cannot be done. Doubt says why the change may be somebody
	// else's, so that it is done only if the user chooses it. Both follow the path in a sentence.
	Conflict, Doubt string
	// Caution is what the user should know of a file that is done all the same. It follows the path too.
	Caution string
	// Seen stands for the present and the planned contents.
	Seen string
}

// Warning is whichever of Conflict, Doubt and Caution matters most, or "".
func (f UndoFile) Warning() string { return cmp.Or(f.Conflict, f.Doubt, f.Caution) }

// Obstacle is the sentence on a file that is not done unasked, or "".
func (f UndoFile) Obstacle() string {
	if why := cmp.Or(f.Conflict, f.Doubt); why != "" {
		return fmt.Sprintf("%s %s.", diff.Visible(f.Path), why)
	}
	return ""
}

// Turns is the record of what agents did to their checkouts' files. Its methods block.
type Turns interface {
	// List returns an agent's recorded turns, oldest first.
	List(ctx context.Context, reference string) ([]Turn, error)
	Plan(context.Context, UndoRequest) (UndoPlan, error)
	// Undo carries out a plan for the chosen paths, tells the agent, and returns a sentence on what it did. With
	// no paths it does all the files, or none if one has an obstacle. It refuses if one has changed since the plan.
	Undo(seen UndoPlan, paths []string) (string, error)
}
