package changes

import (
	"strings"
	"testing"

	"gioui.org/io/key"

	"quay/panels/git/gittest"
)

func TestLeavingChangesLetsGoOfALargeDiff(t *testing.T) {
	o, c := reviewing(t)
	gittest.Write(t, o.Project().ID, "large.txt", strings.Repeat("a line\n", 300_000))
	c.refresh()
	o.DrawUntil(func() bool { return len(c.review.Files) == 3 })
	o.Press(key.NameEscape, 0)
	if o.Draw(); c.diff.Document() != nil || c.review.Files != nil {
		t.Fatal("the diff is still held")
	}
	openChanges(o, c.feature)
	o.DrawUntil(func() bool { return c.diff.Document() != nil && len(c.review.Files) == 3 })
}
