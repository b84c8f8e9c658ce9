package finish_test

import (
	"strings"
	"testing"

	"quay/panels/api"
	"quay/panels/git/gittest"
	. "quay/panels/panelstest"
	"quay/panels/settings"
)

// A plain merge sees no change in a file that the task added and then deleted, although a squash has given it to the base.
func TestWhatATaskTakesBackAfterASquashIsNotLost(t *testing.T) {
	t.Parallel()
	w := Open(t)
	a := task(t, w, "first", "one\n2\n3\n")
	gittest.Write(t, a.Dir, "debug.txt", "x\n")
	gittest.Commit(t, w.Project, "other.txt", "x\n") // so that the squash cannot be the very commit of the task
	if report := finish(t, w, a.Dir, api.LandSquash, false); report.Problem != "" {
		t.Fatalf("%+v", report)
	}
	gittest.Git(t, a.Dir, "rm", "--quiet", "debug.txt")
	for _, checks := range [][]string{nil, {"true"}} {
		configure(w, settings.Project{Checks: checks})
		report := finish(t, w, a.Dir, api.LandSquash, true)
		if !exists(a.Dir) || exists(a.Dir, "debug.txt") {
			t.Fatalf("the deletion is lost: %+v", report)
		}
		wantText(t, report.Problem, "debug.txt")
		wantText(t, report.Job, "debug.txt", "took back")
	}
	if !Must(w.User.Worktrees.PlanRemoval(a.Dir))(t).HoldsWork() {
		t.Error("the deletion counts as merged")
	}
	gittest.Git(t, a.Dir, "merge", "--quiet", "--no-edit", "main")
	gittest.Git(t, a.Dir, "rm", "--quiet", "debug.txt")
	if report := finish(t, w, a.Dir, api.LandSquash, true); report.Problem != "" || exists(w.Project, "debug.txt") || gittest.Git(t, w.Project, "branch", "--list", "first") != "" {
		t.Errorf("%+v", report)
	}
}

func TestADraftedMessageHoldsNoSecret(t *testing.T) {
	t.Parallel()
	w := Open(t)
	secret := "ghp_" + strings.Repeat("a1B2c3", 6)
	a := w.AgentWith(api.Spec{Name: "first", Worktree: true})
	a.Begin("use " + secret + " to sign in")
	gittest.Write(t, a.Dir, "a.txt", "signed in\n")
	a.Answer("I signed in with " + secret + ".")
	message := Must(w.User.Finisher.PlanFinish(w.Project, a.Dir))(t).Message
	if wantText(t, message, "to sign in", "I signed in"); strings.Contains(message, secret) {
		t.Errorf("the message is %q", message)
	}
}
