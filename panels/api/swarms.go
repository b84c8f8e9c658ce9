package api

import "quay/agents/swarm"

// SavedSwarm is a swarm that can be chosen.
type SavedSwarm struct {
	swarm.Swarm
	// File is empty for one that comes with Quay.
	File string
	// Problem says why the file cannot be used. Only Name is set beside it.
	Problem string
}

// SwarmLaunch is the user's wish to start a swarm.
type SwarmLaunch struct {
	Name, Goal string
	// Dir is the checkout that the swarm shares, and that its worktrees start from.
	Dir string
	// Focus gives the swarm the window and its first agent the keyboard.
	Focus bool
}

// SwarmStarter starts saved swarms.
type SwarmStarter interface {
	// Start starts all of a swarm's agents or none, and returns their ids. It blocks.
	Start(SwarmLaunch) (ids []string, err error)
}

// Swarms also edits them. Its methods block.
type Swarms interface {
	SwarmStarter
	// List returns, by name, the user's swarms and the shipped ones that none of those replaces.
	List() []SavedSwarm
	// Save writes a swarm's file. Only the swarm named replacing may be written over.
	Save(s swarm.Swarm, replacing string) error
	// Delete removes the file of one of the user's swarms.
	Delete(name string) error
}
