package browser

import (
	"image"
	"testing"

	"gioui.org/f32"
	"gioui.org/io/pointer"

	"quay/panels/api"
	"quay/panels/browser"
	"quay/panels/browser/browsertest"
	"quay/panels/settings"
	"quay/ui/uitest"
)

// window shows one page, in a real Chrome.
type window struct {
	*uitest.Window
	sites *browsertest.Sites
	page  *browser.Panel
}

func openPage(t *testing.T, html string) window {
	w := window{sites: browsertest.Serve()}
	t.Cleanup(w.sites.Close)
	w.Window = uitest.New(t, Feature)
	w.Draw()
	if err := w.User().Settings.Update(func(s *settings.Settings) { s.BrowserFlags = browsertest.Flags() }); err != nil {
		t.Fatal(err)
	}
	id, err := w.User().Panels.New(api.Spec{Kind: api.BrowserKind, Dir: w.Project().ID, URL: w.sites.Page("<title>ready</title>" + html), Focus: true})
	if err != nil {
		t.Fatal(err)
	}
	w.page = w.User().Panels.Surface(id).(*browser.Panel)
	w.DrawUntil(func() bool {
		return w.page.State().Title == "ready" && w.page.State().Progress == 1 && w.page.Frame() != nil
	})
	return w
}

func (w window) body() *browserBody { return focusedBrowser(w) }

func (w window) click(at image.Point) {
	position := f32.Pt(float32(at.X), float32(at.Y))
	for _, e := range []pointer.Event{{Kind: pointer.Move}, {Kind: pointer.Press, Buttons: pointer.ButtonPrimary}, {Kind: pointer.Release}} {
		e.Source, e.Position = pointer.Mouse, position
		w.Router.Queue(e)
		w.Draw()
	}
}

func (w window) waitForTitle(title string) {
	w.DrawUntil(func() bool { return w.page.State().Title == title })
}

func TestAClickOnTheAddressTakesTheKeyboardFromThePage(t *testing.T) {
	w := openPage(t, `<textarea style="position: fixed; inset: 0; width: 100%; height: 100%" oninput="document.title = value"></textarea>`)
	w.click(image.Pt(700, 400))
	w.TypeText("a")
	w.waitForTitle("a")
	w.click(image.Pt(700, 20))
	w.TypeText("b")
	if got := w.body().address.field.Text(); got != "b" {
		t.Errorf("the bar holds %q", got)
	}
}
