package closed_test

import (
	"strings"
	"testing"

	"quay/agents"
	"quay/panels/api"
	. "quay/panels/panelstest"
)

func TestAKeptWorktreeIsMentionedToOneWindow(t *testing.T) {
	t.Parallel()
	w := Open(t)
	w.User.View.SetWindowOpen(true)
	Check(t, w.User.Panels.Close(w.Start(api.Spec{Kind: agents.Shell, Worktree: true})))
	if notices := w.Snapshot().Notices; len(notices) != 1 || !strings.Contains(notices[0].Text, "Reopen the last closed panel") {
		t.Fatalf("the notices are %v", notices)
	}
	if w.User.View.SetWindowOpen(false); len(w.Snapshot().Notices) != 0 {
		t.Error("the next window would show it again")
	}
	if p := w.Panel(Must(w.User.Closed.Reopen(w.Project))(t)); p.Worktree == "" {
		t.Errorf("it came back in %s", p.Dir)
	}
}
