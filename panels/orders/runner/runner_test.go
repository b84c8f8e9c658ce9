package runner_test

import (
	"os"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	. "quay/panels/panelstest"
)

func TestAProjectThatMovesIsStillWatchedOnce(t *testing.T) {
	w := Open(t)
	watchers := func() int {
		var stacks strings.Builder
		Check(t, pprof.Lookup("goroutine").WriteTo(&stacks, 2))
		return strings.Count(stacks.String(), "runner.runner.watch(")
	}
	for dir := w.Project; len(dir) < len(w.Project)+3; dir += "x" {
		Check(t, os.Rename(dir, dir+"x"))
		Must(w.User.Projects.Open(dir + "x"))(t)
	}
	for began := time.Now(); watchers() != 1; time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > 30*time.Second {
			t.Fatalf("it has %d watchers", watchers())
		}
	}
}
