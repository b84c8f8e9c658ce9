package panels_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/panels/api"
	. "quay/panels/panelstest"
)

func TestTheNextListKeepsItsOrder(t *testing.T) {
	t.Parallel()
	w := Open(t)
	for _, title := range []string{"a", "b", "c", "d"} {
		Must(w.User.Next.Add(w.Project, title, "about "+title))(t)
	}
	items, next := Must(w.User.Next.Read(w.Project))(t).Items, w.User.Next
	leaves := func(err error, want string) {
		t.Helper()
		Check(t, err)
		got := ""
		for _, item := range w.Snapshot().Project(w.Project).Next.Items {
			got += map[bool]string{false: item.Title, true: strings.ToUpper(item.Title)}[item.Done]
		}
		if got != want {
			t.Fatalf("the list is %s, with finished items in capitals, and not %s", got, want)
		}
	}
	leaves(next.Move(w.Project, items[2].ID, -9), "cabd")
	leaves(next.Finish(w.Project, items[0].ID, true), "cbdA")
	leaves(next.Finish(w.Project, items[2].ID, true), "bdCA")
	leaves(next.Move(w.Project, items[1].ID, 9), "dbCA")
	leaves(next.Delete(w.Project, items[3].ID), "bCA")
	Refused(t, next.Edit(w.Project, items[3].ID, "x", ""), "no longer")
	leaves(next.UndoDelete(w.Project), "dbCA")
	Refused(t, next.Edit(w.Project, items[1].ID, "two\nlines", ""), "one line")

	w.Reopen()
	id, err := w.User.Next.Run(w.Project, items[1], api.Spec{Dir: w.Project})
	leaves(err, "dbCA")
	if prompt, item := w.AgentIn(id).Prompt(), w.Snapshot().Project(w.Project).Next.Items[1]; prompt != "b\n\nabout b" || item.Panel != id {
		t.Errorf("%+v was run as %q", item, prompt)
	}
}

func TestANextListThatCannotBeReadIsLeftAlone(t *testing.T) {
	t.Parallel()
	w := Open(t)
	Must(w.User.Next.Add(w.Project, "precious", ""))(t)
	file := filepath.Join(w.Folders.Data, "next", Must(os.ReadDir(filepath.Join(w.Folders.Data, "next")))(t)[0].Name())
	const newer = `{"version": 99, "data": "precious"}`
	Check(t, os.WriteFile(file, []byte(newer), 0o600))
	_, err := w.Script.Next.Add(w.Project, "another", "")
	Refused(t, err, "upgrade Quay")
	if text, shown := Must(os.ReadFile(file))(t), w.Snapshot().Project(w.Project).Next; string(text) != newer || shown.Problem == "" {
		t.Errorf("the file holds %s, and the window has %+v", text, shown)
	}
}
