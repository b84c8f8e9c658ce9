package browser

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"quay/panels/browser/chrome"
)

// ErrDevTools refuses to treat DevTools as a page. It can read every cookie of the identity and run code in any page.
var ErrDevTools = errors.New("This panel is Chrome's DevTools. No agent can drive it, and it loads no other address.")

// devToolsScript keeps DevTools from opening its second window, which Chrome would pause, and DevTools with it.
// It also has it draw its own menus, as Chrome's are not in the picture, and passes on what it copies.
const devToolsScript = `window.open = () => null;
(function setUp() {
  if (!globalThis.DevToolsAPI || !globalThis.InspectorFrontendHost || !document.querySelector(".root-view")) return window === top && setTimeout(setUp, 100);
  DevToolsAPI.setUseSoftMenu(true);
  InspectorFrontendHost.copyText = text => dispatchEvent(new CustomEvent("quay-copy", {detail: String(text)}));
})();`

// ToggleDevTools opens Chrome's own DevTools for the page, in a panel that a PoppedUp event announces, or closes it.
// DevTools ends with its page.
func (p *Panel) ToggleDevTools() {
	p.withLive(func(page *page) {
		switch {
		case page.inspects != nil:
			page.closePopup()
		case page.devTools != nil && !page.devTools.panel.closed:
			page.devTools.closePopup()
		default:
			panel := p.m.newPanel(p.identity, pin{})
			page.devTools = panel.page
			panel.page.started, panel.page.inspects = true, page
			p.m.events.Push(Event{Kind: PoppedUp, Panel: panel, Opener: p, ByUser: true})
			go panel.page.openDevTools(page.instance, page.target)
		}
	})
}

func (p *page) openDevTools(in *instance, inspected target.ID) {
	ctx, cancel := context.WithTimeout(context.Background(), chromeLimit)
	defer cancel()
	opened, err := in.expect(ctx, func() (target.ID, error) {
		created, err := cdp.Call(ctx, in.Root, target.OpenDevTools, target.OpenDevToolsParams{TargetID: inspected})
		if err == nil { // Chrome attaches to every new page by itself, but for this one.
			_, err = cdp.Call(ctx, in.Root, target.AttachToTarget, target.AttachToTargetParams{TargetID: created.TargetID, Flatten: new(true)})
		}
		return created.TargetID, err
	})
	p.m.mu.Lock()
	defer p.m.mu.Unlock()
	switch {
	case err != nil:
		p.fail(fmt.Errorf("This browser could not open its DevTools (%w). Update it, and try again.", err))
	case p.ended:
		in.closeTarget(opened.target)
	default:
		chrome.Post(opened.session, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: devToolsScript, RunImmediately: new(true)})
		p.adopt(in, opened)
	}
}
