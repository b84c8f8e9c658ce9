package browserpanel

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"quay/panels/api"
	"quay/panels/browser"
	"quay/panels/browser/playwright"
)

// Arm implements api.Browsers.
func (b *Browsers) Arm(id, agent string, shown browser.State) error {
	snapshot := b.workspace.Snapshot()
	target, err := snapshot.Find(id)
	if err != nil {
		return err
	}
	p, driver := b.find(func(p *panel) bool { return p.entry.ID() == target.ID }), snapshot.Panel(agent)
	errGone := errors.New("That agent is no longer running in this project. Choose another.")
	switch {
	case p == nil:
		return fmt.Errorf("%s is not a browser.", target.Name)
	case driver == nil || driver.Project != target.Project || !driver.CanDrive():
		return errGone
	}
	if err := p.page.Arm(agent, shown); err != nil {
		return err
	}
	if b.disarmIfStopped(driver) {
		return errGone
	}
	return nil
}

// disarmIfStopped follows each arming. The agent may have stopped just before, when there was
// no arming to end, and a later program in its panel must not inherit one.
func (b *Browsers) disarmIfStopped(was *api.Panel) bool {
	now := b.workspace.Snapshot().Panel(was.ID)
	stopped := now == nil || !now.IsLiveAgent() || now.PID != was.PID && !was.Dormant
	if stopped {
		b.Disarm(was.ID)
	}
	return stopped
}

// Disarm ends the arming of an agent that has stopped. It may be called with that agent's lock held.
func (b *Browsers) Disarm(agent string) { b.manager.Disarm(agent) }

// DisarmAll is for a window that has closed.
func (b *Browsers) DisarmAll() {
	b.mu.Lock()
	panels := slices.Clone(b.panels)
	b.mu.Unlock()
	for _, p := range panels {
		p.page.Disarm()
	}
}

// agent implements api.AgentBrowser.
type agent struct {
	browsers *Browsers
	id       string
}

// Agent returns the browsers as the agent in that panel may use them.
func (b *Browsers) Agent(id string) api.AgentBrowser { return agent{b, id} }

func (a agent) Open(ctx context.Context, address, purpose string) (api.OpenedPage, error) {
	outcome, err := browser.Decide(purpose, address)
	if err = cmp.Or(err, a.browsers.manager.Check()); err != nil {
		return api.OpenedPage{}, err
	}
	from := a.browsers.workspace.Snapshot().Panel(a.id)
	if from == nil || !from.IsLiveAgent() {
		return api.OpenedPage{}, api.ErrCallerGone
	}
	p, err := a.ownPanel(from, address)
	if err != nil {
		return api.OpenedPage{}, err
	}
	opened := api.OpenedPage{PanelID: p.entry.ID(), Outcome: outcome}
	err = p.page.OpenFor(ctx, a.id, outcome, address)
	if a.browsers.disarmIfStopped(from) {
		return api.OpenedPage{}, api.ErrCallerGone
	}
	if unloaded, ok := errors.AsType[*browser.LoadError](err); ok {
		opened.Unloaded, err = unloaded.Error(), nil
	}
	opened.Unseen = err == nil && a.browsers.workspace.Announce(from.Name, "opened a page", opened.PanelID)
	return opened, err
}

// ownPanel returns the agent's own browser panel, which it makes the first time.
func (a agent) ownPanel(from *api.Panel, address string) (*panel, error) {
	b := a.browsers
	b.opening.Lock()
	defer b.opening.Unlock()
	p := b.find(func(p *panel) bool { return p.opener == a.id })
	if p == nil {
		p = &panel{page: b.manager.NewPanel(), opener: a.id, asked: address}
		return p, b.addBeside(from.Dir, from.Project, p, false)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	p.asked = address
	return p, nil
}

func (a agent) Call(ctx context.Context, tool string, arguments json.RawMessage) (playwright.Result, error) {
	from, _, err := a.browsers.workspace.Snapshot().Caller(a.id)
	if err != nil {
		return playwright.Result{}, err
	}
	return a.browsers.manager.Call(ctx, a.id, from.Checkout, tool, arguments)
}
