package browser

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	_ "image/jpeg" // the two formats of a screencast
	_ "image/png"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"quay/panels/browser/chrome"
)

const (
	// Text and flat colour come lossless, as PNG, which is also quicker to decode.
	// Above this many bytes a pixel the picture is a photograph, and JPEG is.
	photoBytesPerPixel = 0.6
	jpegQuality        = 85
	// settle is the pause after which a page counts as still.
	settle = 200 * time.Millisecond
)

// screencast is the stream of a page's pictures.
type screencast struct {
	on       bool
	lossy    bool
	next     *cdppage.EventScreencastFrame // the newest that is not yet decoded
	decoding bool
	lastAt   time.Time
	// screenshots counts those under way, for which Chrome distorts the view.
	screenshots int
	// still fires when a burst ends, to fetch one exact picture: the last may
	// have been lossy, and Chrome drops frames while earlier ones are unanswered.
	still *time.Timer
}

func (p *page) setCasting(on bool) {
	if on == p.cast.on {
		return
	}
	if p.cast.on = on; on {
		p.startCast(false)
	} else {
		chrome.Post(p.session, cdppage.StopScreencast, cdp.Empty{})
	}
}

func (p *page) startCast(lossy bool) {
	p.cast.lossy = lossy
	params := cdppage.StartScreencastParams{Format: "png"}
	if lossy {
		params = cdppage.StartScreencastParams{Format: "jpeg", Quality: new(int64(jpegQuality))}
	}
	chrome.Post(p.session, cdppage.StopScreencast, cdp.Empty{})
	chrome.Post(p.session, cdppage.StartScreencast, params)
}

func (p *page) watchFrames() {
	on(p, p.session, cdppage.ScreencastFrame, func(e cdppage.EventScreencastFrame) {
		cast := &p.cast
		if !cast.on {
			return
		}
		if cast.screenshots > 0 {
			p.acknowledge(&e)
			return
		}
		// Chrome sizes a page to its window again when, say, a popup's tab closes.
		if image.Pt(int(e.Metadata.DeviceWidth), int(e.Metadata.DeviceHeight)) != p.sizeInUnits() {
			p.sizePicture()
		}
		if cast.next != nil {
			p.acknowledge(cast.next)
		}
		cast.next = &e
		behind := cast.decoding
		if !cast.decoding {
			cast.decoding = true
			go p.decodeFrames()
		}
		moving := time.Since(cast.lastAt) < settle
		cast.lastAt = time.Now()
		pixels := p.applied.pixels.X * p.applied.pixels.Y
		if moving && !cast.lossy && float64(len(e.Data)) > photoBytesPerPixel*float64(pixels) {
			p.startCast(true)
		}
		if cast.still != nil || cast.lossy || behind {
			p.refreshWhenStill()
		}
	})
}

func (p *page) refreshWhenStill() {
	if p.cast.still != nil {
		p.cast.still.Reset(settle)
	} else {
		p.cast.still = time.AfterFunc(settle, p.becameStill)
	}
}

func (p *page) becameStill() {
	p.m.mu.Lock()
	defer p.m.mu.Unlock()
	p.cast.still = nil
	if p.live() && p.cast.on {
		p.startCast(false)
	}
}

// Screenshot runs on Quay's own session. Chrome restores the capturing session's
// view afterwards, which for the agent's would undo the panel's size and scale.
func (d drivenPage) Screenshot(ctx context.Context, params cdppage.CaptureScreenshotParams) (cdppage.CaptureScreenshotResult, error) {
	p := d.page
	p.m.mu.Lock()
	p.cast.screenshots++
	if params.Clip != nil { // Playwright believes that a CSS pixel is one pixel
		params.Clip.Scale /= p.applied.ratio
	}
	p.m.mu.Unlock()
	defer func() {
		p.m.mu.Lock()
		p.cast.screenshots--
		p.m.mu.Unlock()
		p.becameStill()
	}()
	return cdp.Call(ctx, p.session, cdppage.CaptureScreenshot, params)
}

func (p *page) acknowledge(frame *cdppage.EventScreencastFrame) {
	chrome.Post(p.session, cdppage.ScreencastFrameAck, cdppage.ScreencastFrameAckParams{SessionID: frame.SessionID})
}

// decodeFrames decodes the newest picture until none is left. Answering each only
// afterwards keeps Chrome from encoding many more than can be shown.
func (p *page) decodeFrames() {
	p.m.mu.Lock()
	defer p.m.mu.Unlock()
	for p.cast.next != nil {
		frame := p.cast.next
		p.cast.next = nil
		p.m.mu.Unlock()
		picture := decodeFrame(frame.Data)
		p.m.mu.Lock()
		p.acknowledge(frame)
		if redraw := p.panel.view.Redraw; picture != nil && redraw != nil && !p.ended {
			p.panel.frame.Store(picture)
			go redraw()
		}
	}
	p.cast.decoding = false
}

func decodeFrame(data []byte) *image.RGBA {
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	switch picture := decoded.(type) {
	case *image.RGBA:
		return picture
	case *image.NRGBA: // a page is opaque, so the bytes mean the same
		return (*image.RGBA)(picture)
	}
	picture := image.NewRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, picture.Rect.Min, draw.Src)
	return picture
}
