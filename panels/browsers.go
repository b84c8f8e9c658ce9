package panels

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/browser"
	"quay/panels/browser/playwright"
)

// BrowserKind is the kind of a panel that shows a web page.
const BrowserKind agents.Kind = "browser"

// web is the part of a panel that is a browser's.
type web struct {
	*browser.Panel
	// opener is the agent whose panel_open_browser calls land here, and asked
	// the address that it last gave.
	opener, asked string
}

func (w *Workspace) newBrowsers() *browser.Manager {
	installation := &playwright.Installation{Dir: w.config.Folders.Cache, Environ: w.machine.environment, LookPath: w.findProgram}
	go installation.RemoveLeftovers()
	return browser.NewManager(browser.Options{
		Dir:       filepath.Join(w.config.Folders.Data, "identities"),
		Downloads: xdg.UserDirs.Download,
		Program: func() (string, []string) {
			current := w.config.Settings.Current()
			return current.BrowserProgram, current.BrowserFlags
		},
		Playwright: installation,
		Mask:       w.Mask,
		Notify:     w.browserEvent,
	})
}

// findProgram looks on the PATH that terminals get. It blocks.
func (w *Workspace) findProgram(name string) (string, error) {
	host := agents.ThisHost(w.machine.environment(), w.config.Executable, "")
	if path, ok := host.FindOnPath(name); ok {
		return path, nil
	}
	return "", fmt.Errorf("%s is not on the PATH", name)
}

// newBrowser is NewPanel for a browser. The page loads in the background.
func (w *Workspace) newBrowser(spec Spec) (id string, err error) {
	if _, err := browser.Address(spec.URL); err != nil {
		return "", err
	}
	if spec.Worktree || spec.SkipPermissions || spec.Model+spec.Flags+spec.Prompt+spec.Command != "" || len(spec.Variables) > 0 {
		return "", fmt.Errorf("A %s takes only a project, a name and a URL.", BrowserKind)
	}
	spec.Name = strings.TrimSpace(spec.Name)
	if err := checkName(spec.Name); err != nil {
		return "", err
	}
	if spec.Dir, err = ExistingFolder(spec.Dir); err != nil {
		return "", err
	}
	if err := w.browsers.Check(); err != nil {
		return "", err
	}
	root := w.ProjectOf(spec.Dir)
	page := w.browsers.NewPanel()
	if err := page.Navigate(spec.URL); err != nil {
		return "", err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	spec.Focus = spec.Focus && w.stillAwaited(spec.asked)
	return w.addBrowser(page, w.openProject(root), spec).id, nil
}

func (w *Workspace) addBrowser(page *browser.Panel, in *project, spec Spec) *panel {
	spec.Kind = BrowserKind
	p := &panel{
		id: newPanelID("web"), name: cmp.Or(spec.Name, w.unusedName(string(BrowserKind))), project: in, spec: spec,
		cli: agents.CLI{Kind: BrowserKind, Title: "Browser"}, state: status.State{Status: status.Idle}, web: &web{Panel: page},
	}
	w.add(p, spec.Place, spec.Focus)
	return p
}

func (w *Workspace) panelOfPage(page *browser.Panel) *panel {
	for p := range w.allPanels {
		if p.web != nil && p.web.Panel == page {
			return p
		}
	}
	return nil
}

func (w *Workspace) browserEvent(event browser.Event) {
	if event.Kind == browser.Changed {
		w.changed()
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if event.Kind == browser.ClosedItself {
		if p := w.panelOfPage(event.Panel); p != nil {
			w.close(p)
		}
		return
	}
	opener := w.panelOfPage(event.Opener)
	if opener == nil {
		event.Panel.Close()
		return
	}
	// A popup takes the keyboard only from the page that the user is working in.
	focus := event.ByUser && w.active == opener.project && opener.project.focused == opener.id
	w.addBrowser(event.Panel, opener.project, Spec{Dir: opener.spec.Dir, Focus: focus})
}

// endBrowsing closes a browser's page, or ends the arming of an agent that has stopped.
func (w *Workspace) endBrowsing(p *panel) {
	if p.web != nil {
		p.web.Close()
	}
	w.browsers.Disarm(p.id)
}

// SetScale says how many pixels the window's screen has to a point.
func (w *Workspace) SetScale(scale float64) { w.browsers.SetScale(scale) }

// Identities lists the browser's cookie jars by name. It reads the disk.
func (w *Workspace) Identities() []string { return w.browsers.Identities() }

// describeWeb adds what a browser shows to its view.
func (p *panel) describeWeb(view *Panel) {
	if p.web == nil {
		return
	}
	view.Browser, view.Page, view.Opener, view.asked = p.web.Panel, p.web.State(), p.web.opener, p.web.asked
	// One that nobody has named goes by its page's title in the window.
	if rest, ok := strings.CutPrefix(p.name, string(BrowserKind)); ok && strings.Trim(rest, "-0123456789") == "" {
		view.Title = view.Page.Title
	}
}

// Label is what the window calls a panel.
func (p *Panel) Label() string {
	if p.Browser != nil && p.Title != "" {
		return p.Title
	}
	return p.Name
}
