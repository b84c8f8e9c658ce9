// Package hostpages holds the browser panels of one host's projects. They are ordinary browser panels, whose
// workspace is this list: it has a Chrome and cookie jars of its own, and is never the host's to change.
package hostpages

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/browser/playwright"
	"quay/panels/browserpanel"
	"quay/panels/feature"
	"quay/panels/paths"
	"quay/panels/store"
)

// maxPages bounds what a host's agents can make this machine's Chrome hold.
const maxPages = 32

// Pages implements feature.Panels and remote.Pages.
type Pages struct {
	host      string
	user      *api.User
	workspace feature.Workspace
	browsers  *browserpanel.Browsers
	file      *store.File[saved]
	checkName func(string) error

	// mu is a leaf. It guards the list and the names in it.
	mu      sync.Mutex
	entries []*entry
}

type saved struct {
	Panels []savedPanel `json:"panels,omitempty"`
}

type savedPanel struct {
	Project string `json:"project"`
	store.Panel
}

// New is given the local workspace and its browsers. user includes the hosts.
func New(host string, user *api.User, local feature.Workspace, browsers *browserpanel.Browsers, chromeFlags []string, checkName func(string) error) *Pages {
	p := &Pages{host: host, user: user, checkName: checkName, workspace: local}
	p.workspace.Panels, p.workspace.Folders.Data = p, filepath.Join(local.Folders.Data, "hosts", host)
	p.browsers, p.file = browsers.Separate(p.workspace, chromeFlags), store.NewFile[saved](filepath.Join(p.workspace.Folders.Data, "pages.json"), 1)
	return p
}

func (p *Pages) Snapshot() *api.Snapshot { return p.user.Snapshot() }
func (p *Pages) Browsers() api.Browsers  { return p.browsers }
func (p *Pages) Disarm(agent string)     { p.browsers.Disarm(agent) }
func (p *Pages) DisarmAll()              { p.browsers.DisarmAll() }
func (p *Pages) Has(id string) bool      { return p.entry(id) != nil }

// ProjectOf asks the host only about a folder that no open project or panel has.
func (p *Pages) ProjectOf(dir string) string {
	for _, project := range p.Snapshot().Projects {
		if project.ID == dir || slices.ContainsFunc(project.Panels, func(panel *api.Panel) bool { return panel.Dir == dir }) {
			return project.ID
		}
	}
	return p.user.Projects.Of(dir)
}

func (p *Pages) New(spec api.Spec) (string, error) { return p.Start(feature.Request{Spec: spec}) }

func (p *Pages) Start(request feature.Request) (string, error) {
	if request.Kind != api.BrowserKind {
		return p.user.Panels.New(request.Spec)
	}
	request.Asked, request.Checkout.Root = time.Now(), p.ProjectOf(request.Dir)
	if err := cmp.Or(p.checkName(request.Name), p.browsers.Check(request)); err != nil {
		return "", err
	}
	return p.Add(request, func(e feature.Entry) (feature.Panel, error) { return p.browsers.Start(e, request) })
}

func (p *Pages) Add(request feature.Request, start func(feature.Entry) (feature.Panel, error)) (string, error) {
	if project := p.Snapshot().Project(request.Checkout.Root); project == nil || project.Host != p.host {
		return "", fmt.Errorf("That folder is in none of the open projects of %s.", p.host)
	} else if len(p.listed()) >= maxPages {
		return "", fmt.Errorf("%s has %d browser panels, which is the limit for a host. Close one first.", p.host, maxPages)
	}
	e := &entry{pages: p, project: request.Checkout.Root}
	e.saved = store.Panel{ID: paths.On(p.host, feature.NewID(p.browsers.IDPrefix())), Name: cmp.Or(request.Name, p.UnusedName(string(request.Kind))), Spec: request.Spec}
	var err error
	if e.panel, err = start(e); err != nil {
		return "", err
	}
	if p.list(e, request.Place); request.Focus && p.workspace.View.MayTakeFocus(cmp.Or(request.Asked, time.Now())) {
		p.workspace.View.Focus(e.ID())
	}
	return e.ID(), nil
}

func (p *Pages) list(e *entry, place api.Place) {
	p.mu.Lock()
	p.entries = append(p.entries, e)
	p.mu.Unlock()
	p.workspace.View.Attach(e.project, []string{e.ID()}, place)
}

func (p *Pages) listed() []*entry {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.entries)
}

func (p *Pages) entry(id string) *entry {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.IndexFunc(p.entries, func(e *entry) bool { return e.ID() == id }); i >= 0 {
		return p.entries[i]
	}
	return nil
}

func (p *Pages) Remove(id string) <-chan struct{} {
	e := p.entry(id)
	if e == nil {
		return nil
	}
	p.mu.Lock()
	p.entries = slices.DeleteFunc(p.entries, func(other *entry) bool { return other == e })
	p.mu.Unlock()
	p.workspace.View.Remove(id)
	return e.panel.Close()
}

