package termview

import (
	"image"
	"io"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestAnIdleViewAsksForNoFrameAndASmallWriteAsksOnce(t *testing.T) {
	h := newHarness(t, 20, 4)
	h.print("\x1b[1 q$ ") // a blinking cursor
	if h.router.WakeupTime(); h.wantsFrame() {
		t.Error("an idle view wants frames")
	}
	h.eventually("end of the gap", func() bool { return time.Now().After(h.pacer.earliest) })
	before := h.asked.Load()
	_, _ = io.WriteString(h.Terminal, "a")
	if h.asked.Load() == before {
		t.Error("a small write did not ask for a frame at once")
	}
	for range 1000 {
		_, _ = io.WriteString(h.Terminal, "b")
	}
	if asked := h.asked.Load() - before; asked > 2 { // it may ask again, once
		t.Errorf("one frame was asked for %d times", asked)
	}
}

func TestAFloodIsPacedAndItsEndIsShown(t *testing.T) {
	h := newHarness(t, 20, 4)
	h.print("start")
	began := time.Now()
	h.print(strings.Repeat("flood\r\n", floodBytes))
	before := h.asked.Load()
	_, _ = io.WriteString(h.Terminal, "end")
	h.eventually("frame for the end", func() bool { return h.asked.Load() > before })
	if gap := h.pacer.earliest.Sub(began); gap < floodGap || time.Since(began) < floodGap {
		t.Errorf("the next frame was allowed after %v", gap)
	}
}

func TestAHiddenViewHoldsNoImagesAndAsksForNoFrames(t *testing.T) {
	h := newHarness(t, 20, 4)
	h.print("shown")
	h.Release()
	before := h.asked.Load()
	_, _ = io.WriteString(h.Terminal, " and hidden")
	if h.asked.Load() != before || h.rows.strips != nil || h.rows.painter.spare != nil || h.snapshot.Rows != nil {
		t.Error("a hidden view still works")
	}
	if h.frame(); h.snapshot.Rows[0].Cells[10].Rune != 'h' {
		t.Error("what came meanwhile is not shown")
	}
}

func TestASqueezedPaneKeepsItsSize(t *testing.T) {
	h := newHarness(t, 50, 20)
	for _, h.pixels = range []image.Point{{0, 0}, {30, 400}, {400, 20}} {
		h.frame()
		if cols, rows := h.Terminal.Size(); cols != 50 || rows != 20 {
			t.Errorf("at %v pixels the terminal became %dx%d", h.pixels, cols, rows)
		}
	}
}

// sizeRecorder is a silent program that notes each size it is told.
type sizeRecorder struct {
	io.Reader
	io.Writer
	mu    sync.Mutex
	sizes []image.Point
}

func (r *sizeRecorder) Resize(cols, rows int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sizes = append(r.sizes, image.Pt(cols, rows))
	return nil
}

func TestDraggingADividerTellsTheProgramFewSizesAndTheLast(t *testing.T) {
	h := newHarness(t, 100, 5)
	output, program := io.Pipe()
	defer program.Close()
	pty := &sizeRecorder{Reader: output, Writer: io.Discard}
	go func() { _ = h.Terminal.Run(pty) }()
	_, _ = io.WriteString(program, "running")
	for cols := 99; cols >= 50; cols-- {
		h.resize(cols, 5)
	}
	var told int
	h.eventually("last size", func() bool {
		pty.mu.Lock()
		defer pty.mu.Unlock()
		told = len(pty.sizes)
		return told > 0 && pty.sizes[told-1] == image.Pt(50, 5)
	})
	if told > 25 {
		t.Errorf("the program was told %d of 50 sizes", told)
	}
}
