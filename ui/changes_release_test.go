package ui

import (
	"strings"
	"testing"

	"quay/panels/git/gittest"
)

func TestLeavingChangesLetsGoOfALargeDiff(t *testing.T) {
	o, c := reviewing(t)
	gittest.Write(t, o.project.ID, "large.txt", strings.Repeat("a line\n", 300_000))
	c.refresh()
	o.drawUntil(func() bool { return len(c.review.Files) == 3 })
	o.closeView()
	if o.draw(); c.diff.Document() != nil || c.review.Files != nil {
		t.Fatal("the diff is still held")
	}
	o.view = c.view
	o.drawUntil(func() bool { return c.diff.Document() != nil && len(c.review.Files) == 3 })
}
