package browser

import (
	"context"
	"errors"
	"image"
	"sync"

	"quay/panels/browser/playwright"
	"quay/panels/browser/proxy"
)

var errNotSaved = errors.New("arming cannot be written down: it ends with the process")

// unsaved makes the encoders refuse any value that holds it.
type unsaved struct{}

func (unsaved) MarshalJSON() ([]byte, error)   { return nil, errNotSaved }
func (unsaved) MarshalText() ([]byte, error)   { return nil, errNotSaved }
func (unsaved) MarshalBinary() ([]byte, error) { return nil, errNotSaved }

// Driver says which agent a panel is armed for, if any. It is a report: nothing
// takes one back as consent, and it cannot be serialised.
type Driver struct {
	unsaved
	agent  string
	byUser bool
}

// Agent is the agent's id, or "" when the panel is not armed.
func (d Driver) Agent() string { return d.agent }

// ByUser tells an arming that the user gave from one that the agent took on loopback.
func (d Driver) ByUser() bool { return d.byUser }

// arming is one agent's permission to drive one page. It is nothing but a bound
// port and a process, so it cannot outlive Quay.
type arming struct {
	unsaved
	agent    string
	page     *page
	endpoint *proxy.Endpoint
	ctx      context.Context // ends with the arming
	cancel   context.CancelFunc
	byUser   bool

	// Guarded by the Manager's lock. news is what the agent is told with its next result.
	missed missedRequests
	news   []string

	starting sync.Mutex
	server   *playwright.Server
}

// Reach is how much of an identity an arming grants.
type Reach int

// The reaches.
const (
	// ThisSite pins the page to the site that it shows, or to loopback, and leaves every other sign-in out of it.
	ThisSite Reach = iota
	// WholeIdentity lets the agent go anywhere, signed in.
	WholeIdentity
)

var errChanged = errors.New("The panel has changed since you were asked, so it was not armed. Look at it again.")

// Arm lets an agent drive the page that the panel shows now. It ends the panel's
// earlier arming and the agent's. shown is the state that the user agreed to: an
// agent may have given the panel another page while they were reading, or one that
// has since moved to another site. It blocks if the reach takes a fresh page.
func (p *Panel) Arm(ctx context.Context, agent string, shown State, reach Reach) error {
	page, renewed, err := p.pageWithin(shown, reach)
	if err != nil {
		return err
	}
	if renewed != nil {
		select {
		case <-renewed:
		case <-ctx.Done():
			return ctx.Err()
		}
		if p.State().offers != shown.offers {
			return errChanged
		}
	}
	return page.arm(agent, true)
}

// pageWithin returns the panel's page, which is a fresh one if its pin was not that of the reach.
func (p *Panel) pageWithin(shown State, reach Reach) (_ *page, renewed <-chan struct{}, _ error) {
	p.m.mu.Lock()
	defer p.m.mu.Unlock()
	page, wanted := p.page, pin{}
	if reach == ThisSite {
		wanted = pinTo(page.url)
	}
	switch {
	case page.inspects != nil:
		return nil, nil, ErrDevTools
	case p.offers != shown.offers || p.identity.name != shown.Identity || Host(page.url) != Host(shown.URL):
		return nil, nil, errChanged
	case reach == ThisSite && !wanted.isSet():
		return nil, nil, errors.New("This page is on no site. Open one, or arm the panel for the whole identity.")
	case wanted != page.pin && page.live():
		renewed = page.renew(wanted, "")
	case wanted != page.pin:
		return nil, nil, errNoPageToArm
	}
	return p.page, renewed, nil
}

var errNoPageToArm = errors.New("This panel has no page yet. Arm it once the page shows.")

// Disarm ends the panel's arming. No message crosses once it has returned, and if
// the agent ran scripts of its own, the panel has a fresh page.
func (p *Panel) Disarm() {
	p.with(func(page *page) { page.disarm() })
}

// Disarm ends an agent's arming, wherever it is.
func (m *Manager) Disarm(agent string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if a := m.armings[agent]; a != nil {
		a.page.disarm()
	}
}

func (p *page) arm(agent string, byUser bool) error {
	m := p.m
	m.mu.Lock()
	defer m.mu.Unlock()
	if p.arming != nil && p.arming.agent == agent {
		return nil
	}
	p.disarm()
	if earlier := m.armings[agent]; earlier != nil && p.live() {
		earlier.page.cutOff()
		m.endScripts(earlier.page.circle, p)
	}
	if !p.live() {
		return errNoPageToArm
	}
	endpoint, err := proxy.Listen(proxy.Target{Root: p.instance.Root, ID: p.target, Page: drivenPage{p}})
	if err != nil {
		return err
	}
	a := &arming{agent: agent, page: p, endpoint: endpoint, byUser: byUser}
	a.ctx, a.cancel = context.WithCancel(context.Background())
	p.arming, p.lastDriver, m.armings[agent] = a, agent, a
	p.display.sync()
	p.changed()
	// Node starts while the agent is still deciding on its first call, which
	// tries again and reports the reason if this fails.
	m.background.Go(func() { _, _ = a.playwright() })
	return nil
}

func (p *page) disarm() {
	if p.arming != nil {
		p.cutOff()
		p.m.endScripts(p.circle, nil)
	}
}

func (p *page) cutOff() {
	a := p.arming
	a.cancel()
	a.endpoint.Close()
	delete(p.m.armings, a.agent)
	p.arming, p.display.agentSize = nil, image.Point{}
	p.display.sync()
	p.changed()
}

// playwright returns the arming's server, starting one if none is running.
func (a *arming) playwright() (*playwright.Server, error) {
	a.starting.Lock()
	defer a.starting.Unlock()
	if a.server != nil && !closed(a.server.Exited()) {
		return a.server, nil
	}
	server, err := a.page.m.options.Playwright.Start(a.ctx, a.endpoint.URL(), a.endpoint.Authorization(), a.page.m.options.AgentFolder(a.agent))
	if err != nil {
		return nil, err
	}
	a.server = server
	a.page.m.background.Go(func() { <-server.Exited() })
	return server, nil
}

// drivenPage is a page as the proxy sees it.
type drivenPage struct{ page *page }

func (d drivenPage) CheckURL(url string) error { return d.page.pin.check(url) }
func (d drivenPage) Mask(text string) string   { return d.page.panel.Mask(text) }
func (d drivenPage) NoteRefusal(reason error)  { d.page.refusal.Store(&reason) }
func (d drivenPage) NoteError(reason error)    { d.page.refusedWithError.Store(&reason) }
func (d drivenPage) NoteAgentActed()           { d.page.userActedAt.Store(nil) }
func (d drivenPage) UserActedLast() bool       { return d.page.userJustActed() }

func (d drivenPage) UnitsPerPoint() float64 {
	d.page.m.mu.Lock()
	defer d.page.m.mu.Unlock()
	return d.page.display.inUnits(d.page.display.applied.scale)
}

func (d drivenPage) Resize(width, height int) {
	d.page.m.mu.Lock()
	defer d.page.m.mu.Unlock()
	if d.page.arming != nil {
		d.page.display.agentSize = image.Pt(width, height)
		d.page.display.sync()
		d.page.changed()
	}
}

func closed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
