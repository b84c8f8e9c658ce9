package panels

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/panels/orders"
	"quay/panels/settings"
)

// The methods of this file block. Those that write are the user's decisions, and only the window may call them.

// Review is a checkout's changes as the user was shown them.
type Review struct {
	git.Changes
	Project string
	// HasGH is set if a pull request can be opened.
	HasGH bool
}

// Review reads the changes of the checkout around dir; base is as in git.ReadChanges.
func (w *Workspace) Review(ctx context.Context, project, dir, base string) (Review, error) {
	changes, err := git.ReadChanges(ctx, dir, base)
	_, missing := w.userCommand(project, "gh")
	return Review{changes, project, missing == nil}, err
}

// remoteLimit ends a push that waits for a network or a password that will not come.
const remoteLimit = 5 * time.Minute

// Commit commits the uncommitted files that a review showed.
func (w *Workspace) Commit(seen Review, message string) error {
	return git.Commit(context.Background(), seen.Changes, message, w.userEnvironment(seen.Project))
}

// Push pushes a reviewed checkout's branch, and returns the name of the remote.
func (w *Workspace) Push(seen Review) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), remoteLimit)
	defer cancel()
	return git.Push(ctx, seen.Checkout, seen.Branch, seen.Head, w.userEnvironment(seen.Project))
}

// OpenPullRequest pushes a reviewed checkout's branch, and returns the address of its new pull request.
func (w *Workspace) OpenPullRequest(seen Review, title, body string, draft bool) (string, error) {
	gh, err := w.userCommand(seen.Project, "gh")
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

// CanMerge says why there is nothing to merge, or is nil.
func (r Review) CanMerge() error {
	switch {
	case r.Branch == "":
		return errors.New("This checkout is on no branch, so there is nothing to merge.")
	case r.Base == git.LastCommit:
		return errors.New("Compare with a branch first. That is the one to merge into.")
	case len(r.Commits) == 0 && r.Uncommitted > 0:
		return errors.New("Nothing is committed yet. Commit the changes, then merge them.")
	case len(r.Commits) == 0:
		return fmt.Errorf("%s has every commit of %s already.", r.Base, r.Branch)
	}
	return nil
}

// Merge merges the commit that the user reviewed into the branch that it was
// compared with, and closes the order that it was made for. A *git.Obstacle
// means that nothing changed.
func (w *Workspace) Merge(seen Review) error {
	if err := seen.CanMerge(); err != nil {
		return err
	}
	merge := git.Merge{Checkout: seen.Checkout, Branch: seen.Branch, Commit: seen.Head, Into: seen.Base}
	if _, err := merge.Run(context.Background(), w.userEnvironment(seen.Project)); err != nil {
		return err
	}
	w.update(w.refreshBranches)
	return w.atDesk(seen.Project, func(desk *orders.Desk) error {
		if o, found := desk.Board().At(seen.Checkout); found && o.Branch == seen.Branch && o.Base == seen.Base {
			return desk.MarkMerged(o.ID)
		}
		return nil
	})
}

const commentsFormat = 1

// commentsFile holds the unsent comments on a checkout, which it names for whoever opens the file.
type commentsFile struct {
	Checkout string         `json:"checkout"`
	Comments []diff.Comment `json:"comments"`
}

func (w *Workspace) commentsPath(checkout string) string {
	return filepath.Join(w.config.Folders.Data, "comments", folderKey(checkout)+".json")
}

// Comments returns the comments on a checkout that have not been sent.
func (w *Workspace) Comments(checkout string) ([]diff.Comment, error) {
	stored, err := settings.LoadJSON[commentsFile](w.commentsPath(checkout), commentsFormat)
	return stored.Comments, err
}

// KeepComments replaces them, unless their file cannot be read.
func (w *Workspace) KeepComments(checkout string, comments []diff.Comment) error {
	if kept, err := w.Comments(checkout); err != nil || len(kept)+len(comments) == 0 {
		return err
	} else if len(comments) == 0 {
		return os.Remove(w.commentsPath(checkout))
	}
	return settings.SaveJSON(w.commentsPath(checkout), commentsFormat, commentsFile{checkout, comments})
}
