// Package next keeps each project's Next list: what the user means to do there.
package next

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/launch"
)

const (
	maxItems = 500
	// maxFinished and maxUndo are how many finished and deleted items are remembered.
	maxFinished = 50
	maxUndo     = 100
)

// Lists implements api.Next.
type Lists struct {
	workspace feature.Workspace
	launcher  *launch.Launcher

	// editing is held from reading a file to showing the result. It guards deleted.
	editing sync.Mutex
	deleted map[string][]deletedItem
	// shown has the api.NextList of each project that has been read.
	shown sync.Map
}

type deletedItem struct {
	api.NextItem
	index int
}

// New reads no list yet.
func New(workspace feature.Workspace, launcher *launch.Launcher) *Lists {
	return &Lists{workspace: workspace, launcher: launcher, deleted: map[string][]deletedItem{}}
}

// Shown returns a project's list as it was last read.
func (l *Lists) Shown(project string) api.NextList {
	shown, _ := l.shown.Load(project)
	list, _ := shown.(api.NextList)
	return list
}

// Read implements api.Next.
func (l *Lists) Read(project string) (api.NextList, error) {
	return l.edit(project, func(*draft) error { return nil })
}

// Add implements api.Next.
func (l *Lists) Add(project, title, content string) (int, error) {
	item, err := NewItem(title, content)
	if err != nil {
		return 0, err
	}
	list, err := l.edit(project, func(d *draft) error {
		if d.countOpen() >= maxItems {
			return fmt.Errorf("The Next list is full at %d items. Finish or delete one first.", maxItems)
		}
		d.items = append(d.items, item)
		return nil
	})
	return len(list.Open()), err
}

// Edit implements api.Next.
func (l *Lists) Edit(project, id, title, content string) error {
	edited, err := NewItem(title, content)
	if err != nil {
		return err
	}
	return l.editItem(project, id, func(d *draft, i int) { d.items[i].Title, d.items[i].Content = edited.Title, edited.Content })
}

// Move implements api.Next.
func (l *Lists) Move(project, id string, step int) error {
	return l.editItem(project, id, func(d *draft, i int) {
		item := d.items[i]
		d.items = slices.Insert(slices.Delete(d.items, i, i+1), min(max(i+step, 0), len(d.items)-1), item)
	})
}

// Finish implements api.Next.
func (l *Lists) Finish(project, id string, done bool) error {
	return l.editItem(project, id, func(d *draft, i int) { d.items[i].Done = done })
}

// Delete implements api.Next.
func (l *Lists) Delete(project, id string) error {
	return l.editItem(project, id, func(d *draft, i int) {
		d.deleted = append(d.deleted, deletedItem{d.items[i], i})
		d.items = slices.Delete(d.items, i, i+1)
	})
}

// UndoDelete implements api.Next.
func (l *Lists) UndoDelete(project string) error {
	_, err := l.edit(project, func(d *draft) error {
		if len(d.deleted) == 0 {
			return errors.New("No Next item has been deleted.")
		}
		last := d.deleted[len(d.deleted)-1]
		d.items, d.deleted = slices.Insert(d.items, min(last.index, len(d.items)), last.NextItem), d.deleted[:len(d.deleted)-1]
		return nil
	})
	return err
}

// Run implements api.Next.
func (l *Lists) Run(project string, item api.NextItem, spec api.Spec) (string, error) {
	if spec.Kind == "" {
		spec.Kind = l.launcher.FirstAgent(project)
	}
	if err := l.launcher.CheckTakesBrief(spec.Kind); err != nil {
		return "", err
	}
	spec.Prompt, spec.Relayed = cmp.Or(spec.Prompt, item.Briefing()), true
	id, err := l.workspace.Start(feature.Request{Spec: spec, Task: spec.Prompt})
	if err == nil {
		// The agent runs whether or not the item is still there to say so.
		_ = l.editItem(project, item.ID, func(d *draft, i int) { d.items[i].Panel = id })
	}
	return id, err
}
