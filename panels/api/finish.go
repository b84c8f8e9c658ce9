package api

import (
	"context"
	"slices"

	"quay/panels/git"
)

// Worktree is where a task is done, whether or not a panel is in it.
type Worktree struct {
	Dir string
	// Git has only its Branch, and Standing is empty, until the worktree has been measured.
	Git git.Status
	git.Standing
	// Overlaps are the other tasks that change some of the same files.
	Overlaps []Overlap
	// PullRequest has no Number if Quay knows of none.
	PullRequest PullRequest
	// Finishing says which step Finish is at, while it runs.
	Finishing string
}

// Overlap is another task, by its branch, and the files that both change.
type Overlap struct {
	Branch string
	Files  []string
}

// Worktree returns the one at that folder, or nil.
func (p *Project) Worktree(dir string) *Worktree {
	if i := slices.IndexFunc(p.Worktrees, func(t Worktree) bool { return t.Dir == dir }); i >= 0 {
		return &p.Worktrees[i]
	}
	return nil
}

// PullRequest is a task's, as GitHub last described it.
type PullRequest struct {
	Number int
	URL    string
	State  PullRequestState
	Draft  bool
	// Failed names the checks that failed. Running and Passed count the rest.
	Failed          []string
	Running, Passed int
	// Approved and ChangesRequested are the reviewers' verdict. Comments counts the remarks that are not resolved.
	Approved, ChangesRequested bool
	Comments                   int
}

// PullRequestState is GitHub's word for it.
type PullRequestState string

// The states of a pull request.
const (
	PullRequestOpen   PullRequestState = "OPEN"
	PullRequestMerged PullRequestState = "MERGED"
	PullRequestClosed PullRequestState = "CLOSED"
)

// HasFeedback reports whether there is anything for the task's agent to act on.
func (p PullRequest) HasFeedback() bool {
	return p.State == PullRequestOpen && len(p.Failed)+p.Comments > 0
}

// Landing is what Finish does with a task's commits.
type Landing string

// The landings.
const (
	LandMerge       Landing = "merge"
	LandSquash      Landing = "squash"
	LandPullRequest Landing = "pull request"
	// LandNowhere leaves the commits on their branch.
	LandNowhere Landing = "nowhere"
)

// FinishPlan is a task as the Finish dialog shows it.
type FinishPlan struct {
	// Changes has no Files. FileCount, Added and Removed sum them up.
	git.Changes
	FileCount, Added, Removed int
	Project                   string
	// Message is drafted from the task and its agent's answer.
	Message string
	Checks  []string
	// UnsentComments counts those that the user wrote in Changes or the reader, and has not sent.
	UnsentComments int
	// Landings are those that are possible, and Landing is the one to offer.
	Landings []Landing
	Landing  Landing
	// Removal has no Dir outside a worktree.
	Removal Removal
}

// FinishChoices are the user's answers in that dialog.
type FinishChoices struct {
	// Message is that of the commit, the squash and the pull request.
	Message string
	Check   bool
	Landing Landing
	Draft   bool
	// Remove also gives up the plan's Removal.Local.
	Remove bool
}

// FinishReport says how far Finish got.
type FinishReport struct {
	// Done has a sentence for each step that succeeded.
	Done []string
	// Problem says why it stopped, and is empty if it did not. Output is that of a command that failed.
	Problem, Output string
	// Job, if set, asks the task's agent to solve the problem.
	Job string
}

// Finisher takes a checkout's work from its agent to its base. Its methods block, and a string that one returns is a sentence for the user.
type Finisher interface {
	// PlanFinish reads what the user must be shown of the checkout around dir.
	PlanFinish(project, dir string) (FinishPlan, error)
	// Finish commits, checks, lands and removes what the user was shown. A step that fails
	// stops it there and loses nothing. Ending ctx stops it too, though never in the middle of a commit or a merge.
	// The error is for a Finish that did not begin.
	Finish(ctx context.Context, seen FinishPlan, choices FinishChoices) (FinishReport, error)
	// Update merges its base into a worktree, or asks its agent to if they conflict.
	Update(project, dir string) (string, error)
	// HandOver gives a job to the agent that works in a checkout.
	HandOver(project, dir, job string) (string, error)
	// SendFeedback gives that agent the failed checks and open comments of its pull request.
	SendFeedback(project, dir string) (string, error)
	// RefreshPullRequest asks GitHub about a worktree's branch now.
	RefreshPullRequest(project, dir string) (PullRequest, error)
}
