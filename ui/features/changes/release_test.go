package changes

import (
	"strings"
	"testing"

	"quay/panels/git/gittest"
)

func TestLeavingChangesLetsGoOfALargeDiff(t *testing.T) {
	o, c := reviewing(t)
	gittest.Write(t, o.Project().ID, "large.txt", strings.Repeat("a line\n", 300_000))
	c.refresh()
	o.DrawUntil(func() bool { return len(c.review.Files) == 3 })
	o.CloseView()
	if o.Draw(); c.diff.Document() != nil || c.review.Files != nil {
		t.Fatal("the diff is still held")
	}
	o.ShowView(c.view)
	o.DrawUntil(func() bool { return c.diff.Document() != nil && len(c.review.Files) == 3 })
}
