package browser

import (
	"context"
	"image"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"quay/panels/browser/chrome"
)

// Panel is a place for a page. It lasts while pages come and go: another
// identity, another outcome or a crash each give it a fresh one.
type Panel struct {
	m         *Manager
	frame     atomic.Pointer[image.RGBA]
	passwords *passwords

	// Guarded by the Manager's lock.
	page     *page
	identity *identity
	view     View
	zoom     float64
	width    int // in CSS pixels, or 0 for the view's
	scheme   Scheme
	searches *chrome.Queue[search]
	copied   string
	offers   int // addresses that an agent has put here
	closed   bool
}

// State is what a panel shows besides its picture.
type State struct {
	URL, Title string
	// Lasting is the address at which to open the page again: URL, unless that is one such as blob:.
	// It is saved, so it holds no password that was typed in the panel.
	Lasting  string
	Identity string
	// Pin is "loopback" or a host for a pinned page, and else empty.
	Pin     string
	IsPopup bool
	// IsDevTools is set on the DevTools of another panel's page, whose address is then in URL.
	IsDevTools bool
	Driver     Driver

	// Progress rises from 0 to 1 as a page loads, and is 1 at rest.
	Progress                float64
	CanGoBack, CanGoForward bool
	Zoom                    float64
	// AgentSize is the size in CSS pixels that the driver gave the page, if any.
	AgentSize image.Point
	// Width and Scheme are the user's choices.
	Width  int
	Scheme Scheme

	// Errors is the length of the panel's list of them.
	Errors int
	Found  Found
	// Pointing is set while the user chooses an element, and Pointed once they have.
	Pointing bool
	Pointed  *Element

	// Problem says why there is no page. Reload tries again.
	Problem string
	Notice  Notice
	Prompt  *Prompt
	Menu    *Menu

	Cursor string // a CSS cursor name
	// Link and Tooltip are those under the pointer.
	Link, Tooltip string

	offers int
}

// Notice is a line for the user that needs no answer.
type Notice struct {
	Text string
	// URL is an address the panel would not load, which another panel could.
	URL string
	// Typed is the text, less passwords, of a page that had to be replaced.
	Typed string
}

// State returns the panel's present state.
func (p *Panel) State() State {
	p.m.mu.Lock()
	defer p.m.mu.Unlock()
	page := p.page
	state := State{
		URL: page.url, Lasting: p.passwords.maskQuery(page.lasting()), Title: page.title, Identity: p.identity.name, Pin: page.pin.String(), IsPopup: page.opener != nil,
		Progress: page.progress, CanGoBack: page.back != 0, CanGoForward: page.forward != 0,
		Zoom: p.zoom, AgentSize: page.display.agentSize, offers: p.offers,
		Problem: page.problem, Notice: page.notice, Menu: page.menu, Cursor: page.cursor, Link: page.link, Tooltip: page.tooltip,
		Width: p.width, Scheme: p.scheme, Errors: len(page.errorLog.errors), Found: page.found, Pointing: page.pointing, Pointed: page.pointed,
	}
	if page.inspects != nil {
		state.IsDevTools, state.URL, state.Title = true, page.inspects.url, "DevTools"
	}
	if page.arming != nil {
		state.Driver = Driver{agent: page.arming.agent, byUser: page.arming.byUser}
	}
	if len(page.prompter.prompts) > 0 {
		state.Prompt = page.prompter.prompts[0]
	}
	return state
}

// with runs do under the lock, unless the panel has closed.
func (p *Panel) with(do func(*page)) {
	p.m.mu.Lock()
	defer p.m.mu.Unlock()
	if !p.closed {
		do(p.page)
	}
}

// withLive is with, for what needs a page in Chrome.
func (p *Panel) withLive(do func(*page)) {
	p.with(func(page *page) {
		if page.live() {
			do(page)
		}
	})
}

// Navigate loads what the user typed. It does not wait for the page.
func (p *Panel) Navigate(typed string) error {
	address, err := Address(typed)
	if err != nil {
		return err
	}
	p.with(func(page *page) {
		switch outside := page.pin.check(address) != nil; {
		case page.inspects != nil:
			err = ErrDevTools
			return
		case outside && page.arming == nil && (!page.pin.loopback || page.outcome != DrivePinned):
			page = p.replacePage(pin{}) // The user pinned it for an arming that is over.
		case outside:
			page.guard.tellPinned(address)
			return
		case page.problem != "":
			page = p.replacePage(page.pin)
		}
		page.noteUserActed()
		page.load(address)
	})
	return err
}

// Wait returns once the panel has a page in Chrome, or with the reason it has none.
func (p *Panel) Wait(ctx context.Context) error {
	p.m.mu.Lock()
	page := p.page
	p.m.mu.Unlock()
	return page.wait(ctx)
}

// Reload loads the page again, past the cache if fresh is set.
func (p *Panel) Reload(fresh bool) {
	p.with(func(page *page) {
		if page.problem != "" {
			p.reopen()
		} else if page.live() {
			chrome.Post(page.session, cdppage.Reload, cdppage.ReloadParams{IgnoreCache: &fresh})
		}
	})
}

// Stop stops loading.
func (p *Panel) Stop() {
	p.withLive(func(page *page) { chrome.Post(page.session, cdppage.StopLoading, cdp.Empty{}) })
}

// Back goes one step back in the page's history.
func (p *Panel) Back() { p.withLive(func(page *page) { page.goTo(page.back) }) }

// Forward goes one step forward.
func (p *Panel) Forward() { p.withLive(func(page *page) { page.goTo(page.forward) }) }

// DismissNotice removes the notice.
func (p *Panel) DismissNotice() { p.with(func(page *page) { page.tell(Notice{}) }) }

// Close ends the panel, its page and its arming.
func (p *Panel) Close() { p.with(func(*page) { p.close() }) }

func (p *Panel) close() {
	p.closed = true
	p.page.end()
	delete(p.m.panels, p)
	p.frame.Store(nil)
	time.AfterFunc(linger, p.identity.stopIfUnused)
}

// replacePage ends the panel's page and returns an empty one, not yet started.
func (p *Panel) replacePage(pinned pin) *page {
	p.page.end()
	p.page = newPage(p, pinned)
	p.frame.Store(nil)
	p.page.changed()
	return p.page
}

// reopen loads the panel's address in a fresh page.
func (p *Panel) reopen() {
	old := p.page
	if old.inspects != nil {
		old.closePopup()
		return
	}
	page := p.replacePage(old.pin)
	page.title, page.outcome = old.title, old.outcome
	page.load(old.lasting())
}
