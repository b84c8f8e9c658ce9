package shell

import (
	"cmp"

	"quay/panels"
	"quay/panels/browser"
	"quay/panels/settings"
	"quay/term"
	"quay/ui/kit"
)

func (w *Window) HasProject() bool { return w.project.ID != "" }

func (w *Window) Reread() {
	select {
	case <-w.changes:
		w.revision++
	default:
	}
	w.snapshot = w.workspace.Snapshot()
	w.project = cmp.Or(w.snapshot.Active, &noProject)
}

var noProject panels.Project

// ProjectByID is an open project, or an empty one. A dialog uses it for the project that it was opened in,
// since a second `quay` can show another meanwhile.
func (w *Window) ProjectByID(id string) *panels.Project {
	for _, project := range w.snapshot.Projects {
		if project.ID == id {
			return project
		}
	}
	return &noProject
}

// FocusedPanel is the panel in front of the user, or nil if there is none or a view covers it.
func (w *Window) FocusedPanel() *panels.Panel {
	if w.view != nil {
		return nil
	}
	return w.snapshot.Focused()
}

// FocusedBody is the inside of FocusedPanel's pane, or nil.
func (w *Window) FocusedBody() PaneBody {
	if p := w.FocusedPanel(); p != nil {
		return w.panes.of(p).body
	}
	return nil
}

func (w *Window) Look(p *panels.Panel) PanelLook {
	look := statusLook(p, w.kit.UIColors)
	if describe := w.features.kind(p.Kind).Describe; describe != nil {
		describe(p, &look)
	}
	for _, f := range w.features {
		if f.Describe != nil {
			f.Describe(p, &look)
		}
	}
	return look
}

func (w *Window) Terminal(panel string) *term.Terminal {
	if p := w.snapshot.Panel(panel); p != nil {
		return p.Terminal
	}
	return nil
}

func (w *Window) Browser(panel string) *browser.Panel {
	if p := w.snapshot.Panel(panel); p != nil {
		return p.Browser
	}
	return nil
}

// These are described in host.go.

func (w *Window) Workspace() *panels.Workspace { return w.workspace }
func (w *Window) Snapshot() *panels.Snapshot   { return w.snapshot }
func (w *Window) Revision() int                { return w.revision }
func (w *Window) Project() *panels.Project     { return w.project }
func (w *Window) Settings() *settings.Settings { return w.settings }
func (w *Window) Kit() *kit.Kit                { return w.kit }
func (w *Window) InFront() bool                { return w.inFront }
func (w *Window) CacheDir() string             { return w.cacheDir }
func (w *Window) Commands() *CommandTable      { return &w.commands }
func (w *Window) View() *View                  { return w.view }
func (w *Window) Dialog() Dialog               { return w.dialog }
func (w *Window) Invalidate()                  { w.invalidate() }
