package ui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels"
	"quay/ui/kit"
)

func projectFeature(w *Window) feature {
	var section projectSection
	return feature{
		section: func(gtx layout.Context) layout.Dimensions { return section.layout(gtx, w) },
		commands: []command{
			{id: "projects", title: "Switch project…", key: "Ctrl+Shift+O", run: act(w.openProjectMenu)},
			{id: "open_project", title: "Open a project…", key: "Ctrl+Alt+Shift+O", run: act(w.openFolderDialog)},
			{id: "workspace_settings", title: "Workspace Settings…", when: w.hasProject, run: act(w.openWorkspaceSettings)},
			{id: "close_project", title: "Close this project", when: w.hasProject, run: act(w.closeProject)},
		},
	}
}

func (w *Window) hasProject() bool { return w.project.ID != "" }

func (w *Window) otherProjects() []*panels.Project {
	return slices.DeleteFunc(slices.Clone(w.snapshot.Projects), func(p *panels.Project) bool { return p == w.project })
}

// projectState is the most urgent thing in a project, as a mark and a few words.
func (w *Window) projectState(p *panels.Project) (layout.Widget, string) {
	if text, mark, c := attentionSummary(p.Panels, w.kit); text != "" {
		return w.kit.Mark(mark, c), text
	}
	return w.kit.Icon(icons.FileFolderOpen, w.kit.Muted), counted(len(p.Panels), "panel")
}

func (w *Window) projectChoices() []choice {
	var choices []choice
	for _, p := range w.otherProjects() {
		mark, state := w.projectState(p)
		choices = append(choices, choice{
			kit.Entry{Title: p.Name, Detail: shortPath(p.ID), Hint: state, Mark: mark},
			act(func() { w.workspace.SwitchProject(p.ID) }),
		})
	}
	return choices
}

func (w *Window) openProjectMenu() {
	w.openMenu("Switch project", append(w.projectChoices(), w.commandChoices(func(c *command) bool {
		return c.id == "open_project" || c.id == "workspace_settings" || c.id == "settings" || c.id == "close_project"
	})...))
}

func (w *Window) closeProject() {
	project := w.project
	closeIt := func() { w.workspace.CloseProject(project.ID) }
	if len(project.Panels) == 0 {
		closeIt()
		return
	}
	w.confirm("Close "+project.Name+"?", "This ends its "+counted(len(project.Panels), "panel")+". Your files stay as they are.", "Close", closeIt)
}

// projectSection lists the other open projects in the rail, so that one that needs the user is seen.
type projectSection struct {
	add  kit.Button
	rows buttons
}

func (s *projectSection) layout(gtx layout.Context, w *Window) layout.Dimensions {
	defer s.rows.sweep()
	if len(w.snapshot.Projects) < 2 {
		return layout.Dimensions{}
	}
	rows := []layout.Widget{w.railHeading("OTHER PROJECTS", w.commandButton(&s.add, icons.ContentAdd, "open_project"))}
	for _, p := range w.otherProjects() {
		b := s.rows.get(p.ID)
		if b.Clicked(gtx) {
			w.workspace.SwitchProject(p.ID)
		}
		mark, state := w.projectState(p)
		rows = append(rows, w.kit.Tip(b, p.ID, w.shortcut("projects"), w.railItem(b, false, mark, p.Name, state)))
	}
	return kit.Column(2, rows...)(gtx)
}

// shortPath writes the home folder as ~.
func shortPath(path string) string {
	if home, err := os.UserHomeDir(); err == nil {
		if rest, ok := strings.CutPrefix(path+separator, home+separator); ok {
			return filepath.Join("~", rest)
		}
	}
	return path
}
