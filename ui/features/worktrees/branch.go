package worktrees

import (
	"fmt"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/git"
	"quay/ui/kit"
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
	look.Facts = append(look.Facts, lineFacts(w.Kit(), p.Git)...)
}

func lineFacts(k *kit.Kit, status git.Status) (facts []shell.Fact) {
	if status.Added > 0 {
		facts = append(facts, shell.Fact{Text: "+" + lineCount(status.Added), Color: k.Success})
	}
	if status.Removed > 0 {
		facts = append(facts, shell.Fact{Text: "−" + lineCount(status.Removed), Color: k.Danger, Joined: status.Added > 0})
	}
	return facts
}

func lineCount(lines int) string {
	if lines >= 10_000 {
		return fmt.Sprintf("%dk", lines/1000)
	}
	return fmt.Sprint(lines)
}
