// Package changes shows the user what has changed in a checkout, keeps their
// comments on it, and commits, pushes or merges what they have seen.
package changes

import (
	"context"
	"errors"
	"sync"
	"time"

	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/git"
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
	gh, err := c.launcher.UserCommand(seen.Project, "gh")
	if err != nil {
		return "", errors.New("Opening a pull request takes GitHub's gh, which is not on this project's PATH.")
	}
	request := git.PullRequest{Branch: seen.Branch, Commit: seen.Head, Title: title, Body: body, Draft: draft}
	if seen.Base != git.LastCommit {
		request.Base = seen.Base
	}
	ctx, cancel := context.WithTimeout(context.Background(), remoteLimit)
	defer cancel()
	return git.OpenPullRequest(ctx, seen.Checkout, request, gh.Path, gh.Env)
}

// Merge implements api.Changes.
func (c *Changes) Merge(seen api.Review) error {
	if err := seen.CanMerge(); err != nil {
		return err
	}
	merge := git.Merge{Checkout: seen.Checkout, Branch: seen.Branch, Commit: seen.Head, Into: seen.Base}
	if _, err := merge.Run(context.Background(), c.launcher.UserEnvironment(seen.Project)); err != nil {
		return err
	}
	return c.merged(seen)
}
