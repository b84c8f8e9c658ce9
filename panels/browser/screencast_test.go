package browser

import (
	"image"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"quay/panels/browser/chrome"
)

func TestPictureFollowsAResizeJustAfterAScreenshot(t *testing.T) {
	panel := shared.drive(t, sites.Page("still"))
	show(t, panel, image.Pt(1400, 1000), 2)
	driven := drivenPage{current(panel)}
	for i := range 8 {
		_, err := driven.Screenshot(t.Context(), cdppage.CaptureScreenshotParams{Clip: &cdppage.Viewport{Width: 300, Height: 300, Scale: 1}})
		must(t, err)
		time.Sleep(time.Duration(i) * 12 * time.Millisecond) // the moments at which Chrome loses the picture
		size := image.Pt(300+i, 400)
		driven.Resize(size.X, size.Y)
		eventually(t, "the picture has the new size", func() bool { return panel.Frame().Rect.Size() == size.Mul(2) })
	}
}

func TestPicturesStartAfterTheCommitDuringWhichChromeRefusedThem(t *testing.T) {
	panel := shared.open(t, sites.Page("first"))
	show(t, panel, image.Pt(400, 300), 1)
	page := current(panel)
	// A refusal cannot be timed. This leaves Chrome as one would, once no refresh is due.
	eventually(t, "the pictures are stopped", func() bool {
		page.m.mu.Lock()
		defer page.m.mu.Unlock()
		chrome.Post(page.session, cdppage.StopScreencast, cdp.Empty{})
		return page.display.cast.still == nil
	})
	must(t, panel.Navigate(sites.Page(`<body style="background: #0f0">`)))
	eventually(t, "the second page shows", func() bool { return panel.Frame().RGBAAt(50, 50).R == 0 })
}

func TestAPictureThatChromeNeverSentIsAskedForAgain(t *testing.T) {
	panel, size := shared.open(t, sites.Page("still")), image.Pt(400, 300)
	panel.with(func(page *page) {
		panel.view = View{Size: size, Scale: 1, Redraw: func() {}}
		page.display.sync()
		chrome.Post(page.session, cdppage.StopScreencast, cdp.Empty{})
	})
	eventually(t, "a picture fills the view", func() bool { return panel.Frame() != nil && panel.Frame().Rect.Size() == size })
}
