// Package browser is Chrome panels without a window: identities, pages, their
// pictures and input, and the consent under which an agent may drive one.
//
// One lock, the Manager's, guards every panel and page. Nothing waits for Chrome
// while holding it, so the frame loop may call any method without a context.
package browser

import (
	"errors"
	"math"
	"sync"

	"quay/panels/browser/chrome"
	"quay/panels/browser/playwright"
)

var errClosed = errors.New("The browser panel was closed or given another page.")

// Options configure a Manager.
type Options struct {
	// Dir holds one profile per identity.
	Dir string
	// Downloads is where downloaded files are saved.
	Downloads string
	// Program returns the browser to run ("" for the one installed) and further flags.
	Program func() (program string, flags []string)
	// Playwright serves agents' tool calls.
	Playwright *playwright.Installation
	// AgentFolder names the folder in which an agent's tools save files. It outlasts an arming.
	AgentFolder func(agent string) string
	// Mask replaces the secrets in what an agent is told of a page.
	Mask func(string) string
	// Notify is called with one event at a time, in order, with no lock held.
	Notify func(Event)
}

// Event is something that happened to a panel by itself.
type Event struct {
	Kind  EventKind
	Panel *Panel
	// Opener and ByUser describe a popup: whose it is, and whether the user's
	// own click or key opened it.
	Opener *Panel
	ByUser bool
}

// EventKind says what an Event reports.
type EventKind int

// The kinds of Event.
const (
	Changed      EventKind = iota // the panel's State differs
	PoppedUp                      // a page opened this new panel, or it is the page's DevTools
	ClosedItself                  // a popup closed its window
)

// Manager owns every Chrome that Quay runs. It starts none until a page needs one.
type Manager struct {
	options    Options
	events     *chrome.Queue[Event]
	background sync.WaitGroup // processes that Close waits for

	mu         sync.Mutex
	identities map[string]*identity
	panels     map[*Panel]bool
	armings    map[string]*arming // by agent: one agent drives one page
	scale      int                // of the next Chrome to start
	closed     bool
}

// NewManager does no work and touches no file.
func NewManager(options Options) *Manager {
	return &Manager{
		options:    options,
		events:     chrome.NewQueue(options.Notify),
		identities: map[string]*identity{},
		panels:     map[*Panel]bool{},
		armings:    map[string]*arming{},
		scale:      1,
	}
}

// SetScale tells the Manager the screen's scale. Every page follows its own view,
// but frames from other sites are drawn at the scale Chrome was started with.
func (m *Manager) SetScale(scale float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// A whole number keeps Chrome's rounding out of the picture's size.
	m.scale = max(1, int(math.Ceil(scale)))
}

// Check says what to install if there is no browser to run. It reads the disk.
func (m *Manager) Check() error {
	program, _ := m.options.Program()
	_, err := chrome.Find(program)
	return err
}

// NewPanel returns an empty panel in the default identity. Navigate or OpenFor
// gives it a page, unless the Manager has closed.
func (m *Manager) NewPanel() *Panel {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.newPanel(m.identity(DefaultIdentity), pin{})
}

func (m *Manager) newPanel(identity *identity, pinned pin) *Panel {
	p := &Panel{m: m, passwords: &passwords{}, identity: identity, zoom: 1}
	p.page = newPage(p, pinned)
	m.panels[p] = true
	return p
}

// Close ends every arming, then stops every Chrome cleanly, so sign-ins are kept.
func (m *Manager) Close() {
	m.mu.Lock()
	m.closed = true
	for p := range m.panels {
		p.close()
	}
	for _, id := range m.identities {
		id.endWindow()
		m.background.Go(id.stop)
	}
	m.mu.Unlock()
	m.background.Wait()
}
