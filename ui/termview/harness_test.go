package termview

import (
	"image"
	"image/draw"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/io/event"
	gioinput "gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/transfer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"

	"quay/assets"
	"quay/term"
	"quay/ui/fonts"
	"quay/ui/kit"
)

// harness is a focused view of a real terminal behind Gio's real event router.
type harness struct {
	testing.TB
	*View
	kit    *kit.Kit
	router gioinput.Router
	ops    op.Ops
	pixels image.Point
	scale  float32
	now    time.Time
	asked  atomic.Int64 // for frames
}

func newHarness(tb testing.TB, cols, rows int) *harness {
	tb.Helper()
	tb.Setenv("PATH", "") // so that the clipboard is Gio's, not the desktop's
	theme := assets.ThemeNamed("dark")
	h := &harness{TB: tb, scale: 1, now: time.Unix(1e9, 0)}
	h.kit = kit.New(theme, fonts.Load(fonts.Options{CacheDir: tb.TempDir()}))
	h.View = &View{Terminal: term.New(term.Options{Cols: cols, Rows: rows, Palette: Palette(theme)}), Invalidate: func() { h.asked.Add(1) }}
	tb.Cleanup(h.Release)
	h.resize(cols, rows)
	h.do(h.Focus)
	return h
}

func (h *harness) resize(cols, rows int) {
	metric := h.context().Metric
	cell := h.kit.Fonts.Grid(metric.Sp(13)).Cell
	h.pixels = image.Pt(cols*cell.X+2*metric.Dp(marginX), rows*cell.Y+2*metric.Dp(marginY))
	h.frame()
}

func (h *harness) context() layout.Context {
	return layout.Context{
		Ops: &h.ops, Source: h.router.Source(), Now: h.now,
		Metric: unit.Metric{PxPerDp: h.scale, PxPerSp: h.scale}, Constraints: layout.Exact(h.pixels),
	}
}

func (h *harness) frame() {
	h.ops.Reset()
	h.Layout(h.context(), h.kit, 13)
	h.router.Frame(&h.ops)
}

// do runs one of the window's commands.
func (h *harness) do(command func(layout.Context)) {
	command(h.context())
	h.frame()
	h.frame()
}

func (h *harness) queue(events ...event.Event) {
	h.router.Queue(events...)
	h.frame()
	h.frame()
}

func (h *harness) print(text string) {
	_, _ = io.WriteString(h.Terminal, text)
	h.frame()
}

func (h *harness) key(name key.Name, held key.Modifiers) {
	press := event.Event(key.Event{Name: name, Modifiers: held})
	if name == key.NameTab { // as the window does
		press = gioinput.SystemEvent{Event: press}
	}
	h.queue(press, key.Event{Name: name, Modifiers: held, State: key.Release})
}

// point is a quarter of the way across a cell.
func (h *harness) point(col, row int) f32.Point {
	return layout.FPt(h.origin.Add(h.corner(col, row)).Add(image.Pt(h.grid.Cell.X/4, h.grid.Cell.Y/2)))
}

func (h *harness) pointer(kind pointer.Kind, at f32.Point, buttons pointer.Buttons, held key.Modifiers) {
	h.queue(pointer.Event{Kind: kind, Position: at, Buttons: buttons, Modifiers: held, Time: h.now.Sub(time.Unix(1e9-10, 0))})
}

func (h *harness) drag(from, to f32.Point, held key.Modifiers) {
	h.pointer(pointer.Press, from, pointer.ButtonPrimary, held)
	if to != from {
		h.pointer(pointer.Move, to, pointer.ButtonPrimary, held)
	}
	h.pointer(pointer.Release, to, 0, held)
}

func (h *harness) paste(text string) {
	h.do(h.Paste)
	h.clipboardAnswers(text)
}

func (h *harness) clipboardAnswers(text string) {
	h.queue(transfer.DataEvent{Type: textType, Open: func() io.ReadCloser { return io.NopCloser(strings.NewReader(text)) }})
}

func (h *harness) wantInput(want string) {
	h.Helper()
	if got := string(h.Terminal.TakeInput()); got != want {
		h.Errorf("the program got %q, want %q", got, want)
	}
}

func (h *harness) wantSelected(want string) {
	h.Helper()
	if got := h.Terminal.SelectedText(); got != want {
		h.Errorf("selected %q, want %q", got, want)
	}
}

func (h *harness) eventually(what string, done func() bool) {
	h.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			h.Fatalf("no %s within a minute", what)
		}
	}
}

// picture returns the rows as they are drawn, once all fonts have arrived.
func (h *harness) picture() *image.RGBA {
	h.Helper()
	h.eventually("fonts", func() bool {
		h.frame()
		for _, s := range h.rows.strips {
			if s.pending {
				return false
			}
		}
		return true
	})
	picture := image.NewRGBA(image.Rectangle{Max: h.corner(h.snapshot.Cols, len(h.snapshot.Rows))})
	fill(picture, picture.Rect, opaque(h.snapshot.Colors.Background))
	for y, row := range h.snapshot.Rows {
		if s := h.rows.strips[row.Hash]; s.pixels != nil {
			draw.Draw(picture, s.pixels.Rect.Add(s.at).Add(h.corner(0, y)), s.pixels, image.Point{}, draw.Src)
		}
	}
	return picture
}

func onSystem(t *testing.T, name string) {
	t.Helper()
	t.Setenv("WAYLAND_DISPLAY", "")
	before := system
	system = name
	t.Cleanup(func() { system = before })
}
