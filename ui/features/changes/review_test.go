package changes

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gioui.org/io/key"

	"quay/panels/api"
	"quay/panels/git/diff"
	"quay/panels/git/gittest"
	"quay/panels/panelstest"
	"quay/ui/shell"
	"quay/ui/uitest"
)

// desk is a window with an agent, in a repository whose file "long" has the numbers up to 60.
type desk struct {
	*uitest.Window
	t       *testing.T
	feature *Changes
	agent   *panelstest.Agent
	dir     string
}

func numbers(changed ...int) string {
	lines := make([]string, 60)
	for i := range lines {
		lines[i] = strconv.Itoa(i + 1)
	}
	for _, number := range changed {
		lines[number-1] = "changed " + lines[number-1]
	}
	return strings.Join(lines, "\n") + "\n"
}

func newDesk(t *testing.T) *desk {
	t.Parallel()
	w := panelstest.Open(t)
	d := &desk{t: t, dir: w.Project}
	gittest.Commit(t, d.dir, "long", numbers())
	d.agent = w.AgentWith(api.Spec{Name: "a", Focus: true})
	d.Window = uitest.On(t, w, func(w shell.Host) shell.Feature { d.feature = New(w); return d.feature.Feature() })
	return d
}

func (d *desk) turn(task string, files ...string) {
	d.agent.Begin(task)
	for i := 0; i < len(files); i += 2 {
		gittest.Write(d.t, d.dir, files[i], files[i+1])
	}
	d.agent.Answer("done")
	panelstest.Must(d.User().Turns.List(d.t.Context(), "a"))(d.t)
}

func (d *desk) waitFile(name, text string) {
	d.t.Helper()
	d.DrawUntil(func() bool { got, _ := os.ReadFile(filepath.Join(d.dir, name)); return string(got) == text })
}

func (d *desk) waitShown(c *View, paths string) {
	d.t.Helper()
	d.DrawUntil(func() bool {
		var shown []string
		for _, file := range c.review.Files {
			shown = append(shown, file.Path)
		}
		return c.reading == nil && c.signs.known && strings.Join(shown, " ") == paths
	})
}

func (d *desk) choose(name key.Name, query string) {
	d.Press(name, 0)
	d.DrawUntil(func() bool { return d.Dialog() != nil })
	d.TypeText(query + "\n")
}

func TestUndoShowsItsFilesAndLeavesOutOneThatWasEditedSince(t *testing.T) {
	d := newDesk(t)
	d.turn("edit", "a.txt", "agent\n", "long", numbers(5), "new", "agent\n")
	gittest.Write(t, d.dir, "a.txt", "mine\n")
	d.Press("Z", key.ModCtrl|key.ModAlt|key.ModShift)
	d.DrawUntil(func() bool { return d.Dialog() != nil })
	if rows := d.Dialog().(*undoDialog).files.rows; len(rows) != 3 || !rows[0].barred || rows[0].chosen || rows[2].action != "delete" {
		t.Fatalf("the dialog lists %+v", rows)
	}
	d.Press(key.NameSpace, 0) // which cannot choose that one
	d.Press(key.NameUpArrow, 0)
	d.Press(key.NameSpace, 0)
	d.Press(key.NameReturn, 0)
	d.waitFile("long", numbers())
	d.waitFile("a.txt", "mine\n")
	d.waitFile("new", "agent\n")

	d.RunCommand("redo_turn")
	d.DrawUntil(func() bool { return d.Dialog() != nil })
	d.Press(key.NameReturn, 0)
	d.waitFile("long", numbers(5))
}

