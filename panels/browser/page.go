package browser

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"quay/panels/browser/chrome"
)

const (
	// crashLoop is how soon after a recovery another crash is left to the user.
	crashLoop = 10 * time.Second
	// exitLag is how long after its pages a Chrome that is quitting may live.
	exitLag = 500 * time.Millisecond
)

// page is one Chrome target in a panel. Whether it is pinned is fixed before it
// exists, and its arming ends with it.
type page struct {
	m     *Manager
	panel *Panel
	pin   pin
	ready chan struct{} // closed once it is live, has failed or has ended

	// Set before ready closes.
	tab
	instance *instance
	jar      *jar  // of a pinned page
	opener   *page // of a popup
	inspects *page // of DevTools

	userActedAt      atomic.Pointer[time.Time] // nil once the agent has acted since
	refusal          atomic.Pointer[error]     // the latest that Chrome reports badly or not at all
	refusedWithError atomic.Pointer[error]     // the latest that the proxy answered a command with

	// Guarded by the Manager's lock.
	started, ended bool
	outcome        Outcome
	arming         *arming
	lastDriver     string // who has had the page, armed or not
	circle         *circle
	problem        string
	recoveredAt    time.Time
	tabAskedAt     time.Time                // the user's last click or Enter of a kind that opens a link apart
	contexts       map[string]scriptContext // of every frame, by unique id
	parts          map[*chrome.Session]framePart
	devTools       *page
	display        display
	errorLog       errorLog
	guard          guard
	keyOrder       keyOrder
	prompter       prompter
	navigation
	widgets
}

// framePart is a frame that has a process, and so a session, of its own.
type framePart struct {
	parent *chrome.Session
	frame  cdp.FrameID
}

// sessions lists the page's own and those of its parts.
func (p *page) sessions() []*chrome.Session {
	return slices.AppendSeq([]*chrome.Session{p.session}, maps.Keys(p.parts))
}

func newPage(panel *Panel, pinned pin) *page {
	p := &page{
		m: panel.m, panel: panel, pin: pinned, ready: make(chan struct{}), circle: &circle{}, contexts: map[string]scriptContext{},
		parts:      map[*chrome.Session]framePart{},
		navigation: navigation{url: Blank, progress: 1, frames: map[cdp.FrameID]bool{}},
	}
	p.display, p.guard = display{page: p}, guard{page: p}
	p.errorLog = errorLog{page: p, requests: map[network.RequestID]*request{}}
	p.prompter = prompter{page: p, blocked: map[string]bool{}}
	return p
}

func (p *page) live() bool { return p.session != nil && !p.ended }

func (p *page) changed() {
	if !p.panel.closed {
		p.m.events.Push(Event{Kind: Changed, Panel: p.panel})
	}
}

func (p *page) tell(notice Notice) {
	p.notice = notice
	p.changed()
}

// on handles an event under the lock, while the page lasts.
func on[E any](p *page, session *chrome.Session, event cdp.Event[E], handler func(E)) {
	chrome.On(session, event, func(e E) {
		p.m.mu.Lock()
		defer p.m.mu.Unlock()
		if !p.ended {
			handler(e)
		}
	})
}

// start makes the page's target, and Chrome if need be, in the background.
func (p *page) start() {
	if p.started {
		return
	}
	p.started, p.progress = true, progressAsked
	identity := p.panel.identity
	switch {
	case p.panel.closed:
		p.end()
	case identity.signingIn:
		p.fail(ErrSigningIn)
	default:
		go p.open(identity, p.jar)
	}
	p.changed()
}

// open uses own, if given, for a pinned page's jar.
func (p *page) open(identity *identity, own *jar) {
	ctx, cancel := context.WithTimeout(context.Background(), chromeLimit)
	defer cancel()
	in, err := identity.running()
	var opened tab
	if err == nil {
		if own, opened, err = in.openTab(ctx, p.pin, own); err != nil {
			err = fmt.Errorf("The browser could not open a page (%w). Reload to try again.", err)
		}
	}
	p.m.mu.Lock()
	defer p.m.mu.Unlock()
	switch {
	case err != nil:
		p.fail(err)
	case p.ended:
		in.closeTab(opened, own)
	default:
		p.jar = own
		p.adopt(in, opened)
	}
}

// adopt sets a paused target up and lets it run. Chrome takes commands in order,
// so the guards are in place before anything loads.
func (p *page) adopt(in *instance, opened tab) {
	p.instance, p.tab = in, opened
	in.pages[p.target] = p
	p.frames[cdp.FrameID(p.target)] = true
	p.watchNavigation()
	p.prompter.watchDialogs()
	on(p, p.session, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { p.recover() })
	// A prerendered page would take this one's place unguarded.
	chrome.Post(p.session, cdppage.SetPrerenderingAllowed, cdppage.SetPrerenderingAllowedParams{})
	p.display.watchFrames()
	if p.jar != nil {
		p.watchStorage()
	}
	p.prepare(p.session)
	p.display.sync()
	go p.watchEnd()
	go p.confirmSetUp()
}

