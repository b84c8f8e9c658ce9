package reader

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gioui.org/io/key"

	"quay/panels/api"
	"quay/panels/git/gittest"
	"quay/panels/panelstest"
	"quay/ui/uitest"
)

func waitPane(o *uitest.Window, name string) (r *pane) {
	o.DrawUntil(func() bool { r, _ = o.FocusedBody().(*pane); return r != nil && r.shown != nil && r.shown.name == name })
	return r
}

func TestThePaletteFindsAPlanWhichIsFollowedAndCommentedOn(t *testing.T) {
	t.Parallel()
	w := panelstest.Open(t)
	var dot bytes.Buffer
	png.Encode(&dot, image.NewGray(image.Rect(0, 0, 3, 2)))
	for name, text := range map[string]string{
		"docs/rollout.md": "\ufeff# Plan\r\n\r\nSee [the code](../a.txt).\r\n\r\n- Drop the table\r\n\r\n![near](dot.png) ![far](https://example.com/dot.png)\r\n",
		"docs/dot.png":    dot.String(), ".gitignore": "built\n", "built/rollout.md": "",
	} {
		gittest.Write(t, w.Project, name, text)
	}
	a := w.AgentWith(api.Spec{Name: "a", Focus: true})
	o := uitest.On(t, w, Feature)
	o.Press("P", key.ModCtrl|key.ModShift)
	o.TypeText("rollout.md:5\n")
	r := waitPane(o, "docs/rollout.md")
	if len(r.shown.images) != 1 || r.shown.images["dot.png"].Size.X != 3 {
		t.Errorf("the images are %v", r.shown.images)
	}
	o.Press("C", 0)
	o.TypeText("Not yet")
	for range 3 {
		o.Press(key.NameReturn, key.ModShortcut)
	}
	o.DrawUntil(func() bool { return o.Dialog() == nil })
	if prompt := a.Prompt(); !strings.HasSuffix(prompt, "1. docs/rollout.md:5\n>   - Drop the table\nNot yet") {
		t.Errorf("the agent got %q", prompt)
	}

	// It is saved as editors save, by a new file that takes its name.
	gittest.Write(t, w.Project, "docs/new", "# Plan\n\nFirst this.\n\nSee [the code](../a.txt).\n\n- Drop the table\n")
	panelstest.Check(t, os.Rename(filepath.Join(w.Project, "docs/new"), filepath.Join(w.Project, "docs/rollout.md")))
	o.DrawUntil(func() bool { return r.position().Line == 7 })
	o.Press("K", 0)
	o.Press("O", 0)
	o.Press(key.NameReturn, 0)
	waitPane(o, "a.txt")
	o.Press("B", 0)
	if waitPane(o, "docs/rollout.md"); len(r.view.Comments()) != 1 || !r.view.Comments()[0].Sent {
		t.Errorf("the comments are %+v", r.view.Comments())
	}
	if listed := panelstest.Must(a.Role().Panels.List())(t); len(listed) != 2 || listed[1].Kind != "reader" || listed[1].Title != "rollout.md" {
		t.Errorf("the agent sees %+v", listed)
	}
	w.Reopen()
	if got := w.Panel("reader").Reading.Path; got != filepath.Join(w.Project, "docs", "rollout.md") {
		t.Errorf("after a quit the reader is on %q", got)
	}
}

func TestOnlyAFileBesideThePageCountsAsLocal(t *testing.T) {
	from := request{Reading: api.Reading{Position: api.Position{Path: "/p/docs/a.md"}}, checkout: "/p"}
	for address, want := range map[string]string{
		"b%20c.png": "/p/docs/b c.png", "/img/../b.png": "/p/img/../b.png", "#top": "/p/docs/a.md",
		"https://example.com/b.png": "", "//example.com/b.png": "", `\\example.com\b.png`: "", "file://example.com/b.png": "", "data:image/png,x": "",
	} {
		if got, _, local := resolve(address, from); local != (want != "") || filepath.Clean(got) != filepath.Clean(want) {
			t.Errorf("%s leads to %q", address, got)
		}
	}
}
