package browser

import (
	"encoding/json"
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"quay/panels/browser/browsertest"
	"quay/panels/browser/chrome"
)

var benchSize = image.Pt(1280, 800)

func milliseconds(total time.Duration, count int) float64 {
	return total.Seconds() * 1000 / float64(count)
}

// From nothing, on a new profile, to a decoded picture of the page. The peer is
// chromedp as it comes, taking a screenshot of the same page.
func BenchmarkFirstPage(b *testing.B) {
	address := sites.Page(`<body style="background: #00f">`)
	var ordinary, pinned, peer time.Duration
	first := func(open func(*Panel) error) time.Duration {
		w := newWorld(b.TempDir())
		defer w.Close()
		start, p := time.Now(), w.panel(b)
		p.Show(View{Size: benchSize, Scale: 1, Redraw: func() {}})
		must(b, open(p))
		eventually(b, "the page shows", func() bool {
			return p.Frame() != nil && p.Frame().RGBAAt(50, 50).R == 0 && p.Frame().RGBAAt(50, 50).B == 255
		})
		return time.Since(start)
	}
	for b.Loop() {
		ordinary += first(func(p *Panel) error { return p.Navigate(address) })
		pinned += first(func(p *Panel) error { return p.OpenFor(b.Context(), "agent", DrivePinned, address) })
		peer += stockScreenshot(b, address)
	}
	b.ReportMetric(milliseconds(ordinary, b.N), "ms/ordinary")
	b.ReportMetric(milliseconds(pinned, b.N), "ms/pinned")
	b.ReportMetric(milliseconds(peer, b.N), "ms/chromedp")
}

func stockScreenshot(b *testing.B, address string) time.Duration {
	program, err := chrome.Find("")
	must(b, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.WindowSize(benchSize.X, benchSize.Y))
	for _, flag := range browsertest.Flags() {
		if name, value, ok := strings.Cut(flag[2:], "="); ok {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	start := time.Now()
	ctx, stop := chromedp.NewExecAllocator(b.Context(), options...)
	defer stop()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	must(b, chromedp.Do(ctx, chromedp.Navigate(address)))
	_, err = chromedp.Run(ctx, chromedp.CaptureScreenshot())
	must(b, err)
	return time.Since(start)
}

// Pictures decoded in a second of turning the wheel, against the frames that the page itself drew.
func BenchmarkScroll(b *testing.B) {
	var text strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&text, "<p>Row %d: %s", i, strings.Repeat(fmt.Sprintf("ledger %x entry ", i*7919), 9))
	}
	const photo = `<canvas id=c width=320 height=4000 style="width: 100%"></canvas><script>
		const x = c.getContext("2d"), d = x.createImageData(320, 4000)
		d.data.forEach((_, i) => d.data[i] = i % 4 == 3 ? 255 : 96 + Math.random() * 64); x.putImageData(d, 0, 0)</script>`
	for _, c := range []struct {
		name, html string
		scale      int
	}{{"text", text.String(), 1}, {"photo", photo, 1}, {"text at double scale", text.String(), 2}} {
		b.Run(c.name, func(b *testing.B) {
			w := newWorld(b.TempDir())
			defer w.Close()
			w.SetScale(float64(c.scale))
			p := w.open(b, sites.Page(c.html+`<script>drawn = 0; onscroll = () => drawn++</script>`))
			redraws := show(b, p, benchSize.Mul(c.scale), float64(c.scale))
			before := redraws.Load()
			for b.Loop() {
				for range 60 {
					p.Scroll(Pointer{X: 300, Y: 300}, 0, float64(20*c.scale))
					time.Sleep(time.Second / 60)
				}
			}
			var drawn float64
			must(b, json.Unmarshal([]byte(eval(b, p, "drawn")), &drawn))
			b.ReportMetric(float64(redraws.Load()-before)/b.Elapsed().Seconds(), "pictures/s")
			b.ReportMetric(drawn/b.Elapsed().Seconds(), "page-frames/s")
		})
	}
}

// One command through the WebSocket and the proxy, against the same on the pipe.
func BenchmarkProxyCall(b *testing.B) {
	for _, size := range []int{1, 300_000} {
		b.Run(fmt.Sprint(size, " bytes"), func(b *testing.B) {
			panel := shared.drive(b, sites.Page("app"))
			agent, own := throughProxy(b, panel), current(panel).session
			expression := "/*" + strings.Repeat("x", size) + "*/1"
			var proxied, direct time.Duration
			for b.Loop() {
				start := time.Now()
				agent.call("Runtime.evaluate", params{"expression": expression})
				proxied += time.Since(start)
				start = time.Now()
				_, err := cdp.Call(b.Context(), own, runtime.Evaluate, runtime.EvaluateParams{Expression: expression})
				must(b, err)
				direct += time.Since(start)
			}
			b.ReportMetric(milliseconds(proxied, b.N), "ms/proxied")
			b.ReportMetric(milliseconds(direct, b.N), "ms/direct")
		})
	}
}
