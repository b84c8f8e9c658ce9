// Package panels is the workspace: projects, their panels and layout, and every
// rule about what agents may do. A click, an MCP call and a command-line verb
// all end in a method of Workspace.
package panels

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"quay/agents"
	"quay/agents/bus"
	"quay/panels/browser"
	"quay/panels/git"
	"quay/panels/identity"
	"quay/panels/settings"
	"quay/term/keeper"
)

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

// Config is what a workspace is built from.
type Config struct {
	Folders  settings.Dirs
	Settings *settings.Store
	Bridge   Bridge
	Keeper   *keeper.Client
	// Environment is Quay's own, and Executable its absolute path.
	Environment []string
	Executable  string
	Version     string
	// Notify raises a desktop notification. It is called on a goroutine of its own.
	Notify func(title, body string)
	// Mark, if set, is told the process of each agent as it starts.
	Mark func(pid int)
}

// Workspace is safe for concurrent use. Methods that may block say so; the
// others are fit for the frame loop.
//
// One lock guards the projects and panels. Nothing slow happens under it, and
// it is taken before the bus's lock, never after.
type Workspace struct {
	secrets secrets

	config     Config
	bus        *bus.Bus
	machine    *machine
	memory     *Memory
	browsers   *browser.Manager
	monitor    *git.Monitor
	next       nextLists
	desks      desks
	identities *identity.Registry
	// worktrees is held while one is made, and ports while one is chosen.
	worktrees, ports sync.Mutex
	done             chan struct{}
	saving           saving
	seeker           seeker
	// ending counts the panels whose processes are still being ended.
	ending sync.WaitGroup

	// stale is set by any change, and cleared as a snapshot is made.
	stale       atomic.Bool
	subscribers sync.Map // chan struct{} → nothing

	mu       sync.Mutex
	snapshot *Snapshot
	projects []*project
	active   *project
	// setAside holds the proposals of closed projects until they are opened again.
	setAside []Proposal
	// keptFocusAt is when the user last gave up waiting for something to start.
	keptFocusAt time.Time
	windowOpen  bool
	inFront     bool
	signalled   bool
	quitting    bool
	serial      int // numbers approvals, notices and clipboard writes
	notices     []Notice
	clipboard   Notice
	found       []FoundCLI
}

var errQuitting = errors.New("Quay is quitting.")

// Open returns an empty workspace. It does not wait for the disk or the login shell.
func Open(config Config) *Workspace {
	w := &Workspace{config: config, done: make(chan struct{})}
	w.stale.Store(true)
	w.seeker.due = make(chan struct{}, 1)
	w.bus = bus.New(bus.DefaultTiming, w.changed)
	w.machine = newMachine(config)
	w.monitor = git.NewMonitor(w.branchChanged)
	w.next.deleted, w.next.shown = map[string][]deletedItem{}, map[string]NextList{}
	w.memory = OpenMemory(config.Folders, w.changed)
	w.memory.store.Mask = w.Mask
	w.identities = projectStores{w}.registry()
	w.memory.locate = func(root string) string { w.identities.Arrive(root); return root }
	w.browsers = w.newBrowsers()
	go w.FindCLIs()
	return w
}

// Settings is the store of the user's settings.
func (w *Workspace) Settings() *settings.Store { return w.config.Settings }

// SettingsChanged applies the present settings to what is running.
func (w *Workspace) SettingsChanged() {
	options := w.terminalOptions()
	w.mu.Lock()
	for p := range w.allPanels {
		if p.run != nil {
			p.run.terminal.SetPalette(options.Palette)
			p.run.terminal.SetHistoryLines(options.HistoryLines)
		}
	}
	w.mu.Unlock()
	w.changed()
	go w.FindCLIs()
}

// Subscribe returns a channel that has a value whenever Snapshot has something new.
func (w *Workspace) Subscribe() (changes <-chan struct{}, cancel func()) {
	signal := make(chan struct{}, 1)
	w.subscribers.Store(signal, nil)
	return signal, func() { w.subscribers.Delete(signal) }
}

// changed takes no lock, so it may be called from anywhere.
func (w *Workspace) changed() {
	w.stale.Store(true)
	for signal := range w.subscribers.Range {
		select {
		case signal.(chan struct{}) <- struct{}{}:
		default:
		}
	}
}

// Quit ends every panel's processes and blocks until they are gone. The panels
// come back at the next start.
func (w *Workspace) Quit() {
	w.bus.Quit()
	w.closeDesks()
	w.save(true)
	w.config.Keeper.Dismiss()
	var ids []string
	w.mu.Lock()
	first := !w.quitting
	if first {
		w.quitting = true
		for p := range w.allPanels {
			w.end(p, "was stopped")
			ids = append(ids, p.id)
		}
	}
	w.mu.Unlock()
	if first {
		w.ending.Go(func() { w.config.Keeper.EndTagged(ids...) })
		w.monitor.Close()
		w.browsers.Close()
		w.ending.Wait()
		_ = w.memory.Close() // Every card is on disk already.
		close(w.done)
	}
	<-w.done
}

// Done is closed when Quit has finished.
func (w *Workspace) Done() <-chan struct{} { return w.done }

// Notice is a text with a number that grows, by which a reader knows a new one.
type Notice struct {
	Serial int
	Text   string
}

// notice tells the user of something that has no other place to show.
func (w *Workspace) notice(text string) {
	const kept = 8
	w.serial++
	w.notices = append(w.notices[max(0, len(w.notices)-kept+1):], Notice{w.serial, text})
	w.changed()
}

// update runs change under the lock and announces it.
func (w *Workspace) update(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	w.changed()
}
