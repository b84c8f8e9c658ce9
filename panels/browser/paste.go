package browser

import (
	"cmp"
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
)

// pasteLimit is how long a page that is stuck, or paused in DevTools, holds up the keys after a paste.
const pasteLimit = 10 * time.Second

// keyOrder keeps the user's keys and pastes in order. A paste is a script, and Chrome runs scripts and
// keys from separate queues: left to itself, it can paste a password before the Tab that leads to its field.
type keyOrder struct {
	pasting bool
	waiting []func()
}

// next calls send once every earlier paste has arrived. It needs the Manager's lock, and send is called with it.
func (o *keyOrder) next(send func()) {
	if o.pasting {
		o.waiting = append(o.waiting, send)
	} else {
		send()
	}
}

func (o *keyOrder) pasted() {
	waiting := o.waiting
	*o = keyOrder{}
	for _, send := range waiting {
		o.next(send)
	}
}

// Paste pastes text from the system's clipboard. It never passes through
// Chrome's own, which every page of the identity shares.
func (p *Panel) Paste(text string) {
	p.paste(func(ctx context.Context, page *page, focused, _ scriptContext) {
		if focused.session != nil {
			_, _ = cdp.Call(ctx, focused.session, runtime.Evaluate, focused.calling("quayPaste", text))
		} else {
			_, _ = cdp.Call(ctx, page.session, input.InsertText, input.InsertTextParams{Text: text})
		}
	})
}

// PasteImage pastes a PNG from the system's clipboard.
func (p *Panel) PasteImage(png []byte) {
	p.paste(func(ctx context.Context, _ *page, focused, top scriptContext) {
		if frame := cmp.Or(focused, top); frame.session != nil {
			_, _ = cdp.Call(ctx, frame.session, runtime.Evaluate, frame.calling("quayPasteImage", png))
		}
	})
}

// paste calls deliver, with no lock held, once the page has taken the keys and clicks before it.
// A page that has gone takes no paste, so errors need no word.
func (p *Panel) paste(deliver func(ctx context.Context, page *page, focused, top scriptContext)) {
	p.withLive(func(page *page) {
		page.noteUserActed()
		page.keyOrder.next(func() {
			page.keyOrder.pasting = true
			go func() {
				ctx, cancel := context.WithTimeout(context.Background(), pasteLimit)
				defer cancel()
				// Chrome answers for a key once the page has handled it, and so all input before it.
				released := keyEvent("v")
				released.Type = "keyUp"
				_, err := cdp.Call(ctx, page.session, input.DispatchKeyEvent, released)
				p.m.mu.Lock()
				focused, top := page.focused, page.top
				p.m.mu.Unlock()
				if err == nil {
					deliver(ctx, page, focused, top)
				}
				p.m.mu.Lock()
				defer p.m.mu.Unlock()
				page.keyOrder.pasted()
			}()
		})
	})
}
