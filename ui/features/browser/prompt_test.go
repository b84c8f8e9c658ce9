package browser

import (
	"image"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/io/input"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"

	"quay/panels/browser"
	"quay/ui/uitest"
)

// A page chooses when it asks, so it can put the button under the second half of a double click.
func TestAClickAlreadyOnItsWayGrantsAPageNothing(t *testing.T) {
	k := uitest.New(t, Feature).Kit()
	grants := func(kind browser.PromptKind, after time.Duration) (granted bool) {
		card := &promptCard{shown: &browser.Prompt{Kind: kind}, shownAt: time.Now()}
		var router input.Router
		for _, e := range []pointer.Event{{Kind: pointer.Move}, {Kind: pointer.Press, Buttons: pointer.ButtonPrimary}, {Kind: pointer.Release}} {
			gtx := layout.Context{Ops: new(op.Ops), Source: router.Source(), Now: card.shownAt.Add(after), Constraints: layout.Exact(image.Pt(100, 40))}
			card.update(gtx)
			k.Primary(&card.yes, "Allow", k.Accent)(gtx)
			router.Frame(gtx.Ops)
			e.Source, e.Position = pointer.Mouse, f32.Pt(10, 10)
			router.Queue(e)
			granted, _ = card.update(gtx)
		}
		return granted
	}
	for _, kind := range []browser.PromptKind{browser.AskPermission, browser.ConfirmDownload} {
		if early, late := grants(kind, 150*time.Millisecond), grants(kind, time.Second); early || !late {
			t.Errorf("prompt %d: granted by a click at once: %v, and a second later: %v", kind, early, late)
		}
	}
	if !grants(browser.Confirm, 150*time.Millisecond) {
		t.Error("a page's own dialog, which grants nothing, ignored a quick click")
	}
}
