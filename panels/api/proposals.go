package api

import "quay/agents/status"

// Proposal is work that an agent suggests. Nothing comes of it until the user confirms it.
type Proposal struct {
	ID      int
	Project string
	// Author is the name that the agent had.
	Author string
	// Agent is set for a second agent, with the brief as its Prompt. Otherwise
	// the proposal is of Item.
	Agent *Spec
	Item  NextItem
}

// Headline is the proposal in one line.
func (p Proposal) Headline() string { return status.Headline(p.Subject()) }

// Subject is the agent's brief or the item's title.
func (p Proposal) Subject() string {
	if p.Agent != nil {
		return p.Agent.Prompt
	}
	return p.Item.Title
}

// Proposals is where the user answers them. Their authors are never told.
type Proposals interface {
	// ConfirmAgent starts a proposed agent, as the user has edited it. It blocks.
	ConfirmAgent(id int, spec Spec) error
	// ConfirmNext saves a proposed item, as the user has edited it. It blocks.
	ConfirmNext(id int, title, content string) error
	Dismiss(id int)
}

// AgentProposals asks the user, and returns as soon as they have been asked.
type AgentProposals interface {
	// Agent asks for a second agent. kind is a kind of agent, or one of the
	// project's agents whose kind is meant; empty means the caller's.
	Agent(brief, kind string, worktree bool) error
	// Next asks for an item on the project's Next list.
	Next(title, content string) error
}
