package browserpanel

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"quay/panels/agentfiles"
	"quay/panels/api"
	"quay/panels/browser"
	"quay/panels/browser/playwright"
)

// Arm implements api.Browsers.
func (b *Browsers) Arm(id, agent string, shown browser.State, reach browser.Reach) error {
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
	if err := p.page.Arm(context.Background(), agent, shown, reach); err != nil {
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
	before := a.browsers.armings()
	opened, err := a.open(ctx, from, outcome, address)
	opened.Disarmed = a.tellOfDisarmings(from, before)
	if a.browsers.disarmIfStopped(from) {
		return api.OpenedPage{}, api.ErrCallerGone
	}
	if unloaded, ok := errors.AsType[*browser.LoadError](err); ok {
		opened.Unloaded, err = unloaded.Error(), nil
	}
	opened.Unseen = err == nil && a.browsers.workspace.Announce(from.Name, "opened a page", opened.PanelID)
	return opened, err
}

func (a agent) open(ctx context.Context, from *api.Panel, outcome browser.Outcome, address string) (api.OpenedPage, error) {
	b := a.browsers
	if outcome != browser.Display {
		page, err := b.manager.DriveArmed(ctx, a.id, address)
		if p := b.panelOf(page); p != nil {
			return api.OpenedPage{PanelID: p.entry.ID(), Outcome: outcome, Identity: page.State().Identity, Kept: true}, err
		}
	}
	p, err := a.ownPanel(from, address)
	if err != nil {
		return api.OpenedPage{}, err
	}
	err = p.page.OpenFor(ctx, a.id, outcome, address)
	return api.OpenedPage{PanelID: p.entry.ID(), Outcome: outcome, Identity: p.page.State().Identity}, err
}

// armings lists the panels that are armed.
func (b *Browsers) armings() map[*panel]browser.Driver {
	b.mu.Lock()
	panels := slices.Clone(b.panels)
	b.mu.Unlock()
	armed := map[*panel]browser.Driver{}
	for _, p := range panels {
		if driver := p.page.State().Driver; driver.Agent() != "" {
			armed[p] = driver
		}
	}
	return armed
}

// tellOfDisarmings follows the agent's request for a page. It tells the user of each arming of theirs that the
// request ended, and returns the id of the panel whose page the agent has lost, if any.
func (a agent) tellOfDisarmings(from *api.Panel, before map[*panel]browser.Driver) (lost string) {
	now := a.browsers.armings()
	for p, driver := range before {
		if now[p] == driver || driver.Agent() != a.id && p.opener != a.id {
			continue
		}
		if driver.Agent() == a.id {
			lost = p.entry.ID()
		}
		if driver.ByUser() {
			a.browsers.workspace.Feed.Notice(fmt.Sprintf("%s opened another page, so %s is disarmed.", from.Name, p.entry.Name()))
		}
	}
	return lost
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

// CallFromAfar is an agent's Call if it is on another machine. It can upload nothing of this one's: only the files
// that came with the call. Those that the tool saves are returned, and named as if they were in folder there.
func (b *Browsers) CallFromAfar(ctx context.Context, agent, tool string, arguments json.RawMessage, uploads []playwright.File, folder string) (playwright.Result, []playwright.File, error) {
	if _, _, err := b.workspace.Snapshot().Caller(agent); err != nil {
		return playwright.Result{}, nil, err
	}
	arrived := agentfiles.Folder(b.workspace.Folders, "arrived-"+rand.Text())
	defer os.RemoveAll(arrived)
	if err := errors.Join(os.MkdirAll(arrived, 0o700), playwright.Unpack(arrived, uploads)); err != nil {
		return playwright.Result{}, nil, fmt.Errorf("Quay could not take the files to upload: %w.", err)
	}
	result, err := b.manager.Call(ctx, agent, arrived, tool, arguments)
	saved := playwright.PackSaved(&result, b.folderOf(agent), folder)
	return result, saved, err
}
