package ui

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"quay/agents"
	"quay/agents/status"
	"quay/assets"
	"quay/panels"
	"quay/ui/kit"
)

func TestAnAnswerCountsOnlyForAQuestionThatWasSeen(t *testing.T) {
	var bar questionBar
	now, first, second := time.Now(), questionID{approval: 1}, questionID{approval: 2}
	if bar.accepts(first, now) {
		t.Error("a request was answered before it was drawn")
	}
	if bar.show(first, now); !bar.accepts(first, now) {
		t.Error("a lone request cannot be answered at once")
	}
	// The second half of a double click, and a request that follows after a blink.
	bar.show(questionID{}, now)
	bar.show(second, now.Add(50*time.Millisecond))
	if bar.accepts(second, now.Add(200*time.Millisecond)) || bar.accepts(first, now.Add(time.Hour)) {
		t.Error("an answer to one request was taken for another")
	}
	if !bar.accepts(second, now.Add(settleTime)) {
		t.Error("the next request can never be answered")
	}
}

func TestATextBlockLeavesNothingOut(t *testing.T) {
	long := "+" + strings.Repeat("請求", 2*longestRow)
	var block textBlock
	block.set("--- a\n+++ a\n@@ -1 +1 @@\n--- was a comment\n"+long+"\n", true)
	var signs, rest strings.Builder
	for i, row := range block.rows {
		if !utf8.ValidString(row.text) || len(row.text) > longestRow {
			t.Errorf("row %d is cut inside a character, or too long", i)
		}
		signs.WriteByte(row.sign)
		if i >= 3 {
			rest.WriteString(row.text)
		}
	}
	if rest.String() != long || strings.TrimRight(signs.String(), "+") != "@@-" {
		t.Errorf("the rows have signs %q and hold %d of the long line's %d bytes", signs.String(), rest.Len(), len(long))
	}
}

func TestStatusesInMarksAndWords(t *testing.T) {
	for want, c := range map[string]struct {
		mark  kit.Mark
		panel panels.Panel
	}{
		"starting":                {kit.MarkDots, panels.Panel{State: status.State{Status: status.Starting}}},
		"resumes when shown":      {kit.MarkDots, panels.Panel{Dormant: true}},
		"idle":                    {kit.MarkRing, panels.Panel{State: status.State{Status: status.Idle, Finished: true}}},
		"done":                    {kit.MarkCheck, panels.Panel{State: status.State{Status: status.Idle, Finished: true}, Unread: true}},
		"working · memory_search": {kit.MarkHalf, panels.Panel{State: status.State{Status: status.Working, Tool: "mcp__quay-panels__memory_search"}}},
		"needs you":               {kit.MarkTriangle, panels.Panel{State: status.State{Status: status.Idle}, NeedsUser: true}},
		"error":                   {kit.MarkCross, panels.Panel{State: status.State{Status: status.Error}, NeedsUser: true}},
		"exited with status 3":    {kit.MarkSquare, panels.Panel{State: status.State{Status: status.Exited, Reason: "exited with status 3"}}},
		"status unknown":          {kit.MarkDash, panels.Panel{State: status.State{Status: status.Unknown}}},
	} {
		c.panel.KindTitle, c.panel.Level = "Codex", agents.FullPeer
		if look := statusLook(&c.panel, assets.ThemeNamed("dark").UI); look.summary() != "Codex · "+want || look.mark != c.mark {
			t.Errorf("got mark %d and %q, want %d and %q", look.mark, look.summary(), c.mark, want)
		}
	}
}
