package bench

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"testing"
	"time"

	"quay/cmd/quay/e2e/rig"
)

func longPage(script string) string {
	var html strings.Builder
	html.WriteString(`<body style="background: #fffffe">`)
	for i := range 2000 {
		fmt.Fprintf(&html, "<p>Line %d: %s", i, strings.Repeat(fmt.Sprintf("berth %x manifest ", i*104729), 8))
	}
	return html.String() + "<script>" + script + "</script>"
}

var longPageColour = color.RGBA{0xff, 0xff, 0xfe, 0xff}

const scrollForEver = `(function step() { scrollBy(0, 7); requestAnimationFrame(step) })()`

// processorTime is what Quay, Chrome and the X server have used so far.
func processorTime(q *rig.Quay) time.Duration {
	return time.Duration(procField("task/*/schedstat", "", q.Processes()...))
}

// Different pictures on the screen in a second, for a page that fills the window.
func BenchmarkBrowserInTheWindow(b *testing.B) {
	for name, script := range map[string]string{"still": "", "scrolling": scrollForEver} {
		b.Run(name, func(b *testing.B) {
			q := rig.New(b)
			sites := rig.WithBrowser(b, q)
			w := q.Window()
			q.Open("browser", "page", "--url", sites.Page(longPage(script)))
			page := rig.FindColour(w, "the page", longPageColour)
			rows := []func() string{w.Row(page.Min.X, 400, 600), w.Row(page.Min.X, 412, 600), w.Row(page.Min.X, 424, 600)}
			look := func() string { return rows[0]() + rows[1]() + rows[2]() }
			time.Sleep(2 * time.Second) // past the load
			pictures, last, busy := 0, look(), processorTime(q)
			for b.Loop() {
				for end := time.Now().Add(time.Second); time.Now().Before(end); time.Sleep(2 * time.Millisecond) {
					// Twice, so that a picture caught half copied is not counted.
					if now := look(); now != last {
						time.Sleep(4 * time.Millisecond)
						pictures, last = pictures+1, look()
					}
				}
			}
			b.ReportMetric(float64(pictures)/b.Elapsed().Seconds(), "pictures/s")
			b.ReportMetric((processorTime(q)-busy).Seconds()/b.Elapsed().Seconds(), "cores")
			b.ReportMetric(float64(page.Dx()*page.Dy())/1e6, "megapixels")
		})
	}
}

// From a key to its echo on the screen, in a terminal beside a page.
func BenchmarkTypingBesideAPage(b *testing.B) {
	for name, script := range map[string]string{"still": "", "scrolling": scrollForEver} {
		b.Run(name, func(b *testing.B) {
			q := rig.New(b)
			sites := rig.WithBrowser(b, q)
			q.WriteFile("echo.sh", `n=0; while printf '\r\033[48;2;255;%d;255m    \033[m' $n; read -rsn1; do n=$((255 - n)); done`)
			w := q.Window("-e", "bash", "echo.sh")
			q.Open("browser", "page", "--url", sites.Page(longPage(script)))
			rig.FindColour(w, "the page", longPageColour)
			mark := rig.FindColour(w, "the terminal's mark", rig.CellMark)
			look := w.Row(mark.Min.X+2, mark.Min.Y+2, 1)
			keyboard := q.Command("xdotool", "-")
			keys, err := keyboard.StdinPipe()
			if err != nil || keyboard.Start() != nil {
				b.Fatal("xdotool did not start")
			}
			defer keyboard.Wait()
			defer keys.Close()
			time.Sleep(2 * time.Second) // past the load
			var delays []time.Duration
			for b.Loop() {
				before, start := look(), time.Now()
				fmt.Fprintln(keys, "key --delay 0 a")
				for look() == before {
					if time.Sleep(500 * time.Microsecond); time.Since(start) > 10*time.Second {
						b.Fatal("the key was not echoed")
					}
				}
				delays = append(delays, time.Since(start))
				time.Sleep(time.Duration(80+len(delays)*7%23) * time.Millisecond)
			}
			slices.Sort(delays)
			b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "ms-median")
			b.ReportMetric(delays[len(delays)*95/100].Seconds()*1000, "ms-p95")
		})
	}
}
