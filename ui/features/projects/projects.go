// Package projects opens, switches and closes projects, and edits their settings.
package projects

import (
	"path/filepath"
	"slices"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/api"
	"quay/panels/paths"
	"quay/ui/kit"
	"quay/ui/parts/pathdialog"
	"quay/ui/shell"
)

func Feature(w shell.Host) shell.Feature {
	var open kit.Button
	return shell.Feature{
		Choices: func() []shell.Choice { return projectChoices(w) },
		Section: func(gtx layout.Context) layout.Dimensions {
			return kit.Inset(layout.Inset{Top: 6}, shell.RailLink(w, &open, w.Kit().Label("Open a project…").In(w.Kit().Faint), "open_project"))(gtx)
		},
		Commands: []shell.Command{
			{ID: "projects", Title: "Switch project…", Key: "Ctrl+Shift+O", Run: shell.Act(func() { openProjectMenu(w) })},
			{ID: "open_project", Title: "Open a project…", Key: "Ctrl+Alt+Shift+O", Run: shell.Act(func() { openFolderDialog(w) })},
			{ID: "workspace_settings", Title: "Workspace Settings…", When: w.HasProject, Run: shell.Act(func() { openWorkspaceSettings(w) })},
			{ID: "close_project", Title: "Close this project", When: w.HasProject, Run: shell.Act(func() { closeProject(w) })},
		},
	}
}

func otherProjects(w shell.Host) []*api.Project {
	return slices.DeleteFunc(slices.Clone(w.Snapshot().Projects), func(p *api.Project) bool { return p.ID == w.Project().ID })
}

// projectState is the most urgent thing in a project, as a mark and a few words.
func projectState(w shell.Host, p *api.Project) (layout.Widget, string) {
	if text, mark, c := shell.AttentionSummary(p.Panels, w.Kit()); text != "" {
		return w.Kit().Mark(mark, c), text
	}
	return w.Kit().Icon(icons.FileFolderOpen, w.Kit().Muted), kit.Counted(len(p.Panels), "panel")
}

func projectChoices(w shell.Host) []shell.Choice {
	var choices []shell.Choice
	for _, p := range otherProjects(w) {
		mark, state := projectState(w, p)
		choices = append(choices, shell.Choice{
			Entry: kit.Entry{Title: p.Name, Detail: paths.Short(p.ID), Hint: state, Mark: mark},
			Run:   shell.Act(func() { w.User().View.ShowProject(p.ID) }),
		})
	}
	return choices
}

func openProjectMenu(w shell.Host) {
	w.OpenMenu("Switch project", append(projectChoices(w), shell.CommandChoices(w, func(c *shell.Command) bool {
		return c.ID == "open_project" || c.ID == "open_on_host" || c.ID == "workspace_settings" || c.ID == "settings" || c.ID == "close_project"
	})...))
}

func closeProject(w shell.Host) {
	project := w.Project()
	closeIt := func() { w.User().Projects.Close(project.ID) }
	if len(project.Panels) == 0 {
		closeIt()
		return
	}
	shell.Confirm(w, "Close "+project.Name+"?", "This ends its "+kit.Counted(len(project.Panels), "panel")+". Your files stay as they are.", "Close", closeIt)
}

func openFolderDialog(w shell.Host) {
	d := &pathdialog.Dialog{Base: paths.Resolve("~/", ""), Open: func(dir string) error {
		_, err := w.User().Projects.Open(dir)
		return err
	}}
	if w.HasProject() && w.Project().Host == "" {
		d.Base = filepath.Dir(w.Project().ID)
	}
	pathdialog.Open(w, d, "Open a project", "Open", "")
}