// confirmSetUp waits until the page's process has taken its set-up: a load that
// starts sooner is not reported. A popup's own does start sooner, so it is read here.
func (p *page) confirmSetUp() {
	defer close(p.ready)
	tree, err := cdp.Call(context.Background(), p.session, cdppage.GetFrameTree, cdp.Empty{})
	p.m.mu.Lock()
	defer p.m.mu.Unlock()
	if err == nil && p.live() && p.committed == "" && Host(tree.FrameTree.Frame.URL) != "" {
		p.committedFrame(tree.FrameTree.Frame)
	}
}

// prepare sets up the page, or a frame of it that has a process of its own.
func (p *page) prepare(session *chrome.Session) {
	p.prompter.watchFileChoosers(session)
	p.watchPopups(session)
	p.watchPointing(session)
	p.applyScheme(session)
	if p.inspects == nil {
		p.guard.watch(session)
		p.errorLog.watch(session)
	}
	on(p, session, cdppage.FrameAttached, func(e cdppage.EventFrameAttached) { p.frames[e.FrameID] = true })
	on(p, session, cdppage.FrameDetached, func(e cdppage.EventFrameDetached) {
		if e.Reason != "swap" {
			delete(p.frames, e.FrameID)
		}
	})
	on(p, session, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		part := session.Conn.Session(e.SessionID)
		if e.TargetInfo.Type == "iframe" {
			maps.DeleteFunc(p.parts, func(old *chrome.Session, _ framePart) bool { return closed(old.Done()) })
			p.parts[part] = framePart{session, cdp.FrameID(e.TargetInfo.TargetID)}
			p.prepare(part)
			return
		}
		if e.TargetInfo.Type == "worker" && p.inspects == nil {
			p.errorLog.watch(part)
			chrome.Post(part, runtime.Enable, cdp.Empty{})
		}
		chrome.Post(part, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	})
	chrome.Post(session, cdppage.Enable, cdppage.EnableParams{})
	chrome.Post(session, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: p.instance.UserAgent})
	p.installScript(session)
	chrome.Post(session, target.SetAutoAttach, attachPaused(chrome.PageParts()))
	chrome.Post(session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

func (p *page) wait(ctx context.Context) error {
	select {
	case <-p.ready:
	case <-ctx.Done():
		return ctx.Err()
	}
	p.m.mu.Lock()
	defer p.m.mu.Unlock()
	switch {
	case p.problem != "":
		return errors.New(p.problem)
	case p.ended:
		return errClosed
	}
	return nil
}

// watchEnd acts on a target that went away without Quay closing it.
func (p *page) watchEnd() {
	<-p.session.Done()
	p.m.mu.Lock()
	p.disarm()
	p.m.mu.Unlock()
	select {
	case <-p.instance.Exited():
	case <-time.After(exitLag):
	}
	p.m.mu.Lock()
	defer p.m.mu.Unlock()
	defer delete(p.instance.ending, p)
	switch {
	case p.ended:
	case p.opener != nil && !closed(p.instance.Root.Done()):
		p.closePopup()
	default:
		p.recover()
	}
}

func (p *page) closePopup() {
	p.panel.close()
	p.m.events.Push(Event{Kind: ClosedItself, Panel: p.panel})
}

// recover loads a crashed page again, disarmed.
func (p *page) recover() {
	if p.inspects != nil {
		p.closePopup()
		return
	}
	if time.Since(p.recoveredAt) < crashLoop {
		p.fail(errors.New("The page crashed again. Reload to try once more."))
		return
	}
	p.panel.reopen()
	p.panel.page.recoveredAt = time.Now()
	p.panel.page.tell(Notice{Text: "The page crashed and was loaded again."})
}

func (p *page) fail(reason error) {
	if !p.ended {
		p.problem, p.progress = reason.Error(), 1
		p.end()
		p.changed()
	}
}

func (p *page) end() {
	if !p.ended {
		if p.retire(); p.session != nil {
			p.instance.closeTab(p.tab, p.jar)
		}
	}
}

// retire ends the page but leaves its target to the caller.
func (p *page) retire() {
	p.ended = true
	p.disarm()
	p.prompter.prompts, p.menu = nil, nil
	if p.devTools != nil && !p.devTools.panel.closed {
		p.devTools.closePopup()
	}
	if p.session == nil {
		close(p.ready)
		return
	}
	delete(p.instance.pages, p.target)
	if p.circle.scripted {
		p.instance.ending[p] = true
	}
}
