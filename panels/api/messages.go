package api

import (
	"context"

	"quay/agents/bus"
)

// Sender sends an agent a message.
type Sender interface {
	// Send queues a message. It blocks while a dormant agent starts, and with wait until the reply.
	Send(ctx context.Context, reference, text string, wait bool) (bus.Result, error)
}

// Messages is the user's part in the bus.
type Messages interface {
	Sender
	// Broadcast queues text for every live agent of a project, and returns a sentence on each. It blocks.
	Broadcast(project, text string) ([]string, error)
	// Trail returns a project's messages, oldest first.
	Trail(project string) []bus.Message
	// Deliver lets a held message through, and Drop gives up a queued one.
	Deliver(number int) error
	Drop(number int) error
}

// AgentPeers is an agent's part in the bus.
type AgentPeers interface {
	Sender
	// List returns the agents of the project, the caller among them.
	List() ([]*Panel, error)
	// Find returns the agent of the project with that id or unique name.
	Find(reference string) (*Panel, error)
	// Broadcast queues text for every other live agent of the project, and returns a sentence on each. It blocks.
	Broadcast(text string) ([]string, error)
}
