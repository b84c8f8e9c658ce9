package remote

import (
	"time"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/view"
)

const savedVersion = 1

// savedHosts is the contents of hosts.json: enough to draw the rail before any host has answered.
type savedHosts struct {
	// Shown is a project's id.
	Shown string      `json:"shown,omitempty"`
	Hosts []savedHost `json:"hosts,omitempty"`
}

type savedHost struct {
	Address  string         `json:"address"`
	Projects []savedProject `json:"projects"`
}

type savedProject struct {
	ID string `json:"id"`
	view.Panes
	Panels []savedPanel `json:"panels,omitempty"`
}

type savedPanel struct {
	ID       string      `json:"id"`
	Name     string      `json:"name"`
	Kind     agents.Kind `json:"kind"`
	Title    string      `json:"title,omitempty"`
	Terminal bool        `json:"terminal,omitempty"`
}

// saved leaves out a host with no project.
func (all *Hosts) saved() (saved savedHosts) {
	all.mu.Lock()
	defer all.mu.Unlock()
	state := all.local.View.State()
	for _, h := range all.hosts {
		kept := savedHost{Address: h.address}
		for _, p := range h.projects {
			project := savedProject{ID: p.ID, Panes: state.Panes[p.ID]}
			for _, panel := range p.Panels {
				project.Panels = append(project.Panels, savedPanel{panel.ID, panel.Name, panel.Kind, panel.KindTitle, h.mirrors[panel.ID] != nil})
			}
			if kept.Projects = append(kept.Projects, project); p.ID == state.Shown {
				saved.Shown = p.ID
			}
		}
		if len(kept.Projects) > 0 {
			saved.Hosts = append(saved.Hosts, kept)
		}
	}
	return saved
}

func (all *Hosts) restore() {
	saved, err := all.file.Load()
	if err != nil {
		all.local.Feed.Notice("The hosts were not restored: " + err.Error() + ".")
	}
	all.update(func() {
		for _, kept := range saved.Hosts {
			if all.named(NameFor(kept.Address)) != nil {
				continue
			} else if h, err := all.add(kept.Address); err != nil {
				all.local.Feed.Notice(err.Error())
			} else {
				h.restore(kept.Projects)
			}
		}
		all.local.View.ShowProject(saved.Shown)
	})
	all.local.Feed.Follow(100*time.Millisecond, all.followLocal)
}

// restore needs the lock.
func (h *host) restore(saved []savedProject) {
	var projects []*api.Project
	terminals := map[string]bool{}
	for _, p := range saved {
		project := &api.Project{ID: p.ID, Host: h.name}
		for _, kept := range p.Panels {
			panel := &api.Panel{ID: kept.ID, Name: kept.Name, Label: kept.Name, Project: p.ID, Host: h.name, Kind: kept.Kind, KindTitle: kept.Title, Dir: p.ID}
			panel.Status, terminals[kept.ID] = status.Unknown, kept.Terminal
			project.Panels = append(project.Panels, panel)
		}
		projects = append(projects, project)
	}
	h.show(projects, terminals, api.WhereRoom)
	h.pages.Restore(projects)
	for _, p := range saved {
		h.all.local.View.Arrange(p.ID, p.Panes)
	}
}

// followLocal keeps the files, the mirrors' theme and the arming in step with this machine.
func (all *Hosts) followLocal() {
	all.reportUnsaved(all.file.Save(all.saved))
	for _, h := range all.listed() {
		if all.reportUnsaved(h.pages.Save()); !all.local.View.State().WindowOpen {
			h.pages.DisarmAll()
		}
		all.mu.Lock()
		mirrors, current := h.mirrors, all.local.User.Settings.Current()
		restyle := h.styledBy != current
		h.styledBy = current
		all.mu.Unlock()
		for _, m := range mirrors {
			if restyle {
				options := all.local.TerminalOptions()
				m.Terminal.SetPalette(options.Palette)
				m.Terminal.SetHistoryLines(options.HistoryLines)
			}
		}
	}
}

func (all *Hosts) reportUnsaved(err error) {
	if err != nil {
		all.local.SaveFailed(err)
	}
}
