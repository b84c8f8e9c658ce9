package view

import (
	"cmp"
	"slices"

	"quay/panels/api"
	"quay/term"
)

// Attach gives the view a host's project, if it lacks it, and those of these panels that it lacks.
// Unlike Add it never takes the window from another project.
func (v *View) Attach(projectID string, panels []string, place api.Place) {
	v.update(func() {
		p := v.project(projectID)
		if p == nil {
			p = &project{id: projectID}
			v.projects = append(v.projects, p)
		}
		for _, id := range panels {
			if !slices.Contains(p.panels, id) {
				p.add(id, place)
			}
		}
		v.shown = cmp.Or(v.shown, p)
	})
}

// Arrange lays out an open project's panels as another view has them.
func (v *View) Arrange(projectID string, panes Panes) {
	v.update(func() {
		if p := v.project(projectID); p != nil {
			p.arrange(panes)
		}
	})
}

// Visit makes a host's view a copy of that of the window in use, so that features on the host know what the user
// sees, and returns the outcome. A state with no WindowOpen ends the visit. The machine's own window is left as it is.
func (v *View) Visit(state State, inFront bool, palette term.Palette) State {
	var cameToFront bool
	v.update(func() {
		if v.windowOpen {
			return
		}
		cameToFront, v.visited, v.inFront, v.cover = inFront && !v.inFront, state.WindowOpen, inFront, state.Cover
		if v.cover = state.Cover; v.visited {
			v.shown, v.visitorPalette = v.project(state.Shown), palette
		}
		for _, p := range v.projects {
			panes, listed := state.Panes[p.id]
			if !listed {
				p.arrange(p.Panes)
				continue
			}
			// A browser panel is only in the window. While it has the keyboard, none of these has.
			if p.arrange(panes); panes.Focused != "" && p.Layout != nil {
				p.Focused = panes.Focused
			}
		}
		if !v.visited && v.shown == nil && len(v.projects) > 0 {
			v.shown = v.projects[0]
		}
	})
	now := v.State()
	if cameToFront {
		v.listener.CameToFront()
	}
	return now
}

// VisitorPalette is the colours of the window that visited last. It is zero if none has, or if the machine's own is open.
func (v *View) VisitorPalette() term.Palette {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.windowOpen {
		return term.Palette{}
	}
	return v.visitorPalette
}
