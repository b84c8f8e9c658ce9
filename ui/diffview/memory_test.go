package diffview

import (
	"runtime"
	"strings"
	"testing"

	"gioui.org/io/key"

	"quay/panels/git/diff"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestADocumentCostsLittleMoreThanItsText(t *testing.T) {
	for name, hunks := range map[string]string{
		"new short lines":   "@@ -0,0 +1,1000000 @@\n" + strings.Repeat("+x\n", 1e6),
		"every second line": "@@ -1,600000 +1,600000 @@\n" + strings.Repeat(" a\n-b\n+c\n", 3e5),
		"long lines":        "@@ -1,10 +1,10 @@\n" + strings.Repeat("-"+strings.Repeat("x", 1e5)+"\n+"+strings.Repeat("y", 1e5)+"\n", 10),
	} {
		text := "diff --git a/a b/a\n" + hunks
		before := liveHeap()
		document := parse(t, text)
		if extra := liveHeap() - before; extra > len(text)/3 {
			t.Errorf("%s: %d bytes on top of a diff of %d", name, extra, len(text))
		}
		runtime.KeepAlive(document)
	}
}

func TestReleaseFreesTheTextAndKeepsThePlaceAndTheComments(t *testing.T) {
	const size = 16 << 20
	large := func() *Document {
		return parse(t, "diff --git a/a b/a\nnew file mode 100644\n@@ -7,0 +8,16384 @@ heading\n"+strings.Repeat("+"+strings.Repeat("x", 1022)+"\n", size/1024-1)+"+la\u0301st\n")
	}
	h := newHarness(t, large())
	h.key(key.NameEnd, 0)
	h.SetComments([]diff.Comment{h.rows().quote(h.cursor, h.cursor)})
	h.frame()
	for h.document.syntax.busy() {
		runtime.Gosched()
	}
	held := liveHeap()
	if h.Release(); held-liveHeap() < size*3/4 {
		t.Error("the diff's text is still held")
	}
	h.frame()
	if h.Show(large()); h.place() != "a:16391" || len(h.under[h.cursor]) != 1 {
		t.Errorf("the cursor is at %s, and the comments are under %v", h.place(), h.under)
	}
}

func (h *highlighter) busy() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.running
}
