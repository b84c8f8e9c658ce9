package browser

import (
	"context"
	"image"
	"math"
	"slices"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"

	"quay/panels/browser/chrome"
)

// View is the place where a panel is shown.
type View struct {
	Size  image.Point // in screen pixels
	Scale float64     // screen pixels per CSS pixel, before zoom
	// Redraw is called, on another goroutine, when Frame has a new picture.
	Redraw func()
}

// display is how a page is sized and pictured. It is guarded by the Manager's lock.
type display struct {
	page      *page
	agentSize image.Point // from browser_resize, while armed
	applied   viewport
	awake     bool
	window    browser.WindowID
	cast      screencast
}

// viewport is a page's size in CSS pixels and in the pixels of its picture.
type viewport struct {
	points, pixels image.Point
	scale          float64 // pixels per point
	ratio          float64 // devicePixelRatio, which a page drawn smaller keeps
}

// setVisibleSize is the only way to size a page's picture apart from its window,
// which popups share. cdproto leaves it out as deprecated.
var setVisibleSize = cdp.Command[visibleSize, cdp.Empty]{Method: "Emulation.setVisibleSize"}

type visibleSize struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

var zoomSteps = [...]float64{0.33, 0.5, 0.67, 0.75, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3}

// Show sizes the page to a view and starts its pictures. Calling it again with
// the same size costs nothing.
func (p *Panel) Show(view View) {
	p.with(func(page *page) {
		p.view = view
		page.display.sync()
	})
}

// Hide stops the pictures and, unless an agent drives it, the page's own drawing.
// The page keeps its size.
func (p *Panel) Hide() {
	p.with(func(page *page) {
		p.view.Redraw = nil
		page.display.sync()
	})
}

// Frame returns the latest picture, or nil. It is never written to again.
func (p *Panel) Frame() *image.RGBA { return p.frame.Load() }

// Zoom moves the zoom by a number of steps, or with 0 back to 100%.
func (p *Panel) Zoom(steps int) {
	p.with(func(page *page) {
		index := slices.Index(zoomSteps[:], p.zoom) + steps
		p.zoom = zoomSteps[min(max(index, 0), len(zoomSteps)-1)]
		if steps == 0 {
			p.zoom = 1
		}
		page.display.sync()
		page.changed()
	})
}

// fit works out a viewport. A size the agent asked for is shrunk to fit the view.
func fit(view View, zoom float64, agentSize image.Point) viewport {
	if view.Size.X <= 0 || view.Size.Y <= 0 || view.Scale <= 0 { // never shown
		view.Size, view.Scale = image.Pt(max(1280, agentSize.X), max(800, agentSize.Y)), 1
	}
	width, height, scale := float64(view.Size.X), float64(view.Size.Y), view.Scale*zoom
	up := func(x, y float64) image.Point { return image.Pt(int(math.Ceil(x)), int(math.Ceil(y))) }
	if agentSize == (image.Point{}) {
		return viewport{points: up(width/scale, height/scale), pixels: view.Size, scale: scale, ratio: max(scale, view.Scale)}
	}
	x, y := float64(agentSize.X), float64(agentSize.Y)
	scale = min(scale, width/x, height/y)
	return viewport{points: agentSize, pixels: up(min(x*scale, width), min(y*scale, height)), scale: scale, ratio: max(scale, view.Scale)}
}

// sync brings Chrome in line with how the page is shown and driven.
func (d *display) sync() {
	if !d.page.live() {
		return
	}
	shown := d.page.panel.view.Redraw != nil
	first := d.applied == viewport{}
	// Emulated focus is also what keeps a page drawing behind a popup's tab.
	if awake := shown || d.page.arming != nil; awake != d.awake || first {
		d.awake = awake
		chrome.Post(d.page.session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: awake})
		go d.placeWindow()
	}
	// Scaling the view, rather than Chrome as a whole, lets each page follow its
	// own monitor and zoom while it runs.
	if v := fit(d.page.panel.view, d.page.panel.zoom, d.fixedSize()); v != d.applied {
		d.applied = v
		chrome.Post(d.page.session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
			Width: int64(v.points.X), Height: int64(v.points.Y), DeviceScaleFactor: v.ratio,
			Scale: d.inUnits(v.scale), DontSetVisibleSize: new(true),
		})
		d.sizePicture()
		// Chrome can send no picture of a resize that closely follows a screenshot.
		if d.cast.on {
			d.refreshWhenStill()
		}
	}
	d.setCasting(shown)
}

// placeWindow minimises the page's window, which makes Chrome treat it as hidden,
// unless a page in it is awake. Without a screencast, a minimised page draws two
// frames a second, and each of an agent's clicks waits for several.
func (d *display) placeWindow() {
	window, err := cdp.Call(context.Background(), d.page.instance.Root, browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: d.page.target})
	if err != nil {
		return
	}
	d.page.m.mu.Lock()
	defer d.page.m.mu.Unlock()
	d.window = window.WindowID
	state := browser.WindowStateMinimized
	for _, other := range d.page.instance.pages { // A popup may be a tab of its opener's window.
		if other.display.window == d.window && other.display.awake {
			state = browser.WindowStateNormal
		}
	}
	chrome.Post(d.page.instance.Root, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: d.window, Bounds: &browser.Bounds{WindowState: state}})
}

// comeToFront keeps a page that nobody is shown from being slowed in the same way behind a popup's tab.
func (d *display) comeToFront() {
	if !d.cast.on {
		chrome.Post(d.page.session, cdppage.BringToFront, cdp.Empty{})
	}
}

func (d *display) sizePicture() {
	size := d.sizeInUnits()
	chrome.Post(d.page.session, setVisibleSize, visibleSize{size.X, size.Y})
}

// inUnits converts the picture's pixels to what Chrome takes sizes and places in.
func (d *display) inUnits(pixels float64) float64 { return pixels / float64(d.page.instance.scale) }

func (d *display) sizeInUnits() image.Point {
	scale := d.page.instance.scale
	return d.applied.pixels.Add(image.Pt(scale-1, scale-1)).Div(scale)
}
