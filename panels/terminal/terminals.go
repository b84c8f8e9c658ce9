// Package terminal is the kind of panel that runs a program: an agent's CLI, a
// shell or a command. It starts the program through the keeper, follows what an
// agent is doing, and brings both back after a restart.
package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"quay/agents"
	"quay/agents/bus"
	"quay/panels/api"
	"quay/panels/cards"
	"quay/panels/checkout"
	"quay/panels/feature"
	"quay/panels/launch"
	"quay/panels/ports"
	"quay/panels/store"
	"quay/panels/turns"
	"quay/term"
	"quay/term/keeper"
)

// IDPrefix begins the id of every terminal panel.
const IDPrefix = "term"

// A terminal has this size until a pane gives it one.
const defaultColumns, defaultRows = 120, 40

// Bridge is how agents reach the workspace.
type Bridge interface {
	// Port is the loopback port, or why there is none.
	Port() (int, error)
	// Grant makes a panel's token. The Link is empty while there is no port.
	Grant(panelID string) agents.Link
	// Regrant honours a token that an earlier Quay made.
	Regrant(panelID, token string)
	// Revoke ends a panel's token and the requests that were made with it.
	Revoke(panelID string)
}

// Parts are what terminals are built from.
type Parts struct {
	Launcher  *launch.Launcher
	Checkouts *checkout.Checkouts
	Ports     *ports.Finder
	Sessions  *cards.Sessions
	Turns     *turns.Turns
	Bus       *bus.Bus
	Bridge    Bridge
	Keeper    *keeper.Client
	// Version is what Quay tells a program that asks.
	Version string
	// AgentStarted is told each agent's process. AgentStopped is told its panel, whose lock is held.
	AgentStarted func(pid int)
	AgentStopped func(panel string)
}

// Terminals implements feature.Kind, api.Terminals, api.Keyboard, api.Approvals and cards.Agents.
type Terminals struct {
	workspace feature.Workspace
	parts     Parts
	finder    conversationFinder
	// notes is held while the keeper's notes are written, and taken before any panel's lock.
	notes sync.Mutex
	// signalled is set once the system may be shutting down.
	signalled, quitting atomic.Bool
	lastApproval        atomic.Int64
	// survivors are the programs that an earlier Quay left running, by panel. Only a restore uses them.
	survivors map[string]survivor

	// mu is a leaf.
	mu     sync.Mutex
	panels []*panel
}

// New starts nothing yet.
func New(workspace feature.Workspace, parts Parts) *Terminals {
	t := &Terminals{workspace: workspace, parts: parts}
	t.finder.panels, t.finder.due = t.all, make(chan struct{}, 1)
	return t
}

func (t *Terminals) all() []*panel {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.panels)
}

// panel returns the one with that id, or nil.
func (t *Terminals) panel(id string) *panel {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.IndexFunc(t.panels, func(p *panel) bool { return p.id == id }); i >= 0 {
		return t.panels[i]
	}
	return nil
}

// find resolves an id or a unique name.
func (t *Terminals) find(reference string) (*panel, error) {
	found, err := t.workspace.Snapshot().Find(reference)
	if err != nil {
		return nil, err
	}
	if p := t.panel(found.ID); p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("%s is not a terminal.", found.Name)
}

func (t *Terminals) keep(p *panel) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.panels = append(t.panels, p)
}

func (t *Terminals) forget(gone *panel) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.panels = slices.DeleteFunc(t.panels, func(p *panel) bool { return p == gone })
}

// IDPrefix implements feature.Kind.
func (t *Terminals) IDPrefix() string { return IDPrefix }

// Check implements feature.Kind.
func (t *Terminals) Check(request feature.Request) (err error) {
	switch {
	case request.URL != "":
		err = fmt.Errorf("Only a %s takes a URL.", api.BrowserKind)
	case request.Worktree || request.Base != "": // The commonest failure is found before a worktree is made for nothing.
		_, err = t.parts.Launcher.FindCLI(request.Spec, request.Checkout.Root)
	default:
		_, err = t.parts.Launcher.Catalog().Lookup(request.Kind)
	}
	return err
}

