package rig

import (
	"os"
	"path/filepath"
	"regexp"
	"time"
)

var crash = regexp.MustCompile(`(?m)^(panic|fatal error): |http: panic serving`)

// finish shows what a failed test left on screen, stops everything, and looks for crashes.
func (q *Quay) finish() {
	if q.t.Failed() {
		q.describe()
	}
	// Quitting first lets the race detector see the shutdown too.
	pid := q.QuayPID()
	_, _ = q.Try("quit") // fails when none is running
	if q.window != nil {
		// Xlib ends a program whose display goes, in a way that can look like a crash.
		for began := time.Now(); Alive(pid) && time.Since(began) < 10*time.Second; {
			time.Sleep(10 * time.Millisecond)
		}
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
