package api

import (
	"slices"
	"strings"
)

// NextItem is something that the user means to do in a project.
type NextItem struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Content is the rest of the briefing.
	Content string `json:"content,omitempty"`
	Done    bool   `json:"done,omitempty"`
	// Panel is the agent that was last started on the item. It may have closed since.
	Panel string `json:"panel,omitempty"`
}

// Briefing is the launch prompt of an agent that runs the item.
func (item NextItem) Briefing() string { return strings.TrimSpace(item.Title + "\n\n" + item.Content) }

// NextList is a project's list as it stands: the open items in the user's
// order, then the finished ones, latest first.
type NextList struct {
	Items []NextItem
	// CanUndo is set when there is a deletion to take back.
	CanUndo bool
	// Problem says why the list cannot be read. Its file is then left alone.
	Problem string
}

// Open returns the items that are not finished.
func (l NextList) Open() []NextItem {
	if i := slices.IndexFunc(l.Items, func(item NextItem) bool { return item.Done }); i >= 0 {
		return l.Items[:i]
	}
	return l.Items
}

// Next is the Next list of any project, open or not. Its methods block.
type Next interface {
	Read(project string) (NextList, error)
	// Add puts an item at the end of the list, and returns its number.
	Add(project, title, content string) (int, error)
	Edit(project, id, title, content string) error
	// Move takes an item down the list by step places, or up if that is negative.
	Move(project, id string, step int) error
	// Finish marks an item as done, or as open again.
	Finish(project, id string, done bool) error
	// Delete removes an item. While Quay runs, UndoDelete puts the last deleted one back in its place.
	Delete(project, id string) error
	UndoDelete(project string) error
	// Run starts an agent on an item, which stays on the list until it is finished. The prompt
	// defaults to the item's briefing, and the kind to the first agent that is installed.
	Run(project string, item NextItem, spec Spec) (panel string, err error)
}
