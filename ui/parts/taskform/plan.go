package taskform

import (
	"strings"

	"quay/panels/api"
	"quay/ui/kit"
)

// planKey is all that a plan depends on.
type planKey struct {
	opened            int
	start, name, clis string
	worktree          bool
}

func (f *Form) followPlan() {
	project, task := f.project, f.Task()
	task.Spec.Prompt = kit.Excerpt(strings.TrimSpace(task.Spec.Prompt))
	wanted := planKey{f.opened, task.Spec.Prompt, task.Spec.Name, f.agentsTitle(), task.Spec.Worktree}
	f.planIsFresh = f.plan.Fresh(f.w, wanted, func(planKey) (api.TaskPlan, error) { return f.w.User().Tasks.Plan(project, task), nil })
}

// planned names the agents as last planned, or is otherwise. Names that are behind the typing end in an ellipsis.
func (f *Form) planned(otherwise string) string {
	if !f.plan.Known || f.plan.Key.start == "" && f.task.ForkID == "" {
		return otherwise
	}
	names := strings.Join(f.plan.Value.Names, ", ")
	if !f.planIsFresh {
		names += "…"
	}
	return names
}

// outcome says in a few words what Start will make.
func (f *Form) outcome() string {
	switch names := f.planned(""); {
	case names == "":
		return "@ names a file. Paste images or drop files."
	case !f.plan.Value.Worktree:
		return "Panel " + names
	case len(f.plan.Value.Names) > 1:
		return "Branches " + names
	default:
		return "Branch " + names
	}
}
