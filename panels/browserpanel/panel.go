package browserpanel

import (
	"cmp"
	"slices"
	"strings"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/browser"
	"quay/panels/feature"
	"quay/panels/store"
)

// panel implements feature.Panel and feature.Guarded.
type panel struct {
	feature.Passive
	browsers *Browsers
	entry    feature.Entry
	page     *browser.Panel
	// opener is the agent whose requests for a page land here.
	opener string
	// asked is the address that it last gave. The lock of Browsers guards it.
	asked string
}

func (p *panel) Describe(view *api.Panel) {
	page := p.page.State()
	view.KindTitle, view.Status = "Browser", status.Idle
	view.URL, view.Driver, view.Opener = page.URL, page.Driver.Agent(), p.opener
	if page.IsDevTools {
		view.KindTitle, view.URL = page.Title, devToolsAddress
	}
	// One that nobody has named goes by its page's title in the window.
	if rest, ok := strings.CutPrefix(view.Name, string(api.BrowserKind)); ok && strings.Trim(rest, "-0123456789") == "" {
		view.Label = cmp.Or(page.Title, view.Name)
	}
}

// SeenBy gives the title and the whole address only of a page that the agent drives. A page's
// title is its content, and an address can hold a password or a sign-in code.
func (p *panel) SeenBy(agent string, listed *api.ListedPanel) {
	page := p.page.State()
	p.browsers.mu.Lock()
	asked := p.asked
	p.browsers.mu.Unlock()
	switch listed.Driver = page.Driver.Agent(); {
	case page.IsDevTools:
		listed.URL = devToolsAddress
	case listed.Driver == agent:
		listed.Title, listed.URL = p.page.Mask(cmp.Or(page.Title, listed.Title)), p.page.Mask(page.URL)
	case p.opener == agent && page.URL == asked:
		listed.URL = page.URL
	default:
		listed.URL = browser.WithoutSecrets(page.URL)
	}
}

func (p *panel) Save(saved *store.Panel) {
	page := p.page.State()
	saved.Spec.URL, saved.Identity, saved.Opener = cmp.Or(page.Lasting, saved.Spec.URL), page.Identity, p.opener
	if page.IsDevTools {
		saved.Spec.URL = devToolsAddress
	}
}

func (p *panel) Surface() api.Surface { return p.page }

func (p *panel) Stop(string) { p.page.Close() }

func (p *panel) Close() <-chan struct{} {
	p.page.Close()
	b := p.browsers
	b.mu.Lock()
	defer b.mu.Unlock()
	b.panels = slices.DeleteFunc(b.panels, func(other *panel) bool { return other == p })
	return nil
}
