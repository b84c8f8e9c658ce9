package finish

import (
	"fmt"
	"strings"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/git"
	"quay/ui/kit"
	"quay/ui/shell"
)

func (c *Commands) describe(p *api.Panel, look *shell.PanelLook) {
	if p.Worktree == "" {
		return
	}
	tree := worktreeOf(c.w, p)
	look.Facts = append(look.Facts, c.Facts(tree)...)
	// A worktree's shells would repeat its agent's link.
	switch pull := tree.PullRequest; {
	case !p.IsLiveAgent() || look.Link.Text != "" || p.Status == status.Working:
	case pull.HasFeedback():
		look.Link = shell.PanelLink{Text: "Send " + feedbackOf(pull), Tip: "Give them to this agent", Command: "send_feedback"}
	case len(tree.Conflicts) > 0:
		look.Link = shell.PanelLink{Text: "Have it resolve the conflict", Tip: git.SomeOf(tree.Conflicts), Command: "update_task"}
	}
}

// Facts say how a worktree stands, most pressing first.
func (c *Commands) Facts(tree *api.Worktree) (facts []shell.Fact) {
	k := c.w.Kit()
	if tree.Finishing != "" {
		facts = append(facts, shell.Fact{Text: tree.Finishing + "…", Color: k.Accent})
	}
	if tree.PullRequest.Number != 0 {
		facts = append(facts, c.pullFact(tree.PullRequest))
	}
	switch {
	case len(tree.Unresolved) > 0:
		facts = append(facts, shell.Fact{Text: kit.Counted(len(tree.Unresolved), "conflict"), Color: k.Danger, Tip: "Not yet resolved: " + git.SomeOf(tree.Unresolved)})
	case len(tree.Conflicts) > 0:
		facts = append(facts, shell.Fact{Text: "conflicts with " + tree.Base, Color: k.Warning, Tip: standing(tree)})
	case tree.Merged:
		facts = append(facts, shell.Fact{Text: "merged", Color: k.Success, Tip: standing(tree)})
	case tree.Behind > 0:
		facts = append(facts, shell.Fact{Text: fmt.Sprintf("%d behind %s", tree.Behind, tree.Base), Tip: standing(tree)})
	}
	if len(tree.Overlaps) > 0 {
		others := tree.Overlaps[0].Branch
		if len(tree.Overlaps) > 1 {
			others = kit.Counted(len(tree.Overlaps), "task")
		}
		facts = append(facts, shell.Fact{Text: "overlaps " + others, Tip: overlaps(tree)})
	}
	return facts
}

// standing is a sentence on a worktree and its base, or "".
func standing(tree *api.Worktree) string {
	behind := kit.Counted(tree.Behind, "commit") + " behind " + tree.Base
	switch {
	case tree.Base == "":
		return ""
	case len(tree.Unresolved) > 0:
		return "A conflict is not yet resolved in " + git.SomeOf(tree.Unresolved) + "."
	case len(tree.Conflicts) > 0:
		return behind + ", and conflicts with it in " + git.SomeOf(tree.Conflicts) + "."
	case tree.Merged:
		return tree.Base + " has the work of its commits."
	case tree.Behind > 0:
		return behind + ", and merges cleanly."
	}
	return "Up to date with " + tree.Base + "."
}

func overlaps(tree *api.Worktree) string {
	var sentences []string
	for _, other := range tree.Overlaps {
		sentences = append(sentences, other.Branch+" also changes "+git.SomeOf(other.Files)+".")
	}
	return strings.Join(sentences, " ")
}

func (c *Commands) pullFact(pull api.PullRequest) shell.Fact {
	k := c.w.Kit()
	fact := shell.Fact{Text: fmt.Sprint("PR ", pull.Number), Tip: pullSummary(pull), Run: shell.Act(func() { c.openAddress(pull.URL) })}
	switch {
	case pull.State != api.PullRequestOpen:
		fact.Text += " " + strings.ToLower(string(pull.State))
	case len(pull.Failed) > 0:
		fact.Text, fact.Color = fact.Text+" ✗", k.Danger
	case pull.ChangesRequested:
		fact.Text, fact.Color = fact.Text+" needs changes", k.Warning
	case pull.Running > 0:
		fact.Text += " …"
	case pull.Passed > 0 || pull.Approved:
		fact.Text, fact.Color = fact.Text+" ✓", k.Success
	}
	return fact
}

func pullSummary(pull api.PullRequest) string {
	parts := []string{strings.ToLower(string(pull.State))}
	add := func(applies bool, text string) {
		if applies && pull.State == api.PullRequestOpen {
			parts = append(parts, text)
		}
	}
	add(pull.Draft, "a draft")
	add(len(pull.Failed) > 0, git.SomeOf(pull.Failed)+" failed")
	add(pull.Running > 0, kit.Counted(pull.Running, "check")+" running")
	add(pull.Passed > 0, kit.Counted(pull.Passed, "check")+" passed")
	add(pull.Approved, "approved")
	add(pull.ChangesRequested, "changes requested")
	add(pull.Comments > 0, kit.Counted(pull.Comments, "comment"))
	return strings.Join(parts, ", ")
}

func feedbackOf(pull api.PullRequest) string {
	switch {
	case pull.Comments == 0:
		return kit.Counted(len(pull.Failed), "failed check")
	case len(pull.Failed) == 0:
		return kit.Counted(pull.Comments, "review comment")
	}
	return "the failures and comments"
}
