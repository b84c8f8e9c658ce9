package rig

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"quay/agents/bus"
)

// describe logs what a failed test left. It is short, because a CI log shows only so much.
func (q *Quay) describe() {
	var report strings.Builder
	for _, m := range last(10, q.unansweredMessages()) {
		fmt.Fprintf(&report, "\nmessage #%d from %s to %s: %s at step %d (%s) %.60q", m.Number, m.From.Name, m.To.Name, m.Stage, m.Step, m.Note, m.Text)
	}
	panels, err := q.tryPanels()
	if err != nil {
		fmt.Fprintf(&report, "\nquay list: %v", err)
	}
	for _, panel := range panels {
		screen, _ := q.Try("read", panel.ID) // a browser has none
		fmt.Fprintf(&report, "\n=== %+v", panel)
		rows := slices.Compact(strings.Split(strings.Trim(screen, "\n"), "\n"))
		for _, row := range last(14, rows) {
			fmt.Fprintf(&report, "\n| %.90s", row)
		}
	}
	for _, r := range last(8, q.Model.Requests()) {
		fmt.Fprintf(&report, "\nmodel: %s %s prompt %.200q results %.300q", r.Agent, r.Terminal, r.Prompt, r.Results)
	}
	if q.window != nil {
		path, err := q.window.save("failure")
		fmt.Fprintf(&report, "\nscreenshot: %s %v", path, err)
	}
	q.t.Log(report.String())
}

// unansweredMessages reads the trail's file, where a later record of a message replaces an earlier one.
func (q *Quay) unansweredMessages() (records []bus.Record) {
	trail, _ := os.ReadFile(filepath.Join(q.QuayHome, "data", "trail.jsonl")) // absent until a message is sent
	latest := map[int]bus.Record{}
	for line := range bytes.Lines(trail) {
		var record bus.Record
		if json.Unmarshal(line, &record) == nil && record.Number > 0 {
			record.Text = cmp.Or(record.Text, latest[record.Number].Text)
			latest[record.Number] = record
		}
	}
	for _, number := range slices.Sorted(maps.Keys(latest)) {
		if latest[number].Stage != bus.Answered {
			records = append(records, latest[number])
		}
	}
	return records
}

func last[T any](count int, all []T) []T { return all[max(0, len(all)-count):] }
