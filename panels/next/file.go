package next

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"quay/panels/api"
	"quay/panels/folder"
	"quay/panels/identity"
	"quay/panels/settings"
)

const formatVersion = 1

// file is a list on disk. Project is there for whoever opens the file.
type file struct {
	Project string         `json:"project"`
	Items   []api.NextItem `json:"items"`
}

// draft is a list while it is being changed.
type draft struct {
	items   []api.NextItem
	deleted []deletedItem
}

func (d *draft) countOpen() int { return len(api.NextList{Items: d.items}.Open()) }

func (l *Lists) folder() string { return filepath.Join(l.workspace.Folders.Data, "next") }

func (l *Lists) path(project string) string {
	return filepath.Join(l.folder(), folder.Key(project)+".json")
}

// edit applies a change to the list on disk, and shows it only once it is saved.
func (l *Lists) edit(project string, change func(*draft) error) (api.NextList, error) {
	l.editing.Lock()
	defer l.editing.Unlock()
	show := func(list api.NextList) api.NextList {
		l.shown.Store(project, list)
		l.workspace.Feed.Changed()
		return list
	}
	stored, err := settings.LoadJSON[file](l.path(project), formatVersion)
	if err != nil {
		return show(api.NextList{Problem: err.Error()}), err
	}
	d := draft{slices.Clone(stored.Items), slices.Clone(l.deleted[project])}
	if err := change(&d); err != nil {
		return api.NextList{}, err
	}
	finished := slices.DeleteFunc(slices.Clone(d.items), func(item api.NextItem) bool { return !item.Done })
	open := slices.DeleteFunc(d.items, func(item api.NextItem) bool { return item.Done })
	items := slices.Concat(open, finished[:min(len(finished), maxFinished)])
	if !slices.Equal(items, stored.Items) {
		if err := settings.SaveJSON(l.path(project), formatVersion, file{project, items}); err != nil {
			return api.NextList{}, err
		}
	}
	l.deleted[project] = d.deleted[max(0, len(d.deleted)-maxUndo):]
	return show(api.NextList{Items: items, CanUndo: len(d.deleted) > 0}), nil
}

// editItem is edit for a change to the item with that id, at index i.
func (l *Lists) editItem(project, id string, change func(d *draft, i int)) error {
	_, err := l.edit(project, func(d *draft) error {
		i := slices.IndexFunc(d.items, func(item api.NextItem) bool { return item.ID == id })
		if i < 0 {
			return errors.New("That item is no longer on the Next list.")
		}
		change(d, i)
		return nil
	})
	return err
}

// Store lets the lists follow a project that moves.
func (l *Lists) Store() identity.Store {
	return identity.Store{Name: "Next list", Paths: l.projects, Move: l.moveProject}
}

func (l *Lists) projects() (projects []string) {
	for _, path := range folder.List(l.folder(), ".json") {
		stored, _ := settings.LoadJSON[file](path, formatVersion) // A damaged one names no project.
		projects = append(projects, stored.Project)
	}
	return projects
}

func (l *Lists) moveProject(move identity.Move) error {
	old, err := l.Read(move.From)
	if err != nil || folder.IsGone(l.path(move.From)) {
		return err
	}
	_, err = l.edit(move.To, func(d *draft) error {
		d.items = identity.Union(old.Items, d.items, func(a, b api.NextItem) bool { return a.ID == b.ID })
		d.deleted = append(l.deleted[move.From], d.deleted...)
		delete(l.deleted, move.From)
		return nil
	})
	if err == nil {
		err = os.Remove(l.path(move.From))
	}
	_, _ = l.Read(move.From) // Whatever takes that path must be shown an empty list.
	return err
}