func TestChangesSitsBesideItsAgentAndShowsOneTurnOrWhatIsNew(t *testing.T) {
	d := newDesk(t)
	d.User().View.SetInFront(true)
	d.turn("first", "one", "1\n")
	c := openChanges(d.Window, d.feature)
	if panes := d.Project().Layout.Panels(); len(panes) != 2 || panes[0] != d.agent.ID {
		t.Fatalf("the panes are %v", panes)
	}
	panelstest.Check(t, d.User().Reviews.MarkSeen(d.dir, c.review.Record))
	d.turn("second", "two", "2\n")
	d.turn("third", "three", "3\n")
	if !d.agent.Panel().Unread {
		t.Error("an agent that finished while Changes had the keyboard is not marked")
	}
	d.waitShown(c, "one three two")
	d.choose("T", "since")
	d.waitShown(c, "three two")
	d.choose("T", "second")
	d.waitShown(c, "two")
	d.Press("U", 0)
	d.DrawUntil(func() bool { return d.Dialog() != nil })
	d.Press(key.NameReturn, 0)
	d.waitFile("two", "")
	d.DrawUntil(func() bool { return c.turn.Undone })
	d.Press(key.NameEscape, 0)
	if d.Draw(); len(d.Project().Panels) != 1 || d.Project().Focused != d.agent.ID {
		t.Errorf("Esc leaves %+v", d.Project())
	}
	openChanges(d.Window, d.feature)
	panelstest.Check(t, d.User().Panels.Close("a"))
	d.DrawUntil(func() bool { return len(d.Project().Panels) == 0 })
}

func TestAHunkOrAFileIsDiscardedAndBroughtBack(t *testing.T) {
	d := newDesk(t)
	gittest.Git(t, d.dir, "config", "core.autocrlf", "true")
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	d.turn("edit", "long", crlf(numbers(5, 50)), "new", "agent\n")
	c := openChanges(d.Window, d.feature)
	d.Press("N", 0)
	d.Press(key.NameDeleteForward, key.ModShift)
	d.waitFile("long", crlf(numbers(50)))
	d.DrawUntil(func() bool { return c.review.Files[0].Added == 1 })
	d.Press(key.NameDeleteForward, key.ModShortcut)
	d.waitFile("long", crlf(numbers()))
	d.waitShown(c, "new")

	gittest.Write(t, d.dir, "new", "edited since\n")
	_, err := d.User().Reviews.Discard(c.shown(c.review.Files[0]), -1)
	panelstest.Refused(t, err, "has changed since you were shown it")
	for _, text := range []string{numbers(50), numbers(5, 50)} {
		d.Press("Z", key.ModShortcut)
		d.waitFile("long", crlf(text))
	}
}

func TestAViewedFileStaysFoldedUntilItChanges(t *testing.T) {
	d := newDesk(t)
	d.turn("edit", "a.txt", "one\n", "long", numbers(30))
	c := openChanges(d.Window, d.feature)
	d.Press("V", 0)
	if file, _, _ := c.diff.Cursor(); file != 1 || c.progress() != "1 of 2 files viewed" {
		t.Fatalf("the cursor is on file %d, with %s", file, c.progress())
	}
	d.Press("X", 0)
	d.DrawUntil(func() bool { return c.review.Files[1].Hunks[0].Len() == 8+30 })
	d.PressCharacter("/", "/")
	d.TypeText("CHANGED")
	d.DrawUntil(func() bool { _, _, line := c.diff.Cursor(); return line == 30 })
	d.Press(key.NameEscape, 0)
	d.Press(key.NameEscape, 0)
	clear(d.feature.views)
	if c = openChanges(d.Window, d.feature); !c.isViewed(c.review.Files[0]) {
		t.Fatal("the mark was not kept")
	}
	d.turn("again", "a.txt", "two\n")
	d.DrawUntil(func() bool { return c.progress() == "2 files" })
}

func TestChosenFilesAreCommittedAndASentCommentStays(t *testing.T) {
	d := newDesk(t)
	d.turn("edit", "a.txt", "one\n", "long", numbers(30))
	c := openChanges(d.Window, d.feature)
	d.Press("N", 0)
	d.Press("C", 0)
	d.TypeText("Why?")
	for range 3 {
		d.Press(key.NameReturn, key.ModShortcut)
	}
	d.DrawUntil(func() bool { return len(diff.Unsent(c.diff.Comments())) == 0 })
	if prompt := d.agent.Prompt(); !strings.HasSuffix(prompt, "Why?") || len(c.diff.Comments()) != 1 || c.send.Available() {
		t.Fatalf("the agent got %q, and %+v are left", prompt, c.diff.Comments())
	}
	d.Press("C", key.ModShift)
	d.TypeText("Only one\t")
	d.Press(key.NameSpace, 0)
	d.ConfirmUntil(func() bool { return d.Dialog() == nil })
	if got := gittest.Git(t, d.dir, "show", "--name-only", "--format=%s"); got != "Only one\n\nlong" {
		t.Errorf("the commit is %q", got)
	}
	d.waitShown(c, "a.txt")
}