func (t *Terminals) newPanel(entry feature.Entry, cli agents.CLI) *panel {
	p := &panel{terminals: t, entry: entry, id: entry.ID(), cli: cli, checkpoint: store.CheckpointOf(t.workspace.Folders.Data, entry.ID())}
	p.typist.changed = t.workspace.Feed.Changed
	p.approvals.changed, p.approvals.last = t.workspace.Feed.Changed, &t.lastApproval
	return p
}

// Start implements feature.Kind.
func (t *Terminals) Start(entry feature.Entry, request feature.Request) (feature.Panel, error) {
	cli, err := t.parts.Launcher.Catalog().Lookup(request.Kind)
	if err != nil {
		return nil, err
	}
	p := t.newPanel(entry, cli)
	p.starting.Lock()
	defer p.starting.Unlock()
	if p.checkout, err = t.parts.Checkouts.Enter(request.Checkout, false); err == nil {
		// A shell is for the user, who may want it in order to mend the set-up.
		if ready := t.parts.Checkouts.SettingUp(request.Checkout.Checkout, p.id); ready != nil && !p.isShell() && request.Resume == "" {
			p.startAfter(ready, request)
			t.keep(p)
			return p, nil
		}
		t.keep(p)
		options := t.parts.Launcher.Options(request.Spec, entry.Project(), p.checkout.Port)
		options.Resume = request.Resume
		if err = t.fork(&options, request.Fork); err == nil {
			err = p.start(options, nil, "", func(r *run) {
				if options.Resume != "" && !options.Fork {
					p.talked = true
					r.tracker.Resumed(options.Resume, "")
				}
			})
		}
	}
	if err != nil {
		t.forget(p)
		p.checkout.Leave()
		return nil, err
	}
	return p, nil
}

// Options are those of every terminal, and of the mirror of a host's.
func (t *Terminals) Options() term.Options {
	current := t.workspace.Settings.Current()
	colors := t.workspace.Settings.Theme().Terminal
	own := term.Palette{Foreground: colors.Foreground, Background: colors.Background, Cursor: colors.Cursor, ANSI: colors.ANSI}
	return term.Options{
		Cols: defaultColumns, Rows: defaultRows, HistoryLines: current.HistoryLines, Version: t.parts.Version,
		// A program on a host asks for the colours as it starts, before any mirror can have given them.
		Palette: cmp.Or(t.workspace.View.VisitorPalette(), own),
	}
}

// ApplySettings gives the present settings to the terminals that there are.
func (t *Terminals) ApplySettings() {
	options := t.Options()
	for _, p := range t.all() {
		if r := p.currentRun(); r != nil {
			r.terminal.SetPalette(options.Palette)
			r.terminal.SetHistoryLines(options.HistoryLines)
		}
	}
}

// IsAgentProcess reports whether pid is the program of an agent's panel.
func (t *Terminals) IsAgentProcess(pid int) bool {
	return slices.ContainsFunc(t.all(), func(p *panel) bool {
		r := p.currentRun()
		return p.cli.IsAgent() && r.isAlive() && r.process.Pid() == pid
	})
}

// EachSession implements cards.Agents.
func (t *Terminals) EachSession(use func(cards.Session)) {
	for _, p := range t.all() {
		if r := p.currentRun(); r != nil && p.cli.IsAgent() {
			p.signal(r, func() { use(p.session(r, r.tracker.Session())) })
		}
	}
}

// WithSession implements cards.Agents.
func (t *Terminals) WithSession(id, named string, use func(cards.Session)) (running bool) {
	if p, r := t.runningAgent(id); p != nil {
		p.signal(r, func() {
			if p.cli.NamesSessionInCalls {
				r.tracker.EnterSession(named)
			}
			use(p.session(r, r.tracker.Session()))
			running = true
		})
	}
	return running
}

// runningAgent returns the live agent with that id, or nil. A program can call before its start has
// returned, and then waits for that.
func (t *Terminals) runningAgent(id string) (*panel, *run) {
	p := t.panel(id)
	if p == nil || !p.cli.IsAgent() {
		return nil, nil
	}
	if !p.currentRun().isAlive() {
		p.starting.Lock()
		defer p.starting.Unlock()
	}
	if r := p.currentRun(); r.isAlive() {
		return p, r
	}
	return nil, nil
}
