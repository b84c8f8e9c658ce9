package ui

import (
	"fmt"

	"gioui.org/layout"

	"quay/agents"
	"quay/panels"
	"quay/panels/git"
	"quay/ui/kit"
)

// branchFeature shows each panel's branch, and offers a worktree in the New Terminal dialog.
func branchFeature(w *Window) feature {
	return feature{
		describe: func(p *panels.Panel, look *panelLook) {
			switch {
			case p.Git.Branch == "" || hasBranchLine(p):
			case p.Worktree == "":
				look.facts = append(look.facts, p.Git.Branch)
			default:
				look.facts = append(look.facts, "worktree")
			}
			// Every shell in the project's checkout would repeat the same numbers, so only the one in use does.
			if p.Level == agents.OffBus && p.Worktree == "" && p.ID != w.project.Focused {
				return
			}
			if p.Git.Added > 0 {
				look.counts = append(look.counts, coloredText{"+" + lineCount(p.Git.Added), w.kit.Success})
			}
			if p.Git.Removed > 0 {
				look.counts = append(look.counts, coloredText{"−" + lineCount(p.Git.Removed), w.kit.Danger})
			}
		},
		terminalOption: func() terminalOption { return &worktreeOption{w: w} },
	}
}

// hasBranchLine gives a worktree's branch, which is long, a line of its own in the rail, unless the panel is
// named after it.
func hasBranchLine(p *panels.Panel) bool {
	return p.Worktree != "" && p.Git.Branch != "" && p.Git.Branch != p.Name
}

// factLines are what the rail shows under a panel's name, with counts at their end.
func (w *Window) factLines(p *panels.Panel, facts, counts layout.Widget) layout.Widget {
	if !hasBranchLine(p) {
		return withTail(4, facts, counts)
	}
	return kit.Column(1, facts, withTail(4, w.kit.Label(p.Git.Branch).Small().Muted().Layout, counts))
}

func lineCount(lines int) string {
	if lines >= 10_000 {
		return fmt.Sprintf("%dk", lines/1000)
	}
	return fmt.Sprint(lines)
}

// worktreeOption is the choice of a new worktree, with what will come of it.
type worktreeOption struct {
	w     *Window
	check kit.Checkbox
	// planner is nil until the repository has been read, which begins when the box is first ticked.
	planner *git.Planner
	reading bool
}

func (o *worktreeOption) read(dir string) {
	o.reading = true
	go func() {
		planner := o.w.workspace.WorktreePlanner(dir)
		o.w.post(func() { o.planner = planner })
	}()
}

func (o *worktreeOption) apply(spec *panels.Spec) { spec.Worktree = o.check.Checked }

func (o *worktreeOption) control(spec panels.Spec) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		k := o.w.kit
		o.check.Changed(gtx)
		about := k.Label("Otherwise it shares the files of this checkout").Small().Muted()
		if o.check.Checked && !o.reading {
			o.read(spec.Dir)
		}
		if o.check.Checked {
			about = k.Label("Reading the repository…").Small().Muted()
		}
		if o.check.Checked && o.planner != nil {
			plan := o.planner.Plan(o.w.workspace.Task(spec))
			about = k.Label(plan.Explanation).Small().Muted()
			if plan.Dir == "" || plan.Reused {
				about = about.In(k.Warning)
			}
		}
		return kit.Row(10, kit.Fit(k.Checkbox(&o.check, "In a new worktree")), kit.Grow(about.Wrap().Layout))(gtx)
	}
}
