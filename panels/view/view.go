// Package view is what the window shows of the workspace: the project, its
// panes, who has the keyboard and what the user has yet to see. It knows panels
// and projects only by id.
//
// Its lock is a leaf, so every method may be called with any other lock held.
package view

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"quay/panels/api"
	"quay/panels/layout"
	"quay/term"
)

// Panes is how one project is arranged.
type Panes struct {
	Layout *layout.Node `json:"layout,omitempty"`
	// Focused has a pane whenever there are panels. With Zoomed, it alone is shown.
	Focused string `json:"focused,omitempty"`
	Zoomed  bool   `json:"zoomed,omitempty"`
	// Aside has the arrangements that made way for another, latest last. No panel is in two.
	Aside []*layout.Node `json:"aside,omitempty"`
}

type project struct {
	Panes
	id     string
	panels []string // in rail order
	// displaced says whose pane a panel took, and focusedBefore who has had the keyboard, latest last.
	displaced     map[string]string
	focusedBefore []string
}

// Listener is told of changes, with no lock of the view's held.
type Listener struct {
	Changed      func()
	WindowClosed func()
	CameToFront  func()
}

// View implements api.View.
type View struct {
	listener Listener

	mu       sync.Mutex
	projects []*project
	shown    *project
	unread   map[string]bool
	// keptFocusAt is when the user last gave up waiting for something to start.
	keptFocusAt         time.Time
	windowOpen, inFront bool
	cover               api.Cover
	reveals             int
	window              api.Window
	// visited is set while the window is on another machine.
	visited        bool
	visitorPalette term.Palette
}

// New returns a view of no project, with no window.
func New(listener Listener) *View { return &View{listener: listener, unread: map[string]bool{}} }

// update runs change under the lock. Whatever the user then looks at has been seen.
func (v *View) update(change func()) {
	defer v.listener.Changed()
	v.mu.Lock()
	defer v.mu.Unlock()
	change()
	delete(v.unread, v.watched())
}

func (v *View) project(id string) *project {
	if i := slices.IndexFunc(v.projects, func(p *project) bool { return p.id == id }); i >= 0 {
		return v.projects[i]
	}
	return nil
}

func (v *View) projectOf(panel string) *project {
	if i := slices.IndexFunc(v.projects, func(p *project) bool { return slices.Contains(p.panels, panel) }); i >= 0 {
		return v.projects[i]
	}
	return nil
}

// State is the view at one moment.
type State struct {
	// Shown is a project's id, and Panes is by project.
	Shown      string
	Panes      map[string]Panes
	WindowOpen bool
	Cover      api.Cover
}

// State returns a copy.
func (v *View) State() State {
	v.mu.Lock()
	defer v.mu.Unlock()
	state := State{Panes: make(map[string]Panes, len(v.projects)), WindowOpen: v.windowOpen, Cover: v.cover}
	for _, p := range v.projects {
		if state.Panes[p.id] = p.Panes; p == v.shown {
			state.Shown = p.id
		}
	}
	return state
}

// AddProject takes in a project that has just been opened.
func (v *View) AddProject(id string) {
	v.update(func() { v.projects = append(v.projects, &project{id: id}) })
}

// RemoveProject shows the first of the others, if it was the shown one.
func (v *View) RemoveProject(id string) {
	v.update(func() {
		closed := v.project(id)
		if v.projects = slices.DeleteFunc(v.projects, func(p *project) bool { return p == closed }); v.shown == closed {
			v.shown = append(v.projects, nil)[0]
		}
	})
}

// ShowProject implements api.View.
func (v *View) ShowProject(id string) {
	v.update(func() {
		if p := v.project(id); p != nil {
			v.shown = p
		}
	})
}

// MoveProject gives a project another id, and the panels of any project that has that id already.
func (v *View) MoveProject(from, to string) {
	v.update(func() {
		moving, present := v.project(from), v.project(to)
		if moving.id = to; present == nil {
			return
		}
		v.projects = slices.DeleteFunc(v.projects, func(p *project) bool { return p == present })
		for _, id := range present.panels {
			moving.add(id, api.WhereRoom)
		}
		if v.shown == present {
			v.shown = moving
		}
	})
}

// Add puts a new panel of an open project in the rail and, as place and focus allow, in a pane.
func (v *View) Add(projectID, id string, place api.Place, focus bool) {
	v.update(func() {
		p := v.project(projectID)
		if p.add(id, place); focus {
			p.Zoomed = false
			v.focus(p, id)
		}
		if v.shown == nil || len(v.shown.panels) == 0 {
			v.shown = p
		}
	})
}

func (p *project) add(id string, place api.Place) {
	p.panels = append(p.panels, id)
	beside, axis, split := p.Focused, layout.SideBySide, true
	switch place {
	case api.WhereRoom:
		beside, axis, split = p.Layout.Roomiest()
	case api.Below:
		axis = layout.Stacked
	case api.ToRight:
	}
	if split || p.Layout == nil {
		p.Layout = p.Layout.Split(beside, id, axis)
	}
	p.Focused = cmp.Or(p.Focused, id)
}

// Remove takes a panel that has closed out of the rail and the panes.
func (v *View) Remove(id string) {
	v.update(func() {
		delete(v.unread, id)
		if p := v.projectOf(id); p != nil {
			p.remove(id)
		}
	})
}

// Restore gives an open project its panels back, arranged as saved as far as they have come back.
func (v *View) Restore(projectID string, panels []string, saved Panes) {
	v.update(func() {
		p := v.project(projectID)
		p.panels = panels
		p.arrange(saved)
	})
}

func (p *project) arrange(saved Panes) {
	panels := p.panels
	p.Panes = saved
	p.Layout = saved.Layout.Keep(func(id string) bool { return slices.Contains(panels, id) })
	if p.Layout == nil && len(panels) > 0 {
		p.Layout = &layout.Node{Panel: panels[0]}
	}
	p.Aside = nil
	for _, n := range saved.Aside {
		if n = n.Keep(func(id string) bool { return slices.Contains(panels, id) && !p.hasPlace(id) }); n != nil {
			p.Aside = append(p.Aside, n)
		}
	}
	if !p.Layout.Shows(p.Focused) {
		p.Focused, p.Zoomed = append(p.Layout.Panels(), "")[0], false
	}
}
