// Package finish has the Finish dialog and the commands that lead up to it, and says on a task's row how it stands.
package finish

import (
	"fmt"

	"quay/panels/api"
	"quay/panels/links"
	"quay/ui/shell"
)

// Commands is the feature's state.
type Commands struct {
	w shell.Host
	// dialogs are those that run, or hold a message that the user has edited, by checkout.
	dialogs map[string]*dialog
}

// New has no dialog open.
func New(w shell.Host) *Commands { return &Commands{w: w, dialogs: map[string]*dialog{}} }

// Feature acts on the focused panel's task.
func (c *Commands) Feature() shell.Feature {
	w := c.w
	task := func() *api.Panel { return shell.FocusedTask(w) }
	inCheckout := func() bool {
		p := task()
		return p != nil && p.Checkout != "" && (p.Git.Branch != "" || p.Worktree != "")
	}
	inWorktree := func() bool { return task() != nil && task().Worktree != "" }
	hasPull := func() bool { return inWorktree() && worktreeOf(w, task()).PullRequest.Number != 0 }
	return shell.Feature{Describe: c.describe, Commands: []shell.Command{
		{ID: "finish", Title: "Finish this task…", Key: "Ctrl+Alt+Shift+F", When: inCheckout, OfPanel: true, Foremost: true, Run: shell.Act(func() {
			c.Open(task().Project, task().Checkout)
		})},
		{ID: "update_task", Title: "Bring this task up to date", Key: "Ctrl+Alt+Shift+U", When: inWorktree, OfPanel: true, Run: shell.Act(func() {
			c.Update(task().Project, task().Worktree)
		})},
		{ID: "send_feedback", Title: "Send failed checks and review comments to the agent", Key: "Ctrl+Alt+Shift+G", When: hasPull, OfPanel: true, Run: shell.Act(func() {
			project, dir := task().Project, task().Worktree
			c.tell("Reading the pull request", func() (string, error) { return w.User().Finisher.SendFeedback(project, dir) })
		})},
		{ID: "open_pull_request", Title: "Open this task's pull request", When: hasPull, OfPanel: true, Run: shell.Act(func() {
			c.openAddress(worktreeOf(w, task()).PullRequest.URL)
		})},
		{ID: "refresh_pull_request", Title: "Ask GitHub about this task's pull request", When: inWorktree, Run: shell.Act(func() {
			project, dir := task().Project, task().Worktree
			c.tell("Asking GitHub", func() (string, error) {
				pull, err := w.User().Finisher.RefreshPullRequest(project, dir)
				if pull.Number == 0 {
					return "This branch has no pull request.", err
				}
				return fmt.Sprintf("Pull request %d: %s.", pull.Number, pullSummary(pull)), err
			})
		})},
	}}
}

// worktreeOf is empty for a panel that is in none.
func worktreeOf(w shell.Host, p *api.Panel) *api.Worktree {
	return worktreeAt(w, p.Project, p.Worktree)
}

func worktreeAt(w shell.Host, project, dir string) *api.Worktree {
	if tree := w.ProjectByID(project).Worktree(dir); tree != nil {
		return tree
	}
	return &api.Worktree{}
}

// Update brings a worktree up to date, or hands the conflict to its agent.
func (c *Commands) Update(project, dir string) {
	c.tell("Bringing it up to date", func() (string, error) { return c.w.User().Finisher.Update(project, dir) })
}

// tell does work off the frame loop, and shows the sentence that it ends with.
func (c *Commands) tell(doing string, work func() (string, error)) {
	c.w.Do(doing, func() error {
		news, err := work()
		if err == nil {
			c.w.Post(func() { c.w.Kit().Toast(news) })
		}
		return err
	})
}

func (c *Commands) openAddress(address string) {
	if links.CanOpen(address) {
		c.w.OpenURL(address)
	}
}
