// Package browserpanel is the kind of panel that shows a web page. Package
// browser drives Chrome; this one puts its pages in the rail, and says which agent may have which.
package browserpanel

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/adrg/xdg"

	"quay/panels/agentfiles"
	"quay/panels/api"
	"quay/panels/browser"
	"quay/panels/browser/playwright"
	"quay/panels/feature"
	"quay/panels/git"
	"quay/panels/launch"
	"quay/panels/paths"
)

const (
	idPrefix = "web"
	// devToolsAddress is all that is saved or listed of where a DevTools panel is.
	devToolsAddress = "devtools:"
)

// Browsers implements feature.Kind and api.Browsers.
type Browsers struct {
	workspace    feature.Workspace
	manager      *browser.Manager
	installation *playwright.Installation
	// opening is held while an agent's panel is found or made, so that it gets only one.
	opening sync.Mutex

	// mu is a leaf. It guards the list, and what each panel says that it does.
	mu     sync.Mutex
	panels []*panel
}

// New starts no Chrome yet.
func New(workspace feature.Workspace, launcher *launch.Launcher) *Browsers {
	installation := &playwright.Installation{Dir: workspace.Folders.Cache, Environ: launcher.Environment, LookPath: launcher.FindProgram}
	go installation.RemoveLeftovers()
	return newBrowsers(workspace, installation, nil)
}

// Separate returns browsers with a Chrome, cookie jars and consent of their own, in another workspace's data folder.
func (b *Browsers) Separate(workspace feature.Workspace, chromeFlags []string) *Browsers {
	agentfiles.RemoveAll(workspace.Folders) // Nothing here sees that workspace's agents close.
	return newBrowsers(workspace, b.installation, chromeFlags)
}

func newBrowsers(workspace feature.Workspace, installation *playwright.Installation, chromeFlags []string) *Browsers {
	b := &Browsers{workspace: workspace, installation: installation}
	b.manager = browser.NewManager(browser.Options{
		Dir:       filepath.Join(workspace.Folders.Data, "identities"),
		Downloads: xdg.UserDirs.Download,
		Program: func() (string, []string) {
			current := workspace.Settings.Current()
			return current.BrowserProgram, withOwnFlags(current.BrowserFlags, chromeFlags)
		},
		Playwright:  installation,
		AgentFolder: b.folderOf,
		Mask:        workspace.Mask,
		Notify:      b.pageEvent,
	})
	return b
}

func (b *Browsers) folderOf(agent string) string {
	_, id := paths.Host(agent) // Windows takes no colon in a name.
	return agentfiles.Folder(b.workspace.Folders, id)
}

// withOwnFlags drops the user's choice of a proxy if Quay has one, as Chrome would let some of those win.
func withOwnFlags(users, own []string) []string {
	users = slices.DeleteFunc(slices.Clone(users), func(flag string) bool {
		name, _, _ := strings.Cut(strings.ToLower(flag), "=")
		return len(own) > 0 && strings.Contains(name, "proxy")
	})
	return append(users, own...)
}

// Close ends every Chrome.
func (b *Browsers) Close() { b.manager.Close() }

// IDPrefix implements feature.Kind.
func (b *Browsers) IDPrefix() string { return idPrefix }

// Check implements feature.Kind.
func (b *Browsers) Check(request feature.Request) error {
	if _, err := browser.Address(request.URL); err != nil {
		return err
	}
	if request.Worktree || request.SkipPermissions || request.Model+request.Flags+request.Prompt+request.Command != "" || len(request.Variables) > 0 {
		return fmt.Errorf("A %s takes only a project, a name, a URL and an identity.", api.BrowserKind)
	}
	if err := browser.CheckIdentityName(cmp.Or(request.Identity, browser.DefaultIdentity)); err != nil {
		return err
	}
	return b.manager.Check()
}

// Start implements feature.Kind. The page loads in the background.
func (b *Browsers) Start(entry feature.Entry, request feature.Request) (feature.Panel, error) {
	page := b.manager.NewPanel()
	if err := cmp.Or(page.SwitchIdentity(b.identityNamed(request.Identity)), page.Navigate(request.URL)); err != nil {
		page.Close()
		return nil, err
	}
	return b.keep(&panel{entry: entry, page: page}), nil
}

// identityNamed gives the spelling of an identity that exists, whose folder a name in another case would miss.
func (b *Browsers) identityNamed(name string) string {
	for _, known := range b.manager.Identities() {
		if name == "" || strings.EqualFold(known, name) { // The default is first.
			return known
		}
	}
	return name
}

// Restore implements feature.Kind. It opens the page again in its identity, unarmed.
func (b *Browsers) Restore(entry feature.Entry, saved feature.Restored) (feature.Panel, error) {
	if saved.Spec.URL == devToolsAddress {
		return nil, nil // It ended with its page.
	}
	p := b.keep(&panel{entry: entry, page: b.manager.NewPanel(), opener: saved.Opener})
	if err := p.page.SwitchIdentity(cmp.Or(saved.Identity, browser.DefaultIdentity)); err != nil {
		return p, err
	}
	return p, p.page.Navigate(saved.Spec.URL)
}

func (b *Browsers) keep(p *panel) *panel {
	b.mu.Lock()
	defer b.mu.Unlock()
	p.browsers, b.panels = b, append(b.panels, p)
	return p
}

// addBeside lists a page that no request of the user's made, in another panel's project and folder.
func (b *Browsers) addBeside(dir, project string, p *panel, focus bool) error {
	request := feature.Request{Spec: api.Spec{Kind: api.BrowserKind, Dir: dir, Focus: focus}, Checkout: git.Place{Root: project}}
	if p.page.State().IsDevTools {
		request.Task, request.Place = "devtools", api.Below
	}
	_, err := b.workspace.Add(request, func(entry feature.Entry) (feature.Panel, error) {
		p.entry = entry
		return b.keep(p), nil
	})
	return err
}

func (b *Browsers) find(matches func(*panel) bool) *panel {
	b.mu.Lock()
	defer b.mu.Unlock()
	if i := slices.IndexFunc(b.panels, matches); i >= 0 {
		return b.panels[i]
	}
	return nil
}

func (b *Browsers) panelOf(page *browser.Panel) *panel {
	return b.find(func(p *panel) bool { return p.page == page })
}

func (b *Browsers) pageEvent(event browser.Event) {
	switch event.Kind {
	case browser.Changed:
		b.workspace.Feed.Changed()
	case browser.ClosedItself:
		if p := b.panelOf(event.Panel); p != nil {
			b.workspace.Remove(p.entry.ID())
		}
	case browser.PoppedUp:
		opener := b.panelOf(event.Opener)
		if opener == nil {
			event.Panel.Close()
			return
		}
		// A popup takes the keyboard only from the page that the user is working in.
		focus := event.ByUser && b.workspace.View.HasFocus(opener.entry.ID())
		_ = b.addBeside(opener.entry.Spec().Dir, opener.entry.Project(), &panel{page: event.Panel}, focus) // Only a quit refuses it.
	}
}

// Identities implements api.Browsers.
func (b *Browsers) Identities() []string { return b.manager.Identities() }

// SetScale implements api.Browsers.
func (b *Browsers) SetScale(scale float64) { b.manager.SetScale(scale) }
