// Package changes shows the user what has changed in a checkout, keeps their
// comments on it, and commits, pushes or merges what they have seen.
package changes

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/git"
	"quay/panels/github"
	"quay/panels/launch"
)

// remoteLimit ends a push that waits for a network or a password that will not come.
const remoteLimit = 5 * time.Minute

// Changes implements api.Changes.
type Changes struct {
	workspace feature.Workspace
	launcher  *launch.Launcher
	merged    func(api.Review) error
	// storing is held while a file of comments and drafts is changed.
	storing sync.Mutex
}

// New returns a Changes that calls merged after each merge.
func New(workspace feature.Workspace, launcher *launch.Launcher, merged func(api.Review) error) *Changes {
	return &Changes{workspace: workspace, launcher: launcher, merged: merged}
}

// Review implements api.Changes.
func (c *Changes) Review(ctx context.Context, project, dir, base string) (api.Review, error) {
	changes, err := git.ReadChanges(ctx, dir, base)
	_, missing := c.launcher.UserCommand(project, "gh")
	return api.Review{Changes: changes, Project: project, HasGH: missing == nil}, err
}

// Commit implements api.Changes.
func (c *Changes) Commit(seen api.Review, message string) error {
	return git.Commit(context.Background(), seen.Changes, message, c.launcher.UserEnvironment(seen.Project))
}

// Push implements api.Changes.
func (c *Changes) Push(seen api.Review) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), remoteLimit)
	defer cancel()
	return git.Push(ctx, seen.Checkout, seen.Branch, seen.Head, c.launcher.UserEnvironment(seen.Project))
}

// OpenPullRequest implements api.Changes.
func (c *Changes) OpenPullRequest(seen api.Review, title, body string, draft bool) (string, error) {
	gh, err := github.Find(c.launcher, seen.Project, seen.Checkout)
	if err != nil {
		return "", err
	} else if strings.TrimSpace(title) == "" {
		return "", errors.New("A pull request needs a title.")
	} else if _, err := c.Push(seen); err != nil {
		return "", err
	}
	return gh.OpenPull(context.Background(), seen.Branch, seen.Into, title, body, draft)
}

// Merge implements api.Changes.
func (c *Changes) Merge(seen api.Review) error {
	if err := seen.CanMerge(); err != nil {
		return err
	}
	merge := git.Merge{Checkout: seen.Checkout, Branch: seen.Branch, Commit: seen.Head, Into: seen.Into}
	if _, err := merge.Land(context.Background(), "", c.launcher.UserEnvironment(seen.Project)); err != nil {
		return err
	}
	return c.merged(seen)
}
