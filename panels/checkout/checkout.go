// Package checkout looks after the checkouts that panels work in: it makes and
// removes worktrees, gives each a port, and keeps its branch and line counts current.
package checkout

import (
	"sync"

	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/git"
	"quay/panels/launch"
)

// Checkouts implements api.Worktrees.
type Checkouts struct {
	workspace feature.Workspace
	launcher  *launch.Launcher
	monitor   *git.Monitor
	distrust  func(pid int)
	following sync.Once
	// making is held while a worktree is made, choosingPort while a port is chosen, and trusting while filters are trusted.
	making, choosingPort, trusting sync.Mutex

	// mu is taken only before the monitor's lock. listed is by project, and the rest by checkout. used counts panels.
	mu       sync.Mutex
	used     map[string]int
	readings map[string]git.Reading
	overlaps map[string][]api.Overlap
	setups   map[string]*setup
	listed   map[string]*listing
}

// New follows no checkout yet. distrust is told the process of each command that runs unattended.
func New(workspace feature.Workspace, launcher *launch.Launcher, distrust func(pid int)) *Checkouts {
	c := &Checkouts{
		workspace: workspace, launcher: launcher, distrust: distrust,
		used: map[string]int{}, readings: map[string]git.Reading{}, setups: map[string]*setup{}, listed: map[string]*listing{},
	}
	c.monitor = git.NewMonitor(c.measured)
	_ = c.changeTrust(func(map[string]git.Trust) bool { return false }) // It only reads.
	return c
}

// Close stops measuring.
func (c *Checkouts) Close() { c.monitor.Close() }

func (c *Checkouts) measured(checkout string, reading git.Reading) {
	defer c.workspace.Feed.Changed()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.readings[checkout] = reading
	for _, l := range c.listed {
		l.stale = l.stale || reading.Status.Branch == "" && l.has(checkout) // It has been removed.
	}
	c.forgetIfUnwanted(checkout)
	c.findOverlaps()
}

// Status is empty until the checkout has been measured.
func (c *Checkouts) Status(checkout string) git.Status {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.readings[checkout].Status
}

// RefreshAll catches up with what was done where no panel saw it, as in an editor.
func (c *Checkouts) RefreshAll() {
	defer c.workspace.Feed.Changed()
	c.mu.Lock()
	defer c.mu.Unlock()
	for checkout := range c.readings {
		c.monitor.Refresh(checkout)
	}
	for _, l := range c.listed {
		l.stale = true
	}
}

func (c *Checkouts) isUsed(checkout string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.used[checkout] > 0
}

// Use is one panel's stay in a checkout.
type Use struct {
	git.Place
	// Port is a worktree's QUAY_PORT, and 0 anywhere else.
	Port int

	checkouts *Checkouts
	edits     editTimer
}

// Enter begins a stay, which Leave ends, even if there is an error too. A restored panel keeps its port
// although that is busy, since its own dev server may have outlived the last Quay. It blocks.
func (c *Checkouts) Enter(place git.Place, restored bool) (use *Use, err error) {
	use = &Use{Place: place, checkouts: c}
	use.edits.refresh = func() { c.monitor.Refresh(place.Checkout) }
	if place.IsWorktree() {
		use.Port, err = c.choosePort(place.Checkout, restored)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.used[place.Checkout]++
	return use, err
}

// Leave stops measuring the checkout if this was its last panel, unless it is on its project's list.
func (u *Use) Leave() {
	c := u.checkouts
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.used[u.Checkout]--; c.used[u.Checkout] == 0 {
		delete(c.used, u.Checkout)
		c.forgetIfUnwanted(u.Checkout)
	}
}

// Follow has the checkout measured from now on. It is called as the panel's program starts.
func (u *Use) Follow() { u.checkouts.monitor.Follow(u.Place) }

// Describe fills in what a panel shows of its checkout.
func (u *Use) Describe(p *api.Panel) {
	if p.Checkout, p.Git = u.Checkout, u.checkouts.Status(u.Checkout); u.IsWorktree() {
		p.Worktree, p.Port = u.Checkout, u.Port
	}
}

// ExpectEdits is called when something that is likely to edit files begins or ends.
func (u *Use) ExpectEdits() {
	if u.IsRepository() {
		u.edits.expect()
	}
}

// SawOutput is called for every write of the panel's program.
func (u *Use) SawOutput() {
	if u.IsRepository() {
		u.edits.output()
	}
}
