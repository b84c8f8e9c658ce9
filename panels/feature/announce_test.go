package feature_test

import (
	"strings"
	"testing"

	. "quay/panels/panelstest"
)

func TestACommandThatAnAgentTypesOutOfSightIsAnnounced(t *testing.T) {
	w := Open(t)
	w.User.View.SetWindowOpen(true)
	a := w.Agent("builder")
	w.Command("cat")
	w.Command("cat")
	for _, hasRoom := range []bool{true, false} {
		id := Must(a.Role().Shells.Open("make deploy"))(t)
		s := w.Snapshot()
		told := len(s.Notices) == 1 && strings.Contains(s.Notices[0].Text, "builder typed a command")
		if s.Shown().Layout.Shows(id) != hasRoom || told == hasRoom || s.Panel(id).Unread == hasRoom || s.Focused().ID != a.ID {
			t.Errorf("with room %t, the panes are %v and the notices %v", hasRoom, s.Shown().Layout.Panels(), s.Notices)
		}
	}
}
