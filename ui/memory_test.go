package ui

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"gioui.org/io/key"

	"quay/memory"
	"quay/memory/memorytest"
)

func (o *offscreen) openMemory(t testing.TB, count int) *memoryView {
	lines := memorytest.Lines(t, memorytest.Cards(t, filepath.Base(o.project.ID), count))
	if _, err := o.workspace.Memory().Import(bytes.NewReader(lines)); err != nil {
		t.Fatal(err)
	}
	v := newMemoryView(o.Window)
	o.toggleView(&v.view)
	o.settle(t, v)
	return v
}

// settle draws until the list and the card are those of the present query and cards.
func (o *offscreen) settle(t testing.TB, v *memoryView) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Microsecond) {
		o.draw()
		key, revision := v.listing.key, o.workspace.Memory().Revision()
		listed := v.listing.known && key.query == v.query.Text() && key.revision == revision
		if listed && (v.selected == "" || v.card.ready && v.card.history.key.revision == revision) {
			return
		}
	}
	t.Fatal("the Memory view never caught up")
}

func TestANewCardDoesNotMoveTheSelectionButANewQuestionDoes(t *testing.T) {
	o := newOffscreen(t)
	v := o.openMemory(t, 5)
	v.list.Select(2)
	o.settle(t, v)
	chosen, oldest := v.selected, v.listing.value.rows[4].SessionID
	if err := o.workspace.Memory().Edit(oldest, memory.Notes{Title: "Walrus"}); err != nil {
		t.Fatal(err)
	}
	o.settle(t, v)
	if v.card.shown.SessionID != chosen || v.list.Selected != 3 {
		t.Errorf("row %d shows %s, want row 3 and %s", v.list.Selected, v.card.shown.SessionID, chosen)
	}
	v.query.SetText("walr")
	o.settle(t, v)
	if v.card.shown.Title != "Walrus" || len(v.card.history.value) != 2 {
		t.Errorf("the search shows %+v", v.card.history.value)
	}
}

func TestACardIsCopiedAndDeletedByKey(t *testing.T) {
	o := newOffscreen(t)
	v := o.openMemory(t, 2)
	chosen := v.card.shown
	o.press("C", key.ModShortcut|key.ModShift)
	if _, copied, _ := o.router.WriteClipboard(); !bytes.Contains(copied, []byte(chosen.Title)) {
		t.Errorf("the clipboard holds %q", copied)
	}
	o.press("D", key.ModShortcut)
	o.confirmUntil(func() bool { return o.dialog == nil })
	if o.settle(t, v); len(v.listing.value.rows) != 1 || v.selected == chosen.SessionID {
		t.Errorf("after deleting %s the list is %+v", chosen.SessionID, v.listing.value.rows)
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
			o := newOffscreen(b)
			v := o.openMemory(b, count)
			memorytest.Latency(b, func(round int) {
				v.query.SetText(typed[round%len(typed)])
				o.settle(b, v)
			})
		})
	}
}
