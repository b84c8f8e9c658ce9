package remote

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"quay/agents"
	"quay/agents/status"
	"quay/bridge/remote/wire"
	"quay/panels/api"
	"quay/panels/paths"
	"quay/panels/settings"
)

// joinRoles routes every interface, and then replaces the few methods whose subject cannot travel.
func (all *Hosts) joinRoles() {
	user, script := all.local.User, all.local.Script
	all.routeRole(userRole, &user)
	all.routeRole(scriptRole, &script)
	user.State, script.State, user.Hosts = state{user.State, all}, state{script.State, all}, all
	user.Projects, user.Panels, user.Files = projects{user.Projects, all}, panels{user.Panels, all}, files{user.Files}
	user.Browsers, user.Settings = browsers{user.Browsers, all}, joinedSettings{user.Settings, all}
	user.CLIs, user.Orders = clis{user.CLIs, all}, orders{user.Orders, all}
	script.Waits = waits{script.Waits, all}
	all.User, all.Script = user, script
}

type projects struct {
	api.Projects
	all *Hosts
}

func (p projects) Open(dir string) (string, error) {
	id, err := p.Projects.Open(dir)
	if err == nil && p.all.of(id) != nil {
		p.all.local.View.ShowProject(id)
	}
	return id, err
}

type panels struct {
	api.Panels
	all *Hosts
}

// noSurface stands for that of a panel which is all in the snapshot and the API.
type noSurface struct{}

func (p panels) Surface(id string) api.Surface {
	h := p.all.of(id)
	if h == nil {
		return p.all.local.User.Panels.Surface(id)
	}
	p.all.mu.Lock()
	defer p.all.mu.Unlock()
	if m := h.mirrors[id]; m != nil {
		return m.Terminal
	} else if (&api.Snapshot{Projects: h.projects}).Panel(id) != nil {
		return noSurface{}
	}
	return h.pages.Surface(id)
}

// Busy cannot wait to hear whether a host's shell has a job, so it takes every running shell to have one.
func (p panels) Busy(id string) bool {
	if p.all.of(id) == nil {
		return p.all.local.User.Panels.Busy(id)
	}
	panel := p.all.User.Snapshot().Panel(id)
	return panel != nil && panel.PID != 0 && !(panel.IsAgent() && (panel.Status == status.Idle || panel.Status == status.Starting))
}

// Fault leaves a host's program running, as the fault is the window's.
func (p panels) Fault(id string, fault any) {
	if h := p.all.of(id); h != nil {
		h.notice("A panel could not be drawn, because of a bug in Quay.")
	} else {
		p.all.local.User.Panels.Fault(id, fault)
	}
}

type files struct{ api.Files }

// Edit starts the editor on the file's machine, whichever project is shown.
func (f files) Edit(at api.Position, dir string) error {
	fileHost, _ := paths.Host(at.Path)
	if dirHost, _ := paths.Host(dir); dirHost != fileHost && (fileHost != "" || filepath.IsAbs(at.Path)) {
		dir = paths.Resolve("..", at.Path)
	}
	return f.Files.Edit(at, dir)
}

type browsers struct {
	api.Browsers
	all *Hosts
}

func (b browsers) SetScale(scale float64) {
	if b.all.local.User.Browsers.SetScale(scale); b.all.any.Load() {
		for _, h := range b.all.listed() {
			h.pages.Browsers().SetScale(scale)
		}
	}
}

// A catalog is mostly code, so a host's is made here from its settings.
func (all *Hosts) shownCatalog() (catalog agents.Catalog, onHost bool) {
	if !all.any.Load() {
		return nil, false
	}
	h := all.of(all.local.View.State().Shown)
	if h == nil {
		return nil, false
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	return h.settings.Catalog(), true
}

type clis struct {
	api.CLIs
	all *Hosts
}

func (c clis) Catalog() agents.Catalog {
	if catalog, onHost := c.all.shownCatalog(); onHost {
		return catalog
	}
	return c.all.local.User.CLIs.Catalog()
}

type orders struct {
	api.Orders
	all *Hosts
}

func (o orders) Authors() agents.Catalog {
	if catalog, onHost := o.all.shownCatalog(); onHost {
		return slices.DeleteFunc(catalog, func(cli agents.CLI) bool { return cli.Level != agents.FullPeer })
	}
	return o.all.local.User.Orders.Authors()
}

// joinedSettings are this machine's, with each host's settings for its own projects.
type joinedSettings struct {
	api.Settings
	all *Hosts
}

func (j joinedSettings) Current() *settings.Settings {
	all, local := j.all, j.Settings.Current()
	if !all.any.Load() {
		return local
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if m := &all.merged; m.fromSettings != local || m.settings == nil {
		joined := *local
		joined.Projects = map[string]settings.Project{}
		maps.Copy(joined.Projects, local.Projects)
		maps.Copy(joined.Projects, all.projectSettings())
		m.fromSettings, m.settings = local, &joined
	}
	return all.merged.settings
}

// projectSettings needs the lock.
func (all *Hosts) projectSettings() map[string]settings.Project {
	projects := map[string]settings.Project{}
	for _, h := range all.hosts {
		maps.Copy(projects, h.settings.Projects)
	}
	return projects
}

// Update runs change here, and sends each host the settings of those of its projects that it altered.
func (j joinedSettings) Update(change func(*settings.Settings)) error {
	j.all.mu.Lock()
	before := j.all.projectSettings()
	j.all.mu.Unlock()
	after := map[string]settings.Project{}
	err := j.Settings.Update(func(s *settings.Settings) {
		var copied map[string]settings.Project
		_ = wire.Decode(wire.Encode(before, "", nil), &copied, "", nil) // They have been through this before.
		maps.Copy(s.Projects, copied)
		change(s)
		for dir := range before {
			after[dir] = settings.Project{}
		}
		maps.DeleteFunc(s.Projects, func(dir string, project settings.Project) bool {
			host, _ := paths.Host(dir)
			if host != "" {
				after[dir] = project
			}
			return host != ""
		})
	})
	for dir, now := range after {
		if h := j.all.of(dir); err == nil && h != nil && !reflect.DeepEqual(now, before[dir]) {
			err = h.wait(ownCall[hostMethods](hostRole, "SetProjectSettings", []any{dir, now}), &clues{})
		}
	}
	return err
}
