package view

import (
	"slices"

	"quay/panels/api"
)

// Window implements api.View.
func (v *View) Window() api.Window {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.window
}

// SetWindowSize implements api.View.
func (v *View) SetWindowSize(size api.WindowSize) { v.update(func() { v.window.Size = size }) }

// SetRail implements api.View.
func (v *View) SetRail(rail api.Rail) { v.update(func() { v.window.Rail = rail }) }

// Reorder gives a panel another position among its project's.
func (v *View) Reorder(id string, position int) {
	v.update(func() {
		if p := v.projectOf(id); p != nil {
			p.panels = slices.DeleteFunc(p.panels, func(other string) bool { return other == id })
			p.panels = slices.Insert(p.panels, min(max(position, 0), len(p.panels)), id)
		}
	})
}
