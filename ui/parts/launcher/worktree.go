package launcher

import (
	"fmt"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/git"
	"quay/ui/kit"
	"quay/ui/shell"
)

// worktreeOption is the choice of a new worktree, with what will come of it.
type worktreeOption struct {
	w     shell.Host
	check kit.Checkbox
	// plan is read while the box is ticked. Its key is the spec as text.
	plan shell.Fetched[string, git.Plan]
}

func (o *worktreeOption) control(spec api.Spec) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		k := o.w.Kit()
		o.check.Changed(gtx)
		about := k.Label("Otherwise it shares the files of this checkout").Small().Muted()
		if o.check.Checked {
			o.plan.Fresh(o.w, fmt.Sprint(spec), func(string) (git.Plan, error) { return o.w.User().Worktrees.Plan(spec), nil })
			about = k.Label("Reading the repository…").Small().Muted()
		}
		if o.check.Checked && o.plan.Known {
			plan := o.plan.Value
			about = k.Label(plan.Explanation).Small().Muted()
			if plan.Dir == "" || plan.Reused {
				about = about.In(k.Warning)
			}
		}
		return kit.Row(10, kit.Fit(k.Checkbox(&o.check, "In a new worktree")), kit.Grow(about.Wrap().Layout))(gtx)
	}
}
