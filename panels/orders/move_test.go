package orders

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"quay/panels/settings"
)

func TestMovedOrdersJoinThoseThatAreThereOnce(t *testing.T) {
	from, to := &Manager{folder: t.TempDir()}, &Manager{folder: t.TempDir()}
	file := func(d *Manager, n, title, worktree string, after ...string) {
		o := Order{ID: idPrefix + n, Project: "/old", Brief: Brief{Title: title, DependsOn: after}, Worktree: worktree, Since: time.Unix(1, 0)}
		if err := settings.SaveJSON(d.path(o.ID), formatVersion, o); err != nil {
			t.Fatal(err)
		}
	}
	file(to, "1", "present", "")
	// The second time is as if the first had stopped before it removed anything.
	for range 2 {
		file(from, "1", "first", "/old/tree")
		file(from, "2", "second", "", idPrefix+"1")
		if err := Move(from.folder, to.folder, "/new", func(path string) string { return strings.Replace(path, "old", "new", 1) }); err != nil {
			t.Fatal(err)
		}
	}
	to.load()
	var got string
	for _, o := range to.board.Orders {
		got += fmt.Sprintln(o.ID, o.Title, o.Project, o.Worktree, o.DependsOn)
	}
	if got = strings.ReplaceAll(got, idPrefix, ""); got != "1 present /old  []\n2 second /new  [3]\n3 first /new /new/tree []\n" || ProjectIn(from.folder) != "" {
		t.Errorf("the orders are:\n%s", got)
	}
}
