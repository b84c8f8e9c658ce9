package rig

import (
	"os"
	"path/filepath"
	"regexp"
)

var crash = regexp.MustCompile(`(?m)^(panic|fatal error): |http: panic serving`)

// finish shows what a failed test left on screen, stops everything, and looks for crashes.
func (q *Quay) finish() {
	if q.t.Failed() {
		q.describe()
	}
	// Quitting first lets the race detector see the shutdown too.
	_, _ = q.Try("quit") // fails when none is running
	if q.window != nil {
		q.window.stopServer()
	}
	q.killAll()

	reports, _ := filepath.Glob(filepath.Join(q.Root, "race.*")) // the pattern is well formed
	for _, path := range reports {
		report, _ := os.ReadFile(path)
		q.t.Errorf("the race detector reported:\n%s", report)
	}
	if log := q.Log(); crash.MatchString(log) {
		q.t.Errorf("Quay crashed:\n%s", log)
	} else if q.t.Failed() {
		q.t.Logf("Quay printed:\n%s", log)
	}
	if err := q.Close(); err != nil {
		q.t.Error(err)
	}
}
