package worktrees

import (
	"fmt"

	"quay/agents"
	"quay/panels/api"
	"quay/ui/shell"
)

// describeBranch shows a panel's branch, and how much has changed there.
func describeBranch(w shell.Host, p *api.Panel, look *shell.PanelLook) {
	switch {
	case p.Git.Branch == "":
	case hasBranchLine(p):
		look.Branch = p.Git.Branch
	case p.Worktree == "":
		look.Facts = append(look.Facts, p.Git.Branch)
	default:
		look.Facts = append(look.Facts, "worktree")
	}
	// Every shell in the project's checkout would repeat the same numbers, so only the one in use does.
	if p.Level == agents.OffBus && p.Worktree == "" && p.ID != w.Project().Focused {
		return
	}
	if p.Git.Added > 0 {
		look.Counts = append(look.Counts, shell.ColoredText{Text: "+" + lineCount(p.Git.Added), Color: w.Kit().Success})
	}
	if p.Git.Removed > 0 {
		look.Counts = append(look.Counts, shell.ColoredText{Text: "−" + lineCount(p.Git.Removed), Color: w.Kit().Danger})
	}
}

// hasBranchLine gives a worktree's branch, which is long, a line of its own in the rail, unless the panel is
// named after it.
func hasBranchLine(p *api.Panel) bool {
	return p.Worktree != "" && p.Git.Branch != "" && p.Git.Branch != p.Name
}

func lineCount(lines int) string {
	if lines >= 10_000 {
		return fmt.Sprintf("%dk", lines/1000)
	}
	return fmt.Sprint(lines)
}
