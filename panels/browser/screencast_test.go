package browser

import (
	"image"
	"testing"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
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
