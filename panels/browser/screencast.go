package browser

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	_ "image/jpeg" // the two formats of a screencast
	_ "image/png"
	"log/slog"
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
	// firstPatience is how long a picture that has been asked for may take. It doubles with each asking.
	firstPatience = 2 * time.Second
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
	// overdue runs from a start of the stream until a picture of the view's size has come.
	overdue *time.Timer
}

func (d *display) setCasting(on bool) {
	if on == d.cast.on {
		return
	}
	if d.cast.on = on; on {
		d.startCast(false)
	} else {
		chrome.Post(d.page.session, cdppage.StopScreencast, cdp.Empty{})
	}
}

func (d *display) startCast(lossy bool) {
	d.cast.lossy = lossy
	params := cdppage.StartScreencastParams{Format: "png"}
	if lossy {
		params = cdppage.StartScreencastParams{Format: "jpeg", Quality: new(int64(jpegQuality))}
	}
	chrome.Post(d.page.session, cdppage.StopScreencast, cdp.Empty{})
	chrome.Post(d.page.session, cdppage.StartScreencast, params)
	d.awaitPicture(firstPatience)
}

// awaitPicture asks again if no picture of the view's size comes. Chrome sends pictures only
// of changes, so one that it fails to send would leave a still page blank for good.
func (d *display) awaitPicture(patience time.Duration) {
	if d.cast.overdue != nil {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(patience, func() {
		d.page.m.mu.Lock()
		defer d.page.m.mu.Unlock()
		if d.cast.overdue != timer {
			return
		}
		if d.cast.overdue = nil; d.page.live() && d.cast.on && d.cast.screenshots == 0 {
			slog.Info("asking again for a page's picture", "after", patience)
			d.awaitPicture(2 * patience)
			d.sizePicture()
			d.startCast(false)
		}
	})
	d.cast.overdue = timer
}

func (d *display) watchFrames() {
	on(d.page, d.page.session, cdppage.ScreencastFrame, func(e cdppage.EventScreencastFrame) {
		cast := &d.cast
		if !cast.on {
			return
		}
		if cast.screenshots > 0 {
			d.acknowledge(&e)
			return
		}
		// Chrome sizes a page to its window again when, say, a popup's tab closes.
		if image.Pt(int(e.Metadata.DeviceWidth), int(e.Metadata.DeviceHeight)) != d.sizeInUnits() {
			d.sizePicture()
		}
		if cast.next != nil {
			d.acknowledge(cast.next)
		}
		cast.next = &e
		behind := cast.decoding
		if !cast.decoding {
			cast.decoding = true
			go d.decodeFrames()
		}
		moving := time.Since(cast.lastAt) < settle
		cast.lastAt = time.Now()
		pixels := d.applied.pixels.X * d.applied.pixels.Y
		if moving && !cast.lossy && float64(len(e.Data)) > photoBytesPerPixel*float64(pixels) {
			d.startCast(true)
		}
		if cast.still != nil || cast.lossy || behind {
			d.refreshWhenStill()
		}
	})
}

func (d *display) refreshWhenStill() {
	if d.cast.still != nil {
		d.cast.still.Reset(settle)
	} else {
		d.cast.still = time.AfterFunc(settle, d.becameStill)
	}
}

func (d *display) becameStill() {
	d.page.m.mu.Lock()
	defer d.page.m.mu.Unlock()
	d.cast.still = nil
	if d.page.live() && d.cast.on {
		d.startCast(false)
	}
}

// Screenshot runs on Quay's own session. Chrome restores the capturing session's
// view afterwards, which for the agent's would undo the panel's size and scale.
func (d drivenPage) Screenshot(ctx context.Context, params cdppage.CaptureScreenshotParams) (cdppage.CaptureScreenshotResult, error) {
	p := d.page
	p.m.mu.Lock()
	p.display.cast.screenshots++
	if params.Clip != nil { // Playwright believes that a CSS pixel is one pixel
		params.Clip.Scale /= p.display.applied.ratio
	}
	p.m.mu.Unlock()
	defer func() {
		p.m.mu.Lock()
		p.display.cast.screenshots--
		p.m.mu.Unlock()
		p.display.becameStill()
	}()
	return cdp.Call(ctx, p.session, cdppage.CaptureScreenshot, params)
}

func (d *display) acknowledge(frame *cdppage.EventScreencastFrame) {
	chrome.Post(d.page.session, cdppage.ScreencastFrameAck, cdppage.ScreencastFrameAckParams{SessionID: frame.SessionID})
}

// decodeFrames decodes the newest picture until none is left. Answering each only
// afterwards keeps Chrome from encoding many more than can be shown.
func (d *display) decodeFrames() {
	d.page.m.mu.Lock()
	defer d.page.m.mu.Unlock()
	for d.cast.next != nil {
		frame := d.cast.next
		d.cast.next = nil
		d.page.m.mu.Unlock()
		picture := decodeFrame(frame.Data)
		d.page.m.mu.Lock()
		d.acknowledge(frame)
		if picture != nil && picture.Rect.Size() == d.sizeInUnits().Mul(d.page.instance.scale) {
			d.cast.overdue = nil
		} else {
			d.awaitPicture(firstPatience)
		}
		if redraw := d.page.panel.view.Redraw; picture != nil && redraw != nil && !d.page.ended {
			d.page.panel.frame.Store(picture)
			go redraw()
		}
	}
	d.cast.decoding = false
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
