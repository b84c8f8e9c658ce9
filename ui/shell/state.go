package shell

import (
	"cmp"

	"quay/panels/api"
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
	for snapshot := w.user.Snapshot(); snapshot != w.read; snapshot = w.user.Snapshot() {
		if w.readSurfaces(snapshot) {
			w.followUser(w.read, snapshot)
			w.read = snapshot
			break
		}
	}
	w.snapshot = w.chosen.apply(w.read, w.coverNow().Showing)
	w.project = cmp.Or(w.snapshot.Shown(), &noProject)
}

// readSurfaces reports whether every panel of a snapshot still has its surface. One that has
// closed since is not in the next snapshot, so no pane is ever drawn without a surface.
func (w *Window) readSurfaces(snapshot *api.Snapshot) bool {
	surfaces := map[string]api.Surface{}
	for _, p := range snapshot.AllPanels() {
		if surfaces[p.ID] = w.user.Panels.Surface(p.ID); surfaces[p.ID] == nil {
			return false
		}
	}
	w.surfaces = surfaces
	return true
}

var noProject api.Project

// ProjectByID is an open project, or an empty one. A dialog uses it for the project that it was opened in,
// since a second `quay` can show another meanwhile.
func (w *Window) ProjectByID(id string) *api.Project {
	return cmp.Or(w.snapshot.Project(id), &noProject)
}

// FocusedPanel is the panel in front of the user, or nil if there is none or a view covers it.
func (w *Window) FocusedPanel() *api.Panel {
	if w.view != nil && w.chosen.panel == "" {
		return nil
	}
	return w.snapshot.Focused()
}

// FocusedTask is the panel that a task's commands act on: the focused one, or the agent that it was opened
// beside. Changes that has no agent stands for its worktree. It may be nil.
func FocusedTask(w Host) *api.Panel {
	p := w.FocusedPanel()
	if p == nil || p.Kind != api.ChangesKind && p.Kind != api.ReaderKind {
		return p
	}
	if agent := w.Snapshot().Panel(p.Opener); agent != nil {
		return agent
	}
	if tree := w.ProjectByID(p.Project).Worktree(p.Checkout); tree != nil {
		alone := *p
		alone.Worktree, alone.Git = tree.Dir, tree.Git
		return &alone
	}
	return p
}

// FocusedBody is the inside of FocusedPanel's pane, or nil.
func (w *Window) FocusedBody() PaneBody {
	if p := w.FocusedPanel(); p != nil {
		return w.panes.of(p).body
	}
	return nil
}

func (w *Window) Look(p *api.Panel) PanelLook {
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

func (w *Window) Surface(panel string) api.Surface { return w.surfaces[panel] }

func (w *Window) Terminal(panel string) *term.Terminal {
	terminal, _ := w.surfaces[panel].(*term.Terminal)
	return terminal
}

func (w *Window) Browser(panel string) *browser.Panel {
	page, _ := w.surfaces[panel].(*browser.Panel)
	return page
}

// These are described in host.go.

func (w *Window) User() *api.User              { return w.user }
func (w *Window) Snapshot() *api.Snapshot      { return w.snapshot }
func (w *Window) Revision() int                { return w.revision }
func (w *Window) Project() *api.Project        { return w.project }
func (w *Window) Settings() *settings.Settings { return w.settings }
func (w *Window) Kit() *kit.Kit                { return w.kit }
func (w *Window) InFront() bool                { return w.inFront }
func (w *Window) CacheDir() string             { return w.cacheDir }
func (w *Window) Commands() *CommandTable      { return &w.commands }
func (w *Window) View() *View                  { return w.view }
func (w *Window) Dialog() Dialog               { return w.dialog }
func (w *Window) Invalidate()                  { w.invalidate() }
