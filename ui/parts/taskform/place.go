package taskform

import (
	"gioui.org/layout"

	"quay/ui/shell"
)

func (f *Form) placeTitle() string {
	switch {
	case f.known.Branch == "":
		return "In the project's folder"
	case !f.task.Spec.Worktree:
		return "In this checkout"
	}
	return "New worktree from " + f.known.Branch
}

func (f *Form) choosePlace(gtx layout.Context) {
	var choices []shell.Choice
	if f.known.Branch != "" {
		choices = append(choices,
			choice("New worktree from "+f.known.Branch, "", func() { f.task.Spec.Worktree = true }),
			choice("In this checkout", "shares its files", func() { f.task.Spec.Worktree, f.task.Rivals = false, nil }))
	}
	f.openMenu(gtx, "Where the agent works", "A worktree needs a git repository with a commit.", choices)
}
