package api

import (
	"quay/agents"
	"quay/panels/orders"
)

// Task is work that the user starts an agent on.
type Task struct {
	// Spec has the task's text as its Prompt. Without a Name, the panel and its branch are named from that.
	Spec Spec
	// Rivals are further agents that get the same text, each in a worktree of its own, for the user to compare.
	Rivals []agents.Kind
	// PullRequest, if set, is the number of the one that the worktree starts from, in place of the Spec's Base.
	PullRequest int
	// ForkID, if set, is the agent whose conversation and files the new one gets a copy of. The text may then be empty.
	ForkID string
	// NextItem or Proposal is the id of what the task was made from, if anything.
	NextItem string
	Proposal int
}

// TaskForm is what a project's form opens with.
type TaskForm struct {
	// Kind and Worktree are the choices of the last task. At first they are the first agent found and a new worktree.
	Kind     agents.Kind
	Worktree bool
	// Base is set if the last task started from the remote's main line.
	Base string
	// Branch is the one that the checkout is on. It is empty where there can be no worktree.
	Branch string
	Draft  string
	// Earlier are the texts of earlier tasks, latest first, with their secrets masked.
	Earlier []string
}

// TaskPlan is what starting a task would make.
type TaskPlan struct {
	// Names has one for each agent: that of its panel, and of its branch if it has a worktree.
	Names []string
	// Worktree is false if the agent would share the checkout.
	Worktree bool
}

// TaskIssue is an issue on GitHub. Text is what a task on it would say.
type TaskIssue struct {
	Number      int
	Title, Text string
}

// TaskPullRequest is one that a task can start from.
type TaskPullRequest struct {
	Number        int
	Title, Branch string
	FromFork      bool
}

// Tasks starts agents from a sentence. Its methods block.
type Tasks interface {
	// Form reads the repository afresh, for Plan and Complete too. With an error, the form is still usable.
	Form(project string) (TaskForm, error)
	// KeepDraft stores the text of a task that has not been started. An empty text forgets it.
	KeepDraft(project, text string) error
	// FollowUp returns what has been written for an agent and not queued.
	FollowUp(panel string) (text string, err error)
	// KeepFollowUp stores that. An empty text forgets it.
	KeepFollowUp(panel, text string) error
	Plan(project string, task Task) TaskPlan
	// Complete returns the project's files and folders that match a part of a path, best first.
	Complete(project, part string) []string
	// Start returns once the agents run, with their panels' ids. None takes the keyboard.
	// If only some started, it returns those and the error.
	Start(project string, task Task) (ids []string, err error)
	// AddToNext puts a task's text on the Next list.
	AddToNext(project, text string) error
	// ProposeOrder makes a work order of a task, for the user to admit. It allows every path.
	ProposeOrder(project string, task Task) (orders.Order, error)
	// KeepImage stores a pasted image, and returns the mark that stands for it in a task's text.
	KeepImage(project string, png []byte) (mark string, err error)
	// Issues and PullRequests ask gh for the newest open ones, or for the one numbered only, if that is not 0.
	Issues(project string, only int) ([]TaskIssue, error)
	PullRequests(project string, only int) ([]TaskPullRequest, error)
}
