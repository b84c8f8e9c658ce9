package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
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

func (q *Quay) describe() {
	var report strings.Builder
	panels, err := q.tryPanels()
	if err != nil {
		fmt.Fprintf(&report, "quay list: %v\n", err)
	}
	for _, panel := range panels {
		screen, _ := q.Try("read", panel.ID) // a browser has none
		fmt.Fprintf(&report, "\n=== %+v\n", panel)
		for line := range strings.Lines(screen) {
			if strings.TrimSpace(line) != "" {
				fmt.Fprintf(&report, "| %s\n", strings.TrimRight(line, " \n"))
			}
		}
	}
	requests := q.Model.Requests()
	for _, r := range requests[max(0, len(requests)-20):] {
		fmt.Fprintf(&report, "model: %s %s prompt %.200q results %.300q\n", r.Agent, r.Terminal, r.Prompt, r.Results)
	}
	if q.window != nil {
		path, err := q.window.save("failure")
		fmt.Fprintf(&report, "screenshot: %s %v\n", path, err)
	}
	q.t.Log(report.String())
}
