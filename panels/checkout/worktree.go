package checkout

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/folder"
	"quay/panels/git"
)

func (c *Checkouts) planner(dir string) *git.Planner {
	return git.NewPlanner(context.Background(), dir, filepath.Join(c.workspace.Folders.Data, "worktrees"))
}

// Plan implements api.WorktreePlanner.
func (c *Checkouts) Plan(spec api.Spec) git.Plan { return c.Planner(spec.Dir)(spec) }

// Planner reads the repository around dir once, for any number of plans.
func (c *Checkouts) Planner(dir string) func(api.Spec) git.Plan {
	planner := c.planner(dir)
	return func(spec api.Spec) git.Plan { return c.plan(planner, feature.Request{Spec: spec}) }
}

// plan carries on an existing branch only under a name that the user gave.
func (c *Checkouts) plan(planner *git.Planner, request feature.Request) git.Plan {
	if strings.TrimSpace(request.Name) == "" {
		planner = planner.Fresh()
	}
	return planner.From(request.Base).Plan(request.WorktreeTask(c.workspace.Mask))
}

// Branches implements api.WorktreePlanner.
func (c *Checkouts) Branches(dir string) ([]git.Branch, error) {
	return git.Branches(context.Background(), dir)
}

// create gives no worktree and no error where there can be none. Once there is one, what
// else went wrong is only a notice.
func (c *Checkouts) create(decide func() (git.Plan, error)) (tree git.Place, branch string, err error) {
	environment := c.launcher.Environment()
	// One at a time, so that two tasks of one name get two names.
	c.making.Lock()
	defer c.making.Unlock()
	plan, err := decide()
	if err != nil {
		return tree, "", err
	} else if plan.Dir == "" {
		c.workspace.Feed.Notice(plan.Explanation)
		return tree, "", nil
	}
	filters := git.OwnFilters(context.Background(), plan.Source())
	if tree, err = git.Create(context.Background(), plan, environment); !tree.IsWorktree() {
		return tree, plan.Branch, err
	}
	c.expectSetup(tree)
	// Making the worktree has run the filters, at the user's word.
	if err = errors.Join(err, c.TrustFilters(tree.Root, filters)); err != nil {
		c.workspace.Feed.Notice(fmt.Sprintf("The worktree %s was made, but %s", tree.Name(), err))
	}
	return tree, plan.Branch, nil
}

// MakeOnNewBranch makes a worktree of dir's repository, and never carries on an old branch that happens to have the task's name.
func (c *Checkouts) MakeOnNewBranch(dir, task string) (git.Place, error) {
	tree, _, err := c.create(func() (git.Plan, error) { return c.planner(dir).Fresh().Plan(c.workspace.Headline(task)), nil })
	return tree, err
}

// MakeFrom makes a worktree on a new branch from base.
func (c *Checkouts) MakeFrom(project, base, task string) (tree git.Place, branch string, err error) {
	return c.create(func() (git.Plan, error) {
		return c.planner(project).PlanFrom(context.Background(), base, c.workspace.Mask(task))
	})
}

// StartInWorktree starts a panel in a new worktree of the request's checkout, or in that
// checkout if there can be none.
func (c *Checkouts) StartInWorktree(request feature.Request) (string, error) {
	tree, _, err := c.create(func() (git.Plan, error) {
		plan := c.plan(c.planner(request.Dir), request)
		if plan.Dir == "" && request.Base != "" {
			return plan, fmt.Errorf("No worktree can start from %.80s: %s is not a git repository with a commit.", request.Base, request.Dir)
		}
		return plan, nil
	})
	request.Worktree, request.Base = false, ""
	if err != nil {
		return "", err
	} else if !tree.IsWorktree() {
		return c.workspace.Start(request)
	}
	// From a folder of the checkout, start in the same folder of the worktree.
	within, _ := filepath.Rel(request.Checkout.Checkout, request.Dir)
	if request.Dir, err = folder.Existing(filepath.Join(tree.Checkout, within)); err != nil || request.Checkout.Bare {
		request.Dir = tree.Checkout
	}
	request.Task = filepath.Base(tree.Checkout)
	id, err := c.workspace.Start(request)
	if err != nil {
		// Nothing has run in it, so it holds only what was just put there.
		made, _ := git.Inspect(context.Background(), tree.Checkout)
		return "", errors.Join(err, git.Remove(context.Background(), tree.Checkout, made))
	}
	c.RunSetup(request, tree)
	return id, nil
}

// OfferRemoval says so if a worktree has outlived its last panel.
func (c *Checkouts) OfferRemoval(worktree string) {
	if worktree != "" && !c.isUsed(worktree) {
		c.workspace.Feed.Notice(fmt.Sprintf("The worktree %s is kept. The palette has “Reopen the last closed panel” and “Remove a worktree”.", filepath.Base(worktree)))
	}
}

// PlanRemoval implements api.Worktrees.
func (c *Checkouts) PlanRemoval(dir string) (api.Removal, error) {
	contents, err := git.Inspect(context.Background(), dir)
	inside := api.Filter(c.workspace.Snapshot().AllPanels(), func(p *api.Panel) bool { return p.Worktree != "" && p.Worktree == contents.Dir })
	teardown := c.workspace.Settings.Current().Projects[git.Identify(context.Background(), dir).Root].WorktreeTeardown
	return api.Removal{Contents: contents, Panels: inside, Teardown: strings.TrimSpace(teardown)}, err
}

// Remove implements api.Worktrees.
func (c *Checkouts) Remove(seen api.Removal) error {
	now, err := c.PlanRemoval(seen.Dir)
	if err != nil {
		return err
	}
	if !now.Within(seen.Contents) {
		return fmt.Errorf("The worktree was not removed: %w, and some of it is new. Look again.", git.ErrHoldsWork)
	}
	var ids []string
	for _, p := range now.Panels {
		if !slices.ContainsFunc(seen.Panels, func(listed *api.Panel) bool { return listed.ID == p.ID }) {
			return fmt.Errorf("The worktree was not removed: %s has opened in it since. Look again.", p.Name)
		}
		ids = append(ids, p.ID)
	}
	// Before the panels close, so that a failure costs no conversation.
	if seen.Teardown != "" && now.Teardown != "" {
		if err := c.tearDown(now); err != nil {
			return err
		}
	}
	defer c.RefreshAll()
	c.ClosePanels(ids)
	return git.Remove(context.Background(), seen.Dir, seen.Contents)
}

// ClosePanels is called before their worktrees are removed. It waits for their programs,
// so that what one writes as it ends is checked like the rest.
func (c *Checkouts) ClosePanels(ids []string) {
	var ending []<-chan struct{}
	for _, id := range ids {
		ending = append(ending, c.workspace.Remove(id))
	}
	for _, ended := range ending {
		if ended != nil {
			<-ended
		}
	}
}
