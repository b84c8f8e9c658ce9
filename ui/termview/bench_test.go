package termview

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gioui.org/io/key"
)

// fullHistory is a large pane over 10,000 lines of coloured log.
func fullHistory(b *testing.B, scale float32) *harness {
	b.Helper()
	h := newHarness(b, 160, 50)
	h.scale = scale
	h.resize(160, 50)
	random := rand.New(rand.NewPCG(1, 2))
	var log strings.Builder
	for range 10_100 {
		for range 2 + random.IntN(14) {
			fmt.Fprintf(&log, "\x1b[3%dm%x ", random.IntN(8), random.Uint32())
		}
		log.WriteString("\x1b[m\r\n")
	}
	h.print(log.String())
	b.ReportAllocs()
	return h
}

// BenchmarkFrame times Quay's own work for one frame, without Gio's rendering.
func BenchmarkFrame(b *testing.B) {
	for _, scale := range []float32{1, 2} {
		for _, step := range []struct {
			name string
			act  func(h *harness, turn int)
		}{
			{"idle", func(*harness, int) {}},
			{"echo", func(h *harness, turn int) { fmt.Fprintf(h.Terminal, "\r%d", turn) }},
			{"page", func(h *harness, turn int) { h.ScrollPages(turn%2*2 - 1) }},
			{"switch", func(h *harness, _ int) { h.Release() }},
			{"resize", func(h *harness, turn int) { h.pixels.X += (turn%2*2 - 1) * 40 * h.grid.Cell.X }},
			{"find", func(h *harness, turn int) {
				if turn == 0 {
					h.do(h.Find)
				}
				h.router.Queue(key.EditEvent{Range: key.Range{End: 3}, Text: fmt.Sprintf("%x", turn%256)})
			}},
		} {
			b.Run(fmt.Sprintf("%s/scale%v", step.name, scale), func(b *testing.B) {
				h := fullHistory(b, scale)
				for turn := 0; b.Loop(); turn++ {
					step.act(h, turn)
					h.frame()
				}
			})
		}
	}
}
