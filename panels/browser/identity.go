package browser

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"quay/panels/browser/chrome"
)

// DefaultIdentity is the identity of a panel that names none.
const DefaultIdentity = "Default"

const (
	maxIdentityName = 32
	// linger is how long a Chrome with no panel keeps its memory, in case the
	// next one is about to open.
	linger = 30 * time.Second
)

// ErrSigningIn is the Problem of a panel whose identity is open in a window of its own.
var ErrSigningIn = errors.New("This identity is open in an ordinary browser window. Sign in there and close it, and this panel comes back.")

// identity is a named cookie jar: one profile folder, and at most one Chrome on it.
type identity struct {
	m    *Manager
	name string

	// process is held while a Chrome starts, stops, or is open as a window.
	process  sync.Mutex
	instance *instance
	// savingVisits is held while their file is read or written.
	savingVisits sync.Mutex

	// Guarded by the Manager's lock.
	signingIn bool
	window    *os.Process
	visits    []Visit // latest first
}

// CheckIdentityName refuses a name that could not be a folder on every platform.
func CheckIdentityName(name string) error {
	odd := strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" -_", r)
	})
	if odd || name != strings.TrimSpace(name) || !filepath.IsLocal(name) || len([]rune(name)) > maxIdentityName {
		return fmt.Errorf("An identity's name is 1 to %d letters, digits, spaces, - or _.", maxIdentityName)
	}
	return nil
}

// Identities lists the names in use and on disk, the default first. It reads the disk.
func (m *Manager) Identities() []string {
	var names []string
	entries, _ := os.ReadDir(m.options.Dir) // no folder yet means no identities
	for _, entry := range entries {
		if entry.IsDir() && CheckIdentityName(entry.Name()) == nil {
			names = append(names, entry.Name())
		}
	}
	m.mu.Lock()
	for _, id := range m.identities {
		names = append(names, id.name)
	}
	m.mu.Unlock()
	slices.SortFunc(names, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	names = slices.DeleteFunc(slices.CompactFunc(names, strings.EqualFold), func(name string) bool { return strings.EqualFold(name, DefaultIdentity) })
	return append([]string{DefaultIdentity}, names...)
}

// identity ignores case, as some file systems do.
func (m *Manager) identity(name string) *identity {
	if strings.EqualFold(name, DefaultIdentity) {
		name = DefaultIdentity
	}
	key := strings.ToLower(name)
	if m.identities[key] == nil {
		m.identities[key] = &identity{m: m, name: name}
	}
	return m.identities[key]
}

func (id *identity) chromeOptions() chrome.Options {
	program, flags := id.m.options.Program()
	return chrome.Options{Program: program, Flags: flags, Profile: filepath.Join(id.m.options.Dir, id.name)}
}

// running returns the identity's Chrome, starting it if need be.
func (id *identity) running() (*instance, error) {
	id.process.Lock()
	defer id.process.Unlock()
	id.m.mu.Lock()
	quitting, scale := id.m.closed, id.m.scale
	id.m.mu.Unlock()
	if quitting {
		return nil, errClosed
	}
	if id.instance != nil && !closed(id.instance.Root.Done()) {
		return id.instance, nil
	}
	id.stopHeld()
	id.loadVisits()
	var err error
	id.instance, err = startInstance(id.m, id.chromeOptions(), scale)
	return id.instance, err
}

func (id *identity) stop() {
	id.process.Lock()
	defer id.process.Unlock()
	id.stopHeld()
}

func (id *identity) stopHeld() {
	if id.instance != nil {
		id.instance.awaitClosingJars()
		id.instance.Stop()
		id.instance = nil
	}
}

func (id *identity) stopIfUnused() {
	id.process.Lock()
	defer id.process.Unlock()
	id.m.mu.Lock()
	inUse := len(id.panels()) > 0
	downloading := id.instance != nil && len(id.instance.downloads) > 0 && !closed(id.instance.Exited())
	id.m.mu.Unlock()
	switch {
	case inUse:
	case downloading:
		time.AfterFunc(linger, id.stopIfUnused)
	default:
		id.stopHeld()
	}
}

func (id *identity) panels() []*Panel {
	var panels []*Panel
	for p := range id.m.panels {
		if p.identity == id {
			panels = append(panels, p)
		}
	}
	return panels
}

// SwitchIdentity reloads the panel from another cookie jar, new or not. That is
// another consent, so the panel is no longer armed.
func (p *Panel) SwitchIdentity(name string) error {
	if err := CheckIdentityName(name); err != nil {
		return err
	}
	p.with(func(*page) {
		if next := p.m.identity(name); next != p.identity {
			time.AfterFunc(linger, p.identity.stopIfUnused)
			if p.identity = next; p.page.started {
				p.reopen()
			}
		}
	})
	return nil
}

// SignInWithWindow opens the panel's identity as an ordinary browser window, for
// sites that refuse a headless one. The identity's panels rest, disarmed, until
// that window closes.
func (p *Panel) SignInWithWindow() {
	p.with(func(page *page) {
		id := p.identity
		if id.signingIn {
			return
		}
		id.signingIn = true
		for _, panel := range id.panels() {
			panel.reopen()
		}
		address := page.url
		p.m.background.Go(func() {
			err := id.runWindow(address)
			p.m.mu.Lock()
			defer p.m.mu.Unlock()
			id.signingIn, id.window = false, nil
			for _, panel := range id.panels() {
				panel.reopen()
			}
			if err != nil {
				p.page.tell(Notice{Text: fmt.Sprintf("The browser window ended with an error: %v.", err)})
			}
		})
	})
}

// EndSignIn closes the window that SignInWithWindow opened.
func (p *Panel) EndSignIn() {
	p.with(func(*page) { p.identity.endWindow() })
}

func (id *identity) endWindow() {
	// An interrupt lets Chrome save its cookies. Windows has none to send.
	if id.window != nil && id.window.Signal(os.Interrupt) != nil && id.m.closed {
		_ = id.window.Kill()
	}
}

func (id *identity) runWindow(address string) error {
	id.process.Lock()
	defer id.process.Unlock()
	id.stopHeld()
	cmd, err := chrome.Window(id.chromeOptions(), address)
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	id.m.mu.Lock()
	id.window = cmd.Process
	if id.m.closed {
		id.endWindow()
	}
	id.m.mu.Unlock()
	return cmd.Wait()
}
