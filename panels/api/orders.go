package api

import (
	"quay/agents"
	"quay/panels/orders"
)

// Orders holds the user's decisions on work orders.
type Orders interface {
	// Authors lists the CLIs that can carry out an order: delivering takes Quay's tools.
	Authors() agents.Catalog
	// Checks are what an order admitted now would have to pass.
	Checks(project string) orders.Checks
	// Admit lets an order go ahead as the user has edited it. The checks of terms
	// are those that the user was shown, and must still be the project's. It blocks.
	Admit(project, id string, brief orders.Brief, terms orders.Terms) error
	// Decline closes an order for good. Its agent and its worktree stay. It blocks.
	Decline(project, id string) error
	// Check delivers an order's worktree as it stands, in its author's place. It blocks.
	Check(project, id string) error
}

// AgentOrders is an agent's part in its project's work orders. Its methods block.
type AgentOrders interface {
	// Propose files an order for the user to admit. The brief's Kind is as in
	// AgentProposals.Agent, and an empty Base is the project's branch.
	Propose(orders.Brief) (orders.Order, error)
	Board() (orders.Board, error)
	// Deliver commits the work of an order, if the agent is its author, and has it checked.
	Deliver(id string) (orders.Order, error)
}
