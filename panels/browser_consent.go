package panels

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/browser"
	"quay/panels/browser/playwright"
)

// Opened is the answer to an agent's request for a page.
type Opened struct {
	PanelID string
	Outcome browser.Outcome
	// Unloaded is set when the panel shows Chrome's error page.
	Unloaded *browser.LoadError
}

// OpenBrowser puts a page on the user's screen for an agent, in the panel that
// the agent already has if there is one. It blocks until the page starts to load.
func (w *Workspace) OpenBrowser(ctx context.Context, caller, address, purpose string) (Opened, error) {
	outcome, err := browser.Decide(purpose, address)
	if err != nil {
		return Opened{}, err
	}
	if err := w.browsers.Check(); err != nil {
		return Opened{}, err
	}
	p, asking, err := w.browserOf(caller, address)
	if err != nil {
		return Opened{}, err
	}
	opened := Opened{PanelID: p.id, Outcome: outcome}
	err = p.web.OpenFor(ctx, caller, outcome, address)
	// The agent may have stopped while Chrome started, before there was an arming to end.
	if asking.alive.Err() != nil {
		w.browsers.Disarm(caller)
		return Opened{}, errCallerGone
	}
	if errors.As(err, &opened.Unloaded) {
		err = nil
	}
	return opened, err
}

// browserOf returns an agent's own browser panel, and the agent's present run.
func (w *Workspace) browserOf(caller, address string) (*panel, *run, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	from := w.panel(caller)
	if from == nil || !from.isLivePeer() {
		return nil, nil, errCallerGone
	}
	for _, p := range from.project.panels {
		if p.web != nil && p.web.opener == caller {
			p.web.asked = address
			return p, from.run, nil
		}
	}
	p := w.addBrowser(w.browsers.NewPanel(), from.project, Spec{Dir: from.spec.Dir})
	p.web.opener, p.web.asked = caller, address
	return p, from.run, nil
}

// CanDrive reports whether a panel is an agent that has the browser tools now.
func (p *Panel) CanDrive() bool { return p.Level == agents.FullPeer && p.Status != status.Exited }

// ArmBrowser lets an agent of the same project drive a browser panel. shown is
// the state in which the user saw the panel when they agreed. Only the window
// may call it: no verb and no tool does.
func (w *Workspace) ArmBrowser(id, agent string, shown browser.State) error {
	return w.withPanel(id, func(p *panel) error {
		driver := w.panel(agent)
		switch {
		case p.web == nil:
			return fmt.Errorf("%s is not a browser.", p.name)
		case driver == nil || driver.project != p.project || !driver.view().CanDrive():
			return errors.New("That agent is no longer running in this project. Choose another.")
		}
		return p.web.Arm(agent, shown)
	})
}

// CallBrowserTool runs one of Playwright's tools for an agent. It blocks.
func (w *Workspace) CallBrowserTool(ctx context.Context, caller, tool string, arguments json.RawMessage) (playwright.Result, error) {
	var dir string
	err := w.withPanel(caller, func(p *panel) error {
		dir = cmp.Or(p.spec.place.Checkout, p.spec.Dir)
		return nil
	})
	if err != nil {
		return playwright.Result{}, errCallerGone
	}
	return w.browsers.Call(ctx, caller, dir, tool, arguments)
}

// AsSeenBy returns the title and address that an agent may know a panel by. A
// page's title is its content, and an address can hold a password or a sign-in
// code, so an agent gets those only from a page that it drives.
func (p *Panel) AsSeenBy(agent string) (title, address string) {
	if p.Browser == nil {
		return p.Name, ""
	}
	address = p.Page.URL
	switch {
	case p.Page.Driver.Agent() == agent:
		return p.Browser.Mask(cmp.Or(p.Page.Title, p.Name)), p.Browser.Mask(address)
	case p.Opener == agent && address == p.asked:
		return p.Name, address
	}
	return p.Name, browser.WithoutSecrets(address)
}
