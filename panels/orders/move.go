package orders

import (
	"os"
	"slices"
	"strconv"

	"quay/panels/settings"
)

// ProjectIn says whose orders a folder holds, or "".
func ProjectIn(folder string) string {
	m := &Manager{folder: folder}
	if m.load(); len(m.board.Orders) == 0 {
		return ""
	}
	return m.board.Orders[0].Project
}

// Move adds the orders in one folder to those in another, which are project's. No manager may be open on
// either. An order keeps its number unless that is taken. If Move is cut short, it can be called again.
func Move(from, to, project string, moved func(path string) string) error {
	source, target := &Manager{folder: from}, &Manager{folder: to}
	source.load()
	if target.load(); len(source.board.Orders) == 0 {
		return source.board.Err()
	} else if target.board.Err() != nil {
		return target.board.Err()
	}
	ids, last := map[string]string{}, max(source.numbered, target.numbered)
	var missing []Order
	for _, o := range source.board.Orders {
		isCopy := func(other Order) bool { return other.Since.Equal(o.Since) && other.Title == o.Title }
		if at := slices.IndexFunc(target.board.Orders, isCopy); at >= 0 {
			ids[o.ID] = target.board.Orders[at].ID
			continue
		}
		ids[o.ID], missing = o.ID, append(missing, o)
		if _, taken := target.board.index(o.ID); taken {
			last++
			ids[o.ID] = idPrefix + strconv.Itoa(last)
		}
	}
	for _, o := range missing {
		o.ID, o.Project, o.Worktree = ids[o.ID], project, moved(o.Worktree)
		for i, id := range o.DependsOn {
			if renumbered, found := ids[id]; found {
				o.DependsOn[i] = renumbered
			}
		}
		if err := settings.SaveJSON(target.path(o.ID), formatVersion, o); err != nil {
			return err
		}
	}
	for _, o := range source.board.Orders {
		if err := os.Remove(source.path(o.ID)); err != nil {
			return err
		}
	}
	_ = os.Remove(from) // It stays while it holds a damaged order.
	return source.board.Err()
}
