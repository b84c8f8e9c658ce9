package changes

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/ui/diffview"
	"quay/ui/kit"
	"quay/ui/shell"
)

func (c *View) scopeName() string {
	switch {
	case c.scope.Turn > 0 && c.turn.Undone:
		return fmt.Sprintf("in turn %d, undone", c.scope.Turn)
	case c.scope.Turn > 0:
		return fmt.Sprint("in turn ", c.scope.Turn)
	case c.scope.Since > 0:
		return "since you last looked"
	case c.review.Base == "":
		return "in all"
	}
	return "against " + baseName(c.review.Base)
}

func baseName(base string) string {
	if base == git.LastCommit {
		return "the last commit"
	}
	return base
}

// whole is the scope of all the checkout's changes.
func (c *View) whole() api.Scope {
	return api.Scope{Project: c.scope.Project, Dir: c.scope.Dir, Base: c.scope.Base}
}

func (c *View) openScopeMenu() {
	w, agent := c.w, c.agent
	shell.FetchThen(w, "Listing the turns", func() ([]api.Turn, error) {
		if agent == "" {
			return nil, nil
		}
		return w.User().Turns.List(context.Background(), agent)
	}, func(turns []api.Turn) {
		choices := []shell.Choice{{Entry: kit.Entry{Title: "All changes"}, Run: shell.Act(func() { c.show(c.whole()) })}}
		if since := c.whole(); c.review.Seen > 0 {
			since.Since = c.review.Seen
			choices = append(choices, shell.Choice{Entry: kit.Entry{Title: "Since you last looked"}, Run: shell.Act(func() { c.show(since) })})
		}
		for _, turn := range slices.Backward(turns) {
			scope, entry := c.whole(), kit.Entry{Title: fmt.Sprint("Turn ", turn.Number), Detail: shell.OwnWords(turn.Task), Hint: kit.Counted(len(turn.Files), "file")}
			if scope.Panel, scope.Turn = agent, turn.Number; turn.Undone {
				entry.Hint = "undone"
			} else if turn.Ended.IsZero() {
				entry.Hint = "running"
			}
			if len(turn.Files)+len(turn.LeftOut) > 0 || turn.Ended.IsZero() || turn.Problem != "" {
				choices = append(choices, shell.Choice{Entry: entry, Run: shell.Act(func() { c.turn = turn; c.show(scope) })})
			}
		}
		w.OpenMenu("Show…", append(choices, shell.Choice{Entry: kit.Entry{Title: "Against a branch…", Hint: c.chooseBase.KeyName}, Run: c.chooseBase.Run}))
	})
}

func (c *View) openBaseMenu() {
	w, scope, branches := c.w, c.whole(), c.review.Branches
	shell.FetchThen(w, "Listing the branches", func() ([]string, error) {
		if branches != nil {
			return branches, nil
		}
		review, err := w.User().Changes.Review(context.Background(), scope.Project, scope.Dir, git.LastCommit)
		return review.Branches, err
	}, func(branches []string) {
		var choices []shell.Choice
		for _, base := range slices.Insert(slices.Clone(branches), 0, git.LastCommit) {
			choices = append(choices, shell.Choice{Entry: kit.Entry{Title: baseName(base)}, Run: shell.Act(func() { scope.Base = base; c.show(scope) })})
		}
		w.OpenMenu("Compare with…", choices)
	})
}

func (c *View) openSubjectMenu() {
	w, project := c.w, c.scope.Project
	shell.FetchThen(w, "Listing the worktrees", func() ([]git.Worktree, error) { return w.User().Worktrees.List(project) }, func(trees []git.Worktree) {
		var choices []shell.Choice
		for _, tree := range slices.Insert(trees, 0, git.Worktree{Dir: project, Branch: "the project's checkout"}) {
			choices = append(choices, shell.Choice{Entry: kit.Entry{Title: subjectName(w, project, tree.Dir, ""), Detail: tree.Branch}, Run: shell.Act(func() {
				c.close()
				w.User().View.ShowProject(project)
				w.Reread()
				c.feature.Open(tree.Dir)
			})})
		}
		w.OpenMenu("Show the changes of…", choices)
	})
}

func (c *View) openFileMenu() {
	var choices []shell.Choice
	for _, file := range c.review.Files {
		folder, name := path.Split(file.Path)
		entry := kit.Entry{Title: diff.Visible(name), Detail: diff.Visible(strings.TrimSuffix(folder, "/")), Mark: diffview.Letter(c.w.Kit(), file)}
		if c.isViewed(file) {
			entry.Hint = "viewed"
		}
		choices = append(choices, shell.Choice{Entry: entry, Run: shell.Act(func() {
			// The list may have been read again meanwhile.
			if at := slices.IndexFunc(c.review.Files, func(f diff.File) bool { return f.Path == file.Path }); at >= 0 {
				c.diff.GoToFile(at)
			}
		})})
	}
	shell.OpenPicker(c.w, "Go to a file", choices)
}
