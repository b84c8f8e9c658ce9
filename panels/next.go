package panels

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"quay/panels/settings"
)

// The limits of a Next list. A briefing must fit on a command line.
const (
	MaxTitleLength = 200 // characters
	MaxBriefBytes  = 100_000
	maxNextItems   = 500
	// maxFinished and maxUndo are how many finished and deleted items are remembered.
	maxFinished = 50
	maxUndo     = 100

	nextFormat = 1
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
	// Err says why the list cannot be read. Its file is then left alone.
	Err error
}

// Open returns the items that are not finished.
func (l NextList) Open() []NextItem { return l.Items[:countOpen(l.Items)] }

func countOpen(items []NextItem) int {
	if i := slices.IndexFunc(items, func(item NextItem) bool { return item.Done }); i >= 0 {
		return i
	}
	return len(items)
}

// nextLists holds the lists that have been read, by project.
type nextLists struct {
	// editing is held from reading a file to publishing the result, and is
	// taken before the workspace's lock.
	editing sync.Mutex
	// deleted is guarded by editing, and shown by the workspace's lock.
	deleted map[string][]deletedItem
	shown   map[string]NextList
}

type deletedItem struct {
	NextItem
	index int
}

// nextFile is a list on disk. Project is there for whoever opens the file.
type nextFile struct {
	Project string     `json:"project"`
	Items   []NextItem `json:"items"`
}

// nextEdit is a list while it is being changed.
type nextEdit struct {
	items   []NextItem
	deleted []deletedItem
}

func (w *Workspace) nextPath(project string) string {
	return filepath.Join(w.config.Folders.Data, "next", folderKey(project)+".json")
}

// editNext applies a change to the list on disk, and shows it only once it is saved.
func (w *Workspace) editNext(project string, change func(*nextEdit) error) (NextList, error) {
	w.next.editing.Lock()
	defer w.next.editing.Unlock()
	publish := func(list NextList) NextList {
		w.update(func() { w.next.shown[project] = list })
		return list
	}
	stored, err := settings.LoadJSON[nextFile](w.nextPath(project), nextFormat)
	if err != nil {
		return publish(NextList{Err: err}), err
	}
	edit := nextEdit{slices.Clone(stored.Items), slices.Clone(w.next.deleted[project])}
	if err := change(&edit); err != nil {
		return NextList{}, err
	}
	slices.SortStableFunc(edit.items, func(a, b NextItem) int { return cmp.Compare(a.rank(), b.rank()) })
	edit.items = edit.items[:min(len(edit.items), countOpen(edit.items)+maxFinished)]
	if !slices.Equal(edit.items, stored.Items) {
		if err := settings.SaveJSON(w.nextPath(project), nextFormat, nextFile{project, edit.items}); err != nil {
			return NextList{}, err
		}
	}
	w.next.deleted[project] = edit.deleted[max(0, len(edit.deleted)-maxUndo):]
	return publish(NextList{Items: edit.items, CanUndo: len(edit.deleted) > 0}), nil
}

func (item NextItem) rank() int {
	if item.Done {
		return 1
	}
	return 0
}

// editItem is editNext for a change to the item with that id, at index i.
func (w *Workspace) editItem(project, id string, change func(e *nextEdit, i int)) error {
	_, err := w.editNext(project, func(e *nextEdit) error {
		i := slices.IndexFunc(e.items, func(item NextItem) bool { return item.ID == id })
		if i < 0 {
			return errors.New("That item is no longer on the Next list.")
		}
		change(e, i)
		return nil
	})
	return err
}

// The methods below take a project's id, which need not be open. All of them block.

// Next reads a project's list.
func (w *Workspace) Next(project string) (NextList, error) {
	return w.editNext(project, func(*nextEdit) error { return nil })
}

