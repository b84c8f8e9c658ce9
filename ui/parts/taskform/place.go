package taskform

import (
	"cmp"
	"fmt"

	"quay/panels/api"
	"quay/panels/git"
	"quay/ui/shell"
)

func (f *Form) placeTitle() string {
	switch task := f.task; {
	case f.known.Branch == "":
		return "In the project's folder"
	case !task.Spec.Worktree:
		return "In this checkout"
	case task.PullRequest != 0:
		return fmt.Sprintf("New worktree from pull request %d", task.PullRequest)
	}
	return "New worktree from " + cmp.Or(f.task.Spec.Base, f.known.Branch)
}

func (f *Form) place(worktree bool, base string, pullRequest int) {
	if f.task.Spec.Worktree, f.task.Spec.Base, f.task.PullRequest = worktree, base, pullRequest; !worktree {
		f.task.Rivals = nil
	}
}

func (f *Form) choosePlace() {
	const hint, none = "Where the agent works, or the branch that it starts from", "A worktree needs a git repository with a commit."
	if f.known.Branch == "" {
		f.openMenu(hint, none, nil)
		return
	}
	project := f.project
	shell.FetchThen(f.w, "Listing the branches", func() ([]git.Branch, error) { return f.w.User().Worktrees.Branches(project) }, func(branches []git.Branch) {
		choices := []shell.Choice{
			choice("New worktree from "+f.known.Branch, "", func() { f.place(true, "", 0) }),
			choice("In this checkout", "shares its files", func() { f.place(false, "", 0) }),
			choice("Pull request…", "a new worktree from its last commit", func() { f.choosePullRequest(0) }),
			choice("Issue…", "its text fills the box", func() { f.chooseIssue(0) }),
		}
		for _, branch := range branches {
			if !branch.Current {
				choices = append(choices, choice(branch.Name, branch.Subject, func() { f.place(true, branch.Name, 0) }))
			}
		}
		f.openMenu(hint, noMatch, choices)
	})
}

// fromGitHub offers what read finds. For a number other than 0 it takes that one at once.
func fromGitHub[T any](f *Form, noun string, number int, read func(string, int) ([]T, error), offer func(T) shell.Choice, again func(int)) {
	project := f.project
	shell.FetchThen(f.w, "Asking GitHub", func() ([]T, error) { return read(project, number) }, func(found []T) {
		var choices []shell.Choice
		for _, one := range found {
			choices = append(choices, offer(one))
		}
		if number != 0 {
			f.chosen = choices[0].Run
			return
		}
		f.openMenu("A title, or the number of any "+noun, "No open "+noun+" matches. Type its number.", choices)
		f.menu.byNumber = again
	})
}

func (f *Form) choosePullRequest(number int) {
	fromGitHub(f, "pull request", number, f.w.User().Tasks.PullRequests, func(pr api.TaskPullRequest) shell.Choice {
		if pr.FromFork {
			pr.Branch += ", from a fork"
		}
		return choice(fmt.Sprintf("#%d %s", pr.Number, pr.Title), pr.Branch, func() { f.place(true, "", pr.Number) })
	}, f.choosePullRequest)
}

func (f *Form) chooseIssue(number int) {
	fromGitHub(f, "issue", number, f.w.User().Tasks.Issues, func(issue api.TaskIssue) shell.Choice {
		return choice(fmt.Sprintf("#%d %s", issue.Number, issue.Title), "", func() { f.box.add(issue.Text) })
	}, f.chooseIssue)
}
