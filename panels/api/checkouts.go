package api

import (
	"context"
	"errors"
	"fmt"

	"quay/panels/git"
	"quay/panels/git/diff"
)

// WorktreePlanner says where new worktrees would go.
type WorktreePlanner interface {
	// Plan reads the repository around the spec's Dir, and blocks.
	Plan(Spec) git.Plan
	// Branches lists what can be a Spec's Base there, the likeliest first. It blocks.
	Branches(dir string) ([]git.Branch, error)
}

// Worktrees also lists and removes them. Its methods block.
type Worktrees interface {
	WorktreePlanner
	// List returns a project's linked worktrees, whoever made them.
	List(project string) ([]git.Worktree, error)
	// PlanRemoval finds out what the user must be shown before a removal.
	PlanRemoval(dir string) (Removal, error)
	// Remove carries out a removal that the user has seen. It is the only way
	// in which Quay deletes work, and refuses if there is more to lose by now.
	Remove(seen Removal) error
	// Filters lists the content filters in a project's own git configuration. Quay runs none of
	// them unasked until the user has made a worktree there, or has called TrustFilters.
	Filters(project string) []git.Filter
	TrustFilters(project string, seen []git.Filter) error
}

// Removal is what removing a worktree would do.
type Removal struct {
	git.Contents
	// Panels run in the worktree, and would be closed.
	Panels []*Panel
	// Teardown is the project's tear-down command, which runs first. Emptying it leaves that out.
	Teardown string
}

// Review is a checkout's changes as the user was shown them.
type Review struct {
	git.Changes
	Project string
	// HasGH is set if a pull request can be opened.
	HasGH bool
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

// Changes reviews a checkout and lands its work. Its methods block.
type Changes interface {
	// Review reads the changes of the checkout around dir; base is as in git.ReadChanges.
	Review(ctx context.Context, project, dir, base string) (Review, error)
	// Commit commits the uncommitted files that a review showed.
	Commit(seen Review, message string) error
	// Push pushes a reviewed checkout's branch, and returns the name of the remote.
	Push(seen Review) (string, error)
	// OpenPullRequest pushes it too, and returns the address of its new pull request.
	OpenPullRequest(seen Review, title, body string, draft bool) (string, error)
	// Merge merges the commit that the user reviewed into the branch that it was compared with,
	// and closes the order that it was made for. A *git.Obstacle means that nothing changed.
	Merge(seen Review) error
	// Comments returns the comments on a checkout, or on a file that was read whole.
	Comments(checkout string) ([]diff.Comment, error)
	// KeepComments replaces them, unless their file cannot be read.
	KeepComments(checkout string, comments []diff.Comment) error
	// Drafts returns what has been typed for a checkout's commits and pull requests, and not used.
	Drafts(checkout string) ([]Draft, error)
	// KeepDraft replaces one. An empty text forgets it.
	KeepDraft(checkout string, draft Draft) error
}

// Draft is the unused text of one field, such as a commit's message, on one branch.
type Draft struct {
	Branch string `json:"branch"`
	Field  string `json:"field"`
	Text   string `json:"text"`
}
