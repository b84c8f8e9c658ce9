package panels

import (
	"slices"
	"time"

	"quay/panels/layout"
)

// Place says where a new panel shows.
type Place int

const (
	// WhereRoom splits a pane while the window has room. Past that, a panel that
	// takes the focus takes the focused pane, and any other waits in the rail.
	WhereRoom Place = iota
	// ToRight and Below split the focused pane.
	ToRight
	Below
)

// add puts a new panel in the rail and, as place and focus allow, in a pane.
func (w *Workspace) add(p *panel, place Place, focus bool) {
	project := p.project
	project.panels = append(project.panels, p)
	beside, axis, split := project.focused, layout.SideBySide, true
	switch place {
	case WhereRoom:
		beside, axis, split = project.layout.Roomiest()
	case Below:
		axis = layout.Stacked
	case ToRight:
	}
	if split || project.layout == nil {
		project.layout = project.layout.Split(beside, p.id, axis)
	}
	switch {
	case focus:
		project.zoomed = false
		w.focus(p)
	case project.focused == "":
		project.focused = p.id
	}
	if w.active == nil || len(w.active.panels) == 0 {
		w.active = project
	}
	w.changed()
}

// remove lets the pane's neighbours grow. The last pane goes to a hidden panel.
func (project *project) remove(gone *panel) {
	project.panels = slices.DeleteFunc(project.panels, func(p *panel) bool { return p == gone })
	position := slices.Index(project.layout.Panels(), gone.id)
	project.layout = project.layout.Remove(gone.id)
	if project.layout == nil && len(project.panels) > 0 {
		project.layout = &layout.Node{Panel: project.panels[len(project.panels)-1].id}
	}
	if project.focused == gone.id {
		project.focused, project.zoomed = "", false
		if shown := project.layout.Panels(); len(shown) > 0 {
			project.focused = shown[max(0, position-1)]
		}
	}
}

func (w *Workspace) focus(p *panel) {
	project := p.project
	if !project.layout.Shows(p.id) {
		project.layout = project.layout.Replace(project.focused, p.id)
	}
	project.focused, w.active = p.id, project
	w.markSeen()
}

// Focus gives a panel the keyboard, switching project if need be. A panel with
// no pane takes the focused one.
func (w *Workspace) Focus(id string) {
	w.update(func() {
		if p := w.panel(id); p != nil {
			w.focus(p)
		}
	})
}

// KeepFocus leaves the keyboard where the user has it, whatever is starting just now.
func (w *Workspace) KeepFocus() { w.update(func() { w.keptFocusAt = time.Now() }) }

// stillAwaited reports whether what was asked for at that time may take the keyboard.
func (w *Workspace) stillAwaited(asked time.Time) bool { return !asked.Before(w.keptFocusAt) }

// inActiveProject runs change if the shown project has panels.
func (w *Workspace) inActiveProject(change func(*project)) {
	w.update(func() {
		if w.active != nil && len(w.active.panels) > 0 {
			change(w.active)
		}
	})
}

// FocusStep moves along the rail by step, wrapping around.
func (w *Workspace) FocusStep(step int) {
	w.inActiveProject(func(project *project) {
		count := len(project.panels)
		at := slices.IndexFunc(project.panels, func(p *panel) bool { return p.id == project.focused })
		w.focus(project.panels[((at+step)%count+count)%count])
	})
}

// FocusToward moves to the neighbouring pane, if there is one.
func (w *Workspace) FocusToward(direction layout.Direction) {
	w.inActiveProject(func(project *project) {
		if p := w.panel(project.layout.Neighbour(project.focused, direction)); p != nil {
			w.focus(p)
		}
	})
}

// ToggleZoom shows the focused pane alone, or all of them again.
func (w *Workspace) ToggleZoom() {
	w.inActiveProject(func(project *project) { project.zoomed = !project.zoomed && !project.layout.IsPane() })
}

// SetRatio moves a divider of the shown project.
func (w *Workspace) SetRatio(path layout.Path, ratio float64) {
	w.inActiveProject(func(project *project) { project.layout = project.layout.WithRatio(path, ratio) })
}

// Hide takes a panel's pane away and leaves it running in the rail. The last pane stays.
func (w *Workspace) Hide(id string) {
	w.inActiveProject(func(project *project) {
		if project.layout.IsPane() {
			return
		}
		project.layout, project.zoomed = project.layout.Remove(id), false
		if project.focused == id {
			w.focus(w.panel(project.layout.Panels()[0]))
		}
	})
}

// ShowBeside gives a panel a pane beside the focused one, and the keyboard.
func (w *Workspace) ShowBeside(id string, axis layout.Axis) {
	w.update(func() {
		if p := w.panel(id); p != nil && p.project.focused != id {
			p.project.layout = p.project.layout.Remove(id).Split(p.project.focused, id, axis)
			p.project.zoomed = false
			w.focus(p)
		}
	})
}
