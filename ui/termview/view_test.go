package termview

import (
	"image"
	"io"
	"sync"
	"testing"
)

func TestAnIdleViewAsksForNoFrame(t *testing.T) {
	h := newHarness(t, 20, 4)
	h.print("\x1b[1 q$ ") // a blinking cursor
	if h.router.WakeupTime(); h.wantsFrame() {
		t.Error("an idle view wants frames")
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
