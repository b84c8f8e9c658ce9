package panels

import (
	"path/filepath"

	"quay/panels/api"
)

// Snapshot implements api.State.
func (w *Workspace) Snapshot() *api.Snapshot {
	w.describing.Lock()
	defer w.describing.Unlock()
	if revision := w.shared.Feed.Revision(); w.snapshot == nil || revision != w.revision {
		w.snapshot, w.revision = w.takeSnapshot(), revision
	}
	return w.snapshot
}

func (w *Workspace) takeSnapshot() *api.Snapshot {
	s := &api.Snapshot{CLIs: w.features.launcher.Found()}
	s.Notices, s.Clipboard = w.shared.Feed.Latest()
	var err error
	if s.BridgePort, err = w.config.Bridge.Port(); err != nil {
		s.BridgeError = err.Error()
	}
	// The lists and the view are read together, so that every pane has its panel.
	w.mu.Lock()
	entries, view := w.entries(), w.shared.View.State()
	s.ShownProject, s.WindowOpen = view.Shown, view.WindowOpen
	for _, p := range w.projects {
		panes := view.Panes[p.id]
		project := &api.Project{ID: p.id, Name: filepath.Base(p.id), Layout: panes.Layout, Focused: panes.Focused, Zoomed: panes.Zoomed}
		for _, e := range p.entries {
			project.Panels = append(project.Panels, &api.Panel{ID: e.id, Name: e.name, Label: e.name, Project: p.id, Kind: e.spec.Kind, Dir: e.spec.Dir})
		}
		s.Projects = append(s.Projects, project)
	}
	w.mu.Unlock()

	for _, project := range s.Projects {
		w.features.describe(project)
	}
	panels := s.AllPanels()
	for i, p := range panels {
		entries[i].panel.Describe(p)
		p.Unread = w.shared.View.Unread(p.ID) // A panel is marked before it shows why.
	}
	s.Attention = api.InOrderOfAttention(panels)
	return s
}
