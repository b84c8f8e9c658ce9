package browser

import (
	"context"
	"fmt"
	"strings"
)

// Outcome is what Quay does with a page that an agent asks for.
type Outcome int

// The three outcomes.
const (
	// Display opens in the user's session, for the user's eyes.
	Display Outcome = iota
	// DrivePinned is pinned to loopback and armed to the agent, with no click.
	DrivePinned
	// DriveUnarmed opens in the user's session and waits for the user to arm it.
	DriveUnarmed
)

// Decide is the one place that settles what panel_open_browser does.
func Decide(purpose, address string) (Outcome, error) {
	if _, err := parseOrigin(address); err != nil {
		return 0, err
	}
	switch {
	case purpose == "display":
		return Display, nil
	case purpose != "drive":
		return 0, fmt.Errorf("purpose is \"display\" (the user looks at the page) or \"drive\" (you read it), not %.40q.", purpose)
	case IsLoopback(address):
		return DrivePinned, nil
	default:
		return DriveUnarmed, nil
	}
}

// OpenFor carries out an outcome in the panel, for the agent that asked, and
// waits until the page has started to load.
//
// A page that was not opened as pinned never becomes so, and a page that was
// armed is only kept for the same pinned grant. Otherwise the panel gets a fresh
// page, and an arming belongs to its page.
func (p *Panel) OpenFor(ctx context.Context, agent string, outcome Outcome, address string) error {
	pinned := outcome == DrivePinned
	var wanted pin
	if pinned {
		wanted = loopbackPin
	}
	p.m.mu.Lock()
	page := p.page
	if page.inspects != nil {
		p.m.mu.Unlock()
		return ErrDevTools
	}
	armedOtherwise := page.lastDriver != "" && (!pinned || page.lastDriver != agent)
	if page.pin != wanted || page.outcome != outcome || armedOtherwise || page.problem != "" || !page.started {
		page = p.replacePage(wanted)
		page.outcome = outcome
	}
	page.url = address
	page.loads.Add(1) // one that is still waiting must not follow this
	p.offers++
	// The user's last click was not about this page, so it vouches for no download or dialog.
	page.userActedAt.Store(nil)
	page.start()
	p.m.mu.Unlock()

	if err := page.wait(ctx); err != nil {
		return err
	}
	if pinned {
		page.jar.refresh()
		if err := page.arm(agent, false); err != nil {
			return err
		}
	}
	err := page.navigate(ctx, address)
	if pinned && err == nil {
		page.awaitCommit(ctx)
	}
	return err
}

// DriveArmed answers an agent that asks to drive an address on the site of a page that the user has armed for
// it. That page is kept, with its identity, and goes to the address unless it is there. The panel is nil for any
// other request.
func (m *Manager) DriveArmed(ctx context.Context, agent, address string) (*Panel, error) {
	m.mu.Lock()
	a := m.armings[agent]
	kept := a != nil && a.byUser && siteOf(address) != "" && siteOf(address) == siteOf(a.page.url)
	there := kept && strings.TrimSuffix(a.page.url, "/") == strings.TrimSuffix(address, "/") && !a.page.unreachable
	m.mu.Unlock()
	switch {
	case !kept:
		return nil, nil
	case there:
		return a.page.panel, nil
	}
	a.page.userActedAt.Store(nil)
	err := a.page.navigate(ctx, address)
	if err == nil {
		a.page.awaitCommit(ctx)
	}
	return a.page.panel, err
}
