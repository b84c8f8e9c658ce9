package panels_test

import (
	"testing"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/panelstest"
)

func TestNoTwoPanelsHaveOneName(t *testing.T) {
	t.Parallel()
	w := panelstest.Open(t)
	open := func(name, dir string) string {
		return panelstest.Must(w.User.Panels.New(api.Spec{Kind: agents.CustomCommand, Argv: []string{"cat"}, Name: name, Dir: dir}))(t)
	}
	first, second, elsewhere := open("t1", w.Project), open("T1", w.Project), open("t1", w.OpenProject())
	for name, id := range map[string]string{"t1": first, "T1-2": second, "t1-3": elsewhere} {
		if found := w.Panel(name); found.ID != id || found.Name != name {
			t.Errorf("%s refers to %s (%s)", name, found.Name, found.ID)
		}
	}
	_, err := w.Script.Panels.New(api.Spec{Kind: agents.Shell, Name: "t1", Dir: w.Project})
	panelstest.Refused(t, err, "Another panel is called t1")
	panelstest.Refused(t, w.User.Panels.Rename(second, "T1"), "Another panel is called")
	panelstest.Refused(t, w.User.Panels.Rename(second, first), "Another panel is called")
	panelstest.Check(t, w.User.Panels.Rename(first, "T1"))
}