func (p *Pages) Close(id string) error {
	p.Remove(id)
	return nil
}

func (p *Pages) Rename(id, name string) error {
	e := p.entry(id)
	if name = strings.TrimSpace(name); name == "" || e == nil {
		return errors.New("A panel needs a name.")
	} else if err := p.checkName(name); err != nil {
		return err
	}
	defer p.workspace.Feed.Changed()
	p.mu.Lock()
	defer p.mu.Unlock()
	e.saved.Name = name
	return nil
}

func (p *Pages) SpecBeside(id string) (spec api.Spec) {
	if panel := p.Snapshot().Panel(id); panel != nil {
		spec.Dir = panel.Dir
	}
	return spec
}

func (p *Pages) UnusedName(base string) string {
	name, entries := base, p.listed()
	for n := 2; slices.ContainsFunc(entries, func(e *entry) bool { return e.Name() == name }); n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}

func (p *Pages) Surface(id string) api.Surface {
	if e := p.entry(id); e != nil {
		return e.panel.Surface()
	}
	return nil
}

func (p *Pages) List() (panels []*api.Panel) {
	for _, e := range p.listed() {
		saved := e.Saved()
		panel := &api.Panel{ID: saved.ID, Name: saved.Name, Label: saved.Name, Project: e.project, Host: p.host, Kind: saved.Spec.Kind, Dir: saved.Spec.Dir}
		e.panel.Describe(panel)
		panels = append(panels, panel)
	}
	return panels
}

func (p *Pages) SeenBy(agent string) (pages []api.ListedPanel) {
	caller := p.Snapshot().Panel(agent)
	for _, e := range p.listed() {
		if guarded, ok := e.panel.(feature.Guarded); ok && caller != nil && e.project == caller.Project {
			listed := api.ListedPanel{ID: e.ID(), Kind: string(e.Spec().Kind), Title: e.Name()}
			guarded.SeenBy(agent, &listed)
			pages = append(pages, listed)
		}
	}
	return pages
}

func (p *Pages) Open(ctx context.Context, agent, address, purpose string) (api.OpenedPage, error) {
	return p.browsers.Agent(agent).Open(ctx, address, purpose)
}

func (p *Pages) Call(ctx context.Context, agent, tool string, arguments json.RawMessage, uploads []playwright.File, folder string) (playwright.Result, []playwright.File, error) {
	return p.browsers.CallFromAfar(ctx, agent, tool, arguments, uploads, folder)
}

func (p *Pages) KeepOnly(projects []*api.Project) {
	for _, e := range p.listed() {
		if (&api.Snapshot{Projects: projects}).Project(e.project) == nil {
			p.Remove(e.ID())
		}
	}
}

func (p *Pages) Restore(projects []*api.Project) {
	kept, err := p.file.Load()
	for _, panel := range kept.Panels {
		if (&api.Snapshot{Projects: projects}).Project(panel.Project) == nil || panel.Spec.Kind != api.BrowserKind {
			continue
		}
		e := &entry{pages: p, project: panel.Project, saved: panel.Panel}
		var failed error
		if e.panel, failed = p.browsers.Restore(e, feature.Restored{Panel: panel.Panel}); e.panel != nil {
			p.list(e, api.WhereRoom)
		}
		err = cmp.Or(err, failed)
	}
	if err != nil {
		p.workspace.Feed.Notice(fmt.Sprintf("Not every browser panel of %s was restored: %v.", p.host, err))
	}
}

func (p *Pages) contents() (all saved) {
	for _, e := range p.listed() {
		panel := e.Saved()
		e.panel.Save(&panel)
		all.Panels = append(all.Panels, savedPanel{e.project, panel})
	}
	return all
}

func (p *Pages) Save() error { return p.file.Save(p.contents) }

func (p *Pages) Quit() {
	if err := p.file.Close(p.contents); err != nil {
		p.workspace.SaveFailed(err)
	}
	p.browsers.Close()
}

// entry implements feature.Entry.
type entry struct {
	pages   *Pages
	project string
	panel   feature.Panel
	saved   store.Panel
}

func (e *entry) ID() string                         { return e.saved.ID }
func (e *entry) Name() string                       { return e.Saved().Name }
func (e *entry) Project() string                    { return e.project }
func (e *entry) Spec() api.Spec                     { return e.Saved().Spec }
func (e *entry) StatusChanged(status.State, string) {}
func (e *entry) Fault(any)                          { e.pages.Remove(e.ID()) }

func (e *entry) Saved() store.Panel {
	e.pages.mu.Lock()
	defer e.pages.mu.Unlock()
	return store.Panel{ID: e.saved.ID, Name: e.saved.Name, Spec: e.saved.Spec}
}