// AddNext puts an item at the end of the list, and returns its number.
func (w *Workspace) AddNext(project, title, content string) (int, error) {
	item, err := newNextItem(title, content)
	if err != nil {
		return 0, err
	}
	list, err := w.editNext(project, func(e *nextEdit) error {
		if countOpen(e.items) >= maxNextItems {
			return fmt.Errorf("The Next list is full at %d items. Finish or delete one first.", maxNextItems)
		}
		e.items = append(e.items, item)
		return nil
	})
	return len(list.Open()), err
}

// EditNext rewrites an item.
func (w *Workspace) EditNext(project, id, title, content string) error {
	edited, err := newNextItem(title, content)
	if err != nil {
		return err
	}
	return w.editItem(project, id, func(e *nextEdit, i int) { e.items[i].Title, e.items[i].Content = edited.Title, edited.Content })
}

// MoveNext moves an item down the list by step places, or up if that is negative.
func (w *Workspace) MoveNext(project, id string, step int) error {
	return w.editItem(project, id, func(e *nextEdit, i int) {
		item := e.items[i]
		e.items = slices.Insert(slices.Delete(e.items, i, i+1), min(max(i+step, 0), len(e.items)-1), item)
	})
}

// FinishNext marks an item as done, or as open again.
func (w *Workspace) FinishNext(project, id string, done bool) error {
	return w.editItem(project, id, func(e *nextEdit, i int) { e.items[i].Done = done })
}

// DeleteNext removes an item. UndoDeleteNext brings it back while Quay runs.
func (w *Workspace) DeleteNext(project, id string) error {
	return w.editItem(project, id, func(e *nextEdit, i int) {
		e.deleted = append(e.deleted, deletedItem{e.items[i], i})
		e.items = slices.Delete(e.items, i, i+1)
	})
}

// UndoDeleteNext puts the last deleted item back in its place.
func (w *Workspace) UndoDeleteNext(project string) error {
	_, err := w.editNext(project, func(e *nextEdit) error {
		if len(e.deleted) == 0 {
			return errors.New("No Next item has been deleted.")
		}
		last := e.deleted[len(e.deleted)-1]
		e.items, e.deleted = slices.Insert(e.items, min(last.index, len(e.items)), last.NextItem), e.deleted[:len(e.deleted)-1]
		return nil
	})
	return err
}

// RunNext starts an agent on an item, which stays on the list until it is
// finished. The prompt defaults to the item's briefing, and the kind to the first
// agent that is installed.
func (w *Workspace) RunNext(project string, item NextItem, spec Spec) (string, error) {
	if spec.Kind == "" {
		w.FindCLIs()
		found := w.Snapshot().CLIs
		spec.Kind = found[max(0, slices.IndexFunc(found, func(cli FoundCLI) bool { return cli.IsAgent() && cli.Path != "" }))].Kind
	}
	if err := w.checkTakesBrief(spec.Kind); err != nil {
		return "", err
	}
	spec.Prompt = cmp.Or(spec.Prompt, item.Briefing())
	spec.task = spec.Prompt
	id, err := w.NewPanel(spec)
	if err == nil {
		// The agent runs whether or not the item is still there to say so.
		_ = w.editItem(project, item.ID, func(e *nextEdit, i int) { e.items[i].Panel = id })
	}
	return id, err
}

func newNextItem(title, content string) (NextItem, error) {
	item := NextItem{ID: newPanelID("next"), Title: strings.TrimSpace(title), Content: tidyBrief(content)}
	switch length := utf8.RuneCountInString(item.Title); {
	case length == 0:
		return item, errors.New("A Next item needs a title.")
	case length > MaxTitleLength:
		return item, fmt.Errorf("The title has %d characters and the limit is %d. Put the details in its content.", length, MaxTitleLength)
	case strings.ContainsFunc(item.Title, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }):
		return item, errors.New("A title is one line, with no control characters. Put the details in its content.")
	}
	return item, checkBriefSize("content", item.Content)
}

func tidyBrief(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }

func checkBriefSize(what, text string) error {
	if len(text) > MaxBriefBytes {
		return fmt.Errorf("The %s has %d bytes and the limit is %d. Put the details in a file and name the file.", what, len(text), MaxBriefBytes)
	}
	return nil
}
