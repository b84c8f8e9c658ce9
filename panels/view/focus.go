package view

import (
	"slices"
	"time"

	"quay/panels/layout"
)

func (v *View) focus(p *project, id string) {
	p.show(id)
	v.shown = p
}

// Focus implements api.View.
func (v *View) Focus(id string) {
	v.update(func() {
		if p := v.projectOf(id); p != nil {
			v.focus(p, id)
		}
	})
}

// Reveal implements api.View.
func (v *View) Reveal(id string) {
	v.update(func() {
		if p := v.projectOf(id); p != nil {
			v.focus(p, id)
			v.reveals++
		}
	})
}

// Reveals implements api.View.
func (v *View) Reveals() int {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.reveals
}

// FocusAfter implements api.View.
func (v *View) FocusAfter(ids []string) bool {
	if len(ids) == 0 {
		return false
	}
	v.Focus(ids[(slices.IndexFunc(ids, v.HasFocus)+1)%len(ids)])
	return true
}

// HasFocus reports whether a panel has the keyboard, or would if the window were in front.
func (v *View) HasFocus(id string) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.shown != nil && v.shown.Focused == id
}

// KeepFocus implements api.View.
func (v *View) KeepFocus() { v.update(func() { v.keptFocusAt = time.Now() }) }

// MayTakeFocus reports whether what was asked for at that time may still take the keyboard.
func (v *View) MayTakeFocus(asked time.Time) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return !asked.Before(v.keptFocusAt)
}

// inShownProject runs change if the shown project has panels.
func (v *View) inShownProject(change func(*project)) {
	v.update(func() {
		if v.shown != nil && len(v.shown.panels) > 0 {
			change(v.shown)
		}
	})
}

// FocusStep implements api.View.
func (v *View) FocusStep(step int) {
	v.inShownProject(func(p *project) {
		count, at := len(p.panels), slices.Index(p.panels, p.Focused)
		v.focus(p, p.panels[((at+step)%count+count)%count])
	})
}

// FocusToward implements api.View.
func (v *View) FocusToward(direction layout.Direction) {
	v.inShownProject(func(p *project) {
		if id := p.Layout.Neighbour(p.Focused, direction); id != "" {
			v.focus(p, id)
		}
	})
}

// ToggleZoom implements api.View.
func (v *View) ToggleZoom() {
	v.inShownProject(func(p *project) { p.Zoomed = !p.Zoomed && !p.Layout.IsPane() })
}

// SetRatio implements api.View.
func (v *View) SetRatio(path layout.Path, ratio float64) {
	v.inShownProject(func(p *project) { p.Layout = p.Layout.WithRatio(path, ratio) })
}

// Hide implements api.View.
func (v *View) Hide(id string) {
	v.inShownProject(func(p *project) {
		if p.Layout.IsPane() {
			return
		}
		if p.Layout, p.Zoomed = p.Layout.Remove(id), false; p.Focused == id {
			p.refocus(0)
		}
	})
}

// ShowBeside implements api.View.
func (v *View) ShowBeside(id string, axis layout.Axis) {
	v.update(func() {
		if p := v.projectOf(id); p != nil && p.Focused != id {
			p.takeFromAside(id)
			delete(p.displaced, id)
			p.Layout, p.Zoomed = p.Layout.Remove(id).Split(p.Focused, id, axis), false
			v.focus(p, id)
		}
	})
}
