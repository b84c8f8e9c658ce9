package launcher

import (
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
	// planner is nil until the repository has been read, which begins when the box is first ticked.
	planner func(api.Spec) git.Plan
	reading bool
}

func (o *worktreeOption) read(dir string) {
	o.reading = true
	go func() {
		planner := o.w.User().Worktrees.Planner(dir)
		o.w.Post(func() { o.planner = planner })
	}()
}

func (o *worktreeOption) control(spec api.Spec) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		k := o.w.Kit()
		o.check.Changed(gtx)
		about := k.Label("Otherwise it shares the files of this checkout").Small().Muted()
		if o.check.Checked && !o.reading {
			o.read(spec.Dir)
		}
		if o.check.Checked {
			about = k.Label("Reading the repository…").Small().Muted()
		}
		if o.check.Checked && o.planner != nil {
			plan := o.planner(spec)
			about = k.Label(plan.Explanation).Small().Muted()
			if plan.Dir == "" || plan.Reused {
				about = about.In(k.Warning)
			}
		}
		return kit.Row(10, kit.Fit(k.Checkbox(&o.check, "In a new worktree")), kit.Grow(about.Wrap().Layout))(gtx)
	}
}
