package browser

import (
	"image"

	"github.com/chromedp/cdproto/emulation"

	"quay/panels/browser/chrome"
)

// The widths of common devices, in CSS pixels.
const (
	PhoneWidth  = 390
	TabletWidth = 820
)

// Scheme is the colour scheme that a page is told the user prefers.
type Scheme string

// The schemes. With SystemScheme, Chrome decides.
const (
	SystemScheme Scheme = ""
	LightScheme  Scheme = "light"
	DarkScheme   Scheme = "dark"
)

// SetWidth lays the panel's pages out at a width in CSS pixels, or with 0 at that of their view.
func (p *Panel) SetWidth(width int) {
	p.with(func(page *page) {
		p.width, page.display.agentSize = width, image.Point{}
		page.display.sync()
		page.changed()
	})
}

// fixedSize is the size that the agent or the user has given the page, if any. A width fills the view's height.
func (d *display) fixedSize() image.Point {
	view, width := d.page.panel.view, d.page.panel.width
	if d.agentSize != (image.Point{}) || width == 0 || view.Size.X <= 0 || view.Scale <= 0 {
		return d.agentSize
	}
	scale := min(view.Scale*d.page.panel.zoom, float64(view.Size.X)/float64(width))
	return image.Pt(width, max(1, int(float64(view.Size.Y)/scale)))
}

// SetScheme sets what prefers-color-scheme matches in the panel's pages.
func (p *Panel) SetScheme(scheme Scheme) {
	p.with(func(page *page) {
		if p.scheme = scheme; page.live() {
			for _, session := range page.sessions() {
				page.applyScheme(session)
			}
		}
		page.changed()
	})
}

func (p *page) applyScheme(session *chrome.Session) {
	chrome.Post(session, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: string(p.panel.scheme)}},
	})
}
