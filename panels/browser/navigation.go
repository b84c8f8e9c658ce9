package browser

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"quay/panels/browser/chrome"
)

// Chrome reports no fraction, so progress steps at the milestones it does report.
const (
	progressAsked     = 0.15
	progressCommitted = 0.5
	progressParsed    = 0.8
)

// firstByteLimit is how long an agent's call waits for a site to answer. The
// page goes on loading after it.
const firstByteLimit = 15 * time.Second

// commitLimit ends the wait for a page that opens with a dialog, and so answers nothing.
const commitLimit = 3 * time.Second

// navigation is where a page is.
type navigation struct {
	url, title    string
	committed     string // the last address that loaded; url also shows one being asked for
	lastSite      string // the last one that was http or https; a popup starts with its opener's
	unreachable   bool   // the page is Chrome's word that committed did not load
	progress      float64
	back, forward int64 // history entries, or 0
	frames        map[cdp.FrameID]bool
	loads         atomic.Int64 // how many were asked for
}

func (p *page) isTop(frame cdp.FrameID) bool { return frame == cdp.FrameID(p.target) }

func (p *page) watchNavigation() {
	step := func(frame cdp.FrameID, progress float64) {
		if p.isTop(frame) {
			p.progress = progress
			p.changed()
		}
	}
	on(p, p.session, cdppage.FrameStartedLoading, func(e cdppage.EventFrameStartedLoading) { step(e.FrameID, progressAsked) })
	on(p, p.session, cdppage.DomContentEventFired, func(cdppage.EventDomContentEventFired) {
		step(cdp.FrameID(p.target), max(p.progress, progressParsed))
	})
	on(p, p.session, cdppage.FrameStoppedLoading, func(e cdppage.EventFrameStoppedLoading) {
		// A stopped load, or a download, leaves the page where it was.
		if p.isTop(e.FrameID) && p.committed != "" {
			p.arrived(p.committed)
			p.noteVisit()
		}
		step(e.FrameID, 1)
	})
	on(p, p.session, cdppage.FrameNavigated, func(e cdppage.EventFrameNavigated) {
		if p.isTop(e.Frame.ID) {
			// A restored page has already reported its title.
			if e.Type != "BackForwardCacheRestore" {
				p.title = ""
			}
			p.committedFrame(e.Frame)
		}
	})
	on(p, p.session, cdppage.NavigatedWithinDocument, func(e cdppage.EventNavigatedWithinDocument) {
		if p.isTop(e.FrameID) {
			p.arrived(e.URL)
		}
	})
}

func (p *page) committedFrame(frame *cdp.Frame) {
	if p.guard.escaped(frame) {
		p.panel.reopen()
		p.panel.page.guard.tellPinned(frame.URL)
		return
	}
	if p.progress < 1 {
		p.progress = progressCommitted
	}
	p.resetWidgets()
	p.errorLog.forget(frame.LoaderID)
	if p.unreachable = frame.UnreachableURL != ""; p.unreachable {
		p.arrived(frame.UnreachableURL)
	} else {
		p.arrived(frame.URL + frame.URLFragment)
	}
}

func (p *page) arrived(address string) {
	p.url, p.committed = address, address
	if Host(address) != "" {
		p.lastSite = address
	}
	p.changed()
	go p.readHistory()
	// Chrome refuses to start the pictures in the middle of a commit.
	if p.display.cast.on {
		p.display.refreshWhenStill()
	}
}

// lasting is the address at which to open the page again. One such as blob: or
// mailto: means nothing in a fresh page, so it is then the page that led there.
func (p *page) lasting() string {
	if p.pin.check(p.url) == nil {
		return p.url
	}
	return cmp.Or(p.lastSite, Blank)
}

func (p *page) readHistory() {
	history, err := cdp.Call(context.Background(), p.session, cdppage.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return // Chrome refuses mid-commit; the end of the load asks again
	}
	entry := func(index int64) int64 {
		// The blank page that every target starts on is not a place to go back to.
		if index < 0 || index >= int64(len(history.Entries)) || index == 0 && history.Entries[0].URL == Blank {
			return 0
		}
		return history.Entries[index].ID
	}
	p.m.mu.Lock()
	defer p.m.mu.Unlock()
	p.back, p.forward = entry(history.CurrentIndex-1), entry(history.CurrentIndex+1)
	p.changed()
}

func (p *page) goTo(entry int64) {
	if entry != 0 {
		chrome.Post(p.session, cdppage.NavigateToHistoryEntry, cdppage.NavigateToHistoryEntryParams{EntryID: entry})
	}
}

// load starts the page if need be and sends it to a checked address.
func (p *page) load(address string) {
	p.url, p.notice = address, Notice{}
	p.start()
	p.changed()
	this := p.loads.Add(1)
	go func() {
		// Loads that wait for Chrome to start wake in any order, and the last must win.
		if p.wait(context.Background()) == nil && p.loads.Load() == this {
			_ = p.navigate(context.Background(), address) // Chrome shows its own error page
		}
	}()
}

func (p *page) navigate(ctx context.Context, address string) error {
	p.instance.awaitClosingJars()
	ctx, cancel := context.WithTimeout(ctx, firstByteLimit)
	defer cancel()
	earlier := p.refusal.Load()
	result, err := cdp.Call(ctx, p.session, cdppage.Navigate, cdppage.NavigateParams{URL: address})
	switch {
	case p.refusal.Load() != earlier:
		return *p.refusal.Load()
	case ctx.Err() != nil || result.IsDownload:
		return nil
	case err != nil:
		return fmt.Errorf("The page could not be loaded: %w.", err)
	case result.ErrorText != "":
		return &LoadError{Reason: result.ErrorText}
	}
	return nil
}

// awaitCommit returns once the document that navigate asked for is the page's. Chrome
// answers navigate sooner, and a tool called in between would be cut off by the load.
func (p *page) awaitCommit(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, commitLimit)
	defer cancel()
	// Chrome holds a command for the page's process until then.
	_, _ = cdp.Call(ctx, p.session, cdppage.GetFrameTree, cdp.Empty{})
}

// LoadError says that a panel is open but shows Chrome's error page.
type LoadError struct{ Reason string }

func (e *LoadError) Error() string { return "The page did not load (" + e.Reason + ")." }
