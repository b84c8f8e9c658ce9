// Package checksform edits the checks that a project's work orders must pass.
package checksform

import (
	"fmt"
	"strconv"
	"strings"

	"gioui.org/layout"

	"quay/panels/settings"
	"quay/ui/kit"
	"quay/ui/shell"
)

// Editor is the part of Workspace Settings that work orders must pass.
type Editor struct {
	commands, seconds kit.Field
	saved             []string
}

func (e *Editor) Fill(saved settings.Project) {
	e.commands.Rows, e.commands.Mono, e.saved = 3, true, saved.Checks
	e.commands.SetText(strings.Join(saved.Checks, "\n"))
	e.seconds.SetText(strconv.Itoa(saved.CheckLimit()))
}

func (e *Editor) Widget(k *kit.Kit) layout.Widget {
	return k.Labelled("Checks that a task or a work order must pass, one command a line", kit.Column(8,
		k.Field(&e.commands, "npm test"),
		kit.Row(8, kit.Fit(k.Label("Stop each after").Muted().Layout), kit.Fit(kit.Width(70, k.Field(&e.seconds, ""))), kit.Grow(k.Label("seconds").Muted().Layout))))
}

// Change returns the edit to make to the project's settings, which may be applied off the frame loop.
func (e *Editor) Change() (func(*settings.Project), error) {
	seconds, err := strconv.Atoi(strings.TrimSpace(e.seconds.Text()))
	if err != nil || seconds < 1 || seconds > settings.MaxCheckSeconds {
		return nil, fmt.Errorf("The time limit must be a whole number of seconds from 1 to %d.", settings.MaxCheckSeconds)
	}
	commands := kit.EditedLines(e.saved, e.commands.Text())
	return func(project *settings.Project) {
		if project.Checks = commands; seconds != project.CheckLimit() {
			project.CheckSeconds = seconds
		}
	}, nil
}

// checksDialog edits the checks alone, on the way to admitting an order.
type checksDialog struct {
	w      shell.Host
	modal  kit.Modal
	editor Editor
	// project is the one that it was opened in. A second `quay` can switch to another meanwhile.
	project string
}

func Open(w shell.Host, project string) {
	d := &checksDialog{w: w, project: project}
	d.modal = kit.Modal{Title: "Checks for " + w.ProjectByID(project).Name, Confirm: "Save", Width: 560, Focus: d.editor.commands.Tag()}
	d.editor.Fill(w.Settings().Projects[project])
	w.OpenDialog(d)
}

func (d *checksDialog) Layout(gtx layout.Context) {
	w, dir := d.w, d.project
	if !w.Form(gtx, d, &d.modal, d.editor.Widget(w.Kit())) {
		return
	}
	change, err := d.editor.Change()
	if d.modal.Err = err; err == nil {
		shell.SaveSettings(w, d, &d.modal, func(s *settings.Settings) {
			project := s.Projects[dir]
			change(&project)
			s.Projects[dir] = project
		})
	}
}
