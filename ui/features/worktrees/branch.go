package worktrees

import (
	"fmt"

	"quay/agents"
	"quay/panels/api"
	"quay/ui/shell"
)

// describeBranch shows a panel's branch, unless the panel is named after it, and how much has changed there.
func describeBranch(w shell.Host, p *api.Panel, look *shell.PanelLook) {
	if p.Git.Branch != "" && p.Git.Branch != p.Name {
		look.Facts = append(look.Facts, shell.Fact{Text: p.Git.Branch})
	}
	// Every shell in the project's checkout would repeat the same numbers, so only the one in use does.
	if p.Level == agents.OffBus && p.Worktree == "" && p.ID != w.Project().Focused {
		return
	}
	if p.Git.Added > 0 {
		look.Facts = append(look.Facts, shell.Fact{Text: "+" + lineCount(p.Git.Added), Color: w.Kit().Success})
	}
	if p.Git.Removed > 0 {
		look.Facts = append(look.Facts, shell.Fact{Text: "−" + lineCount(p.Git.Removed), Color: w.Kit().Danger, Joined: p.Git.Added > 0})
	}
}

func lineCount(lines int) string {
	if lines >= 10_000 {
		return fmt.Sprintf("%dk", lines/1000)
	}
	return fmt.Sprint(lines)
}
