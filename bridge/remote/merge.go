package remote

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strings"

	"quay/panels/api"
	"quay/panels/paths"
	"quay/panels/settings"
	"quay/panels/view"
)

// merged holds what was last made from the local snapshot and the local settings.
type merged struct {
	fromSnapshot, snapshot *api.Snapshot
	fromSettings, settings *settings.Settings
}

// state implements api.State. The local feed tells of the hosts' changes and events too.
type state struct {
	api.State
	all *Hosts
}

func (s state) Snapshot() *api.Snapshot {
	all, local := s.all, s.State.Snapshot()
	if !all.any.Load() {
		return local
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.merged.fromSnapshot != local {
		all.merged.fromSnapshot, all.merged.snapshot = local, all.merge(local)
	}
	return all.merged.snapshot
}

// ownLists are those lists of a snapshot that are not simply joined.
var ownLists = []string{"Projects", "Hosts", "Attention", "CLIs", "Notices"}

func (all *Hosts) merge(local *api.Snapshot) *api.Snapshot {
	s, shown := *local, all.local.View.State()
	s.Projects, s.Attention = slices.Clone(s.Projects), nil
	shownHost, _ := paths.Host(s.ShownProject)
	for _, h := range all.hosts {
		s.Hosts = append(s.Hosts, h.describe())
		pages := h.pages.List()
		for _, project := range h.projects {
			s.Projects = append(s.Projects, h.describeProject(*project, shown.Panes[project.ID], pages))
		}
		if h.name == shownHost {
			s.CLIs = h.workspace.CLIs
		}
		for field, list := range reflect.ValueOf(&s).Elem().Fields() {
			if list.Kind() == reflect.Slice && !slices.Contains(ownLists, field.Name) {
				list.Set(reflect.AppendSlice(list.Slice3(0, list.Len(), list.Len()), reflect.ValueOf(h.workspace).Elem().Field(field.Index[0])))
			}
		}
	}
	s.Attention = api.InOrderOfAttention(s.AllPanels())
	return &s
}

func (h *host) describeProject(project api.Project, panes view.Panes, pages []*api.Panel) *api.Project {
	theirs := project.Panels
	// One repository is often open on two machines, so the name says which wherever it shows.
	project.Name, project.Panels = paths.On(h.name, path.Base(strings.TrimPrefix(project.ID, paths.On(h.name, "")))), nil
	for _, p := range theirs {
		panel := *p
		if panel.Unread = h.all.local.View.Unread(p.ID); h.conn == nil { // None of this can be answered now.
			panel.Approvals, panel.Queue, panel.NeedsUser = nil, nil, false
		}
		project.Panels = append(project.Panels, &panel)
	}
	project.Panels = append(project.Panels, api.Filter(pages, func(p *api.Panel) bool { return p.Project == project.ID })...)
	// A browser panel enters and leaves the view without this lock.
	project.Layout = panes.Layout.Keep(func(id string) bool {
		return slices.ContainsFunc(project.Panels, func(p *api.Panel) bool { return p.ID == id })
	})
	if project.Focused, project.Zoomed = panes.Focused, panes.Zoomed; !project.Layout.Shows(project.Focused) {
		project.Focused = cmp.Or(project.Layout.Panels()...)
	}
	return &project
}
