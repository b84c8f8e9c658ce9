package api

import "quay/agents"

// Task is work that the user starts an agent on.
type Task struct {
	// Spec has the task's text as its Prompt. Without a Name, the panel and its branch are named from that.
	Spec Spec
	// Rivals are further agents that get the same text, each in a worktree of its own, for the user to compare.
	Rivals []agents.Kind
	// NextItem or Proposal is the id of what the task was made from, if anything.
	NextItem string
	Proposal int
}

// TaskForm is what a project's form opens with.
type TaskForm struct {
	// Kind and Worktree are the choices of the last task. At first they are the first agent found and a new worktree.
	Kind     agents.Kind
	Worktree bool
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

// Tasks starts agents from a sentence. Its methods block.
type Tasks interface {
	// Form reads the repository afresh, for Plan and Complete too. With an error, the form is still usable.
	Form(project string) (TaskForm, error)
	// KeepDraft stores the text of a task that has not been started. An empty text forgets it.
	KeepDraft(project, text string) error
	Plan(project string, task Task) TaskPlan
	// Complete returns the project's files and folders that match a part of a path, best first.
	Complete(project, part string) []string
	// Start returns once the agents run, with their panels' ids. None takes the keyboard.
	// If only some started, it returns those and the error.
	Start(project string, task Task) (ids []string, err error)
	// AddToNext puts a task's text on the Next list.
	AddToNext(project, text string) error
}
