package memory

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"gioui.org/io/key"

	"quay/memory"
	"quay/memory/memorytest"
	"quay/ui/shell"
	"quay/ui/uitest"
)

func openMemory(o *uitest.Window, t testing.TB, count int) *memoryView {
	lines := memorytest.Lines(t, memorytest.Cards(t, filepath.Base(o.Project().ID), count))
	if _, err := o.User().Memory.Import(bytes.NewReader(lines)); err != nil {
		t.Fatal(err)
	}
	v := newMemoryView(o.Window)
	shell.ToggleView(o, &v.view)
	settle(o, t, v)
	return v
}

// settle draws until the list and the card are those of the present query and cards.
func settle(o *uitest.Window, t testing.TB, v *memoryView) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Microsecond) {
		o.Draw()
		key, revision := v.listing.Key, o.User().Memory.Revision()
		listed := v.listing.Known && key.query == v.query.Text() && key.revision == revision
		if listed && (v.selected == "" || v.card.ready && v.card.history.Key.revision == revision) {
			return
		}
	}
	t.Fatal("the Memory view never caught up")
}

func TestANewCardDoesNotMoveTheSelectionButANewQuestionDoes(t *testing.T) {
	o := uitest.New(t)
	v := openMemory(o, t, 5)
	v.list.Select(2)
	settle(o, t, v)
	chosen, oldest := v.selected, v.listing.Value.rows[4].SessionID
	if err := o.User().Memory.Edit(oldest, memory.Notes{Title: "Walrus"}); err != nil {
		t.Fatal(err)
	}
	settle(o, t, v)
	if v.card.shown.SessionID != chosen || v.list.Selected != 3 {
		t.Errorf("row %d shows %s, want row 3 and %s", v.list.Selected, v.card.shown.SessionID, chosen)
	}
	v.query.SetText("walr")
	settle(o, t, v)
	if v.card.shown.Title != "Walrus" || len(v.card.history.Value) != 2 {
		t.Errorf("the search shows %+v", v.card.history.Value)
	}
}

func TestACardIsCopiedAndDeletedByKey(t *testing.T) {
	o := uitest.New(t)
	v := openMemory(o, t, 2)
	chosen := v.card.shown
	o.Press("C", key.ModShortcut|key.ModShift)
	if _, copied, _ := o.Router.WriteClipboard(); !bytes.Contains(copied, []byte(chosen.Title)) {
		t.Errorf("the clipboard holds %q", copied)
	}
	o.Press("D", key.ModShortcut)
	o.ConfirmUntil(func() bool { return o.Dialog() == nil })
	if settle(o, t, v); len(v.listing.Value.rows) != 1 || v.selected == chosen.SessionID {
		t.Errorf("after deleting %s the list is %+v", chosen.SessionID, v.listing.Value.rows)
	}
}

// BenchmarkMemoryView is the time from a key until the new list and its first card are laid out.
func BenchmarkMemoryView(b *testing.B) {
	var typed []string
	for _, question := range memorytest.Questions(b, 100) {
		for end := range question {
			if end > 0 && end <= 30 {
				typed = append(typed, question[:end])
			}
		}
	}
	for _, count := range []int{100, 10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			o := uitest.New(b)
			v := openMemory(o, b, count)
			memorytest.Latency(b, func(round int) {
				v.query.SetText(typed[round%len(typed)])
				settle(o, b, v)
			})
		})
	}
}

func TestASearchOfMemoryStaysWithItsProject(t *testing.T) {
	o := uitest.New(t)
	first, v := o.Project().ID, openMemory(o, t, 1)
	o.TypeText("walrus")
	o.OpenOtherProject()
	if o.Draw(); v.query.Text() != "" {
		t.Errorf("the other project's search is %q", v.query.Text())
	}
	o.User().View.ShowProject(first)
	if o.Draw(); v.query.Text() != "walrus" {
		t.Errorf("the search came back as %q", v.query.Text())
	}
}

func TestTheListNarrowsToAFileAndWidensToAllProjects(t *testing.T) {
	o := uitest.New(t)
	v := openMemory(o, t, 2)
	if _, err := o.User().Memory.Import(bytes.NewReader(memorytest.Lines(t, []memory.Card{
		{SessionID: "here", Repo: filepath.Base(o.Project().ID), Notes: memory.Notes{Title: "Totals", Touched: "a.go\nsub/total.go"}},
		{SessionID: "there", Repo: "another", Notes: memory.Notes{Title: "Zebrafish", Touched: "sub/total.go"}},
	}))); err != nil {
		t.Fatal(err)
	}
	v.showFile(filepath.Join(o.Project().ID, "sub", "total.go"))
	o.DrawUntil(func() bool { return v.listing.Key.file != "" })
	if rows := v.listing.Value.rows; len(rows) != 1 || rows[0].SessionID != "here" {
		t.Errorf("the file's sessions are %+v", rows)
	}
	o.TypeText("zebrafish")
	if settle(o, t, v); v.listing.Key.file != "" || v.selected == "there" {
		t.Errorf("a question in this project gave %+v", v.listing)
	}
	o.Press("G", key.ModShortcut)
	o.DrawUntil(func() bool { return v.card.shown.SessionID == "there" })
}
