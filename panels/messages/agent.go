package messages

import (
	"context"

	"quay/agents/bus"
	"quay/panels/api"
)

// agent implements api.AgentPeers.
type agent struct {
	messages *Messages
	id       string
}

// Agent returns the bus as the agent in that panel may use it: within its own project.
func (m *Messages) Agent(id string) api.AgentPeers { return agent{m, id} }

func (a agent) sender() (sender, error) {
	from, project, err := a.messages.workspace.Snapshot().Caller(a.id)
	if err != nil {
		return sender{}, err
	}
	return sender{bus.Party{ID: from.ID, Name: from.Name}, project.Panels}, nil
}

func (a agent) List() ([]*api.Panel, error) {
	from, err := a.sender()
	return api.Filter(from.sees, (*api.Panel).IsAgent), err
}

func (a agent) Find(reference string) (*api.Panel, error) {
	from, err := a.sender()
	if err != nil {
		return nil, err
	}
	return from.agent(reference)
}

func (a agent) Send(ctx context.Context, reference, text string, wait bool) (bus.Result, error) {
	return a.messages.send(ctx, a.sender, reference, text, wait)
}

func (a agent) Broadcast(text string) ([]string, error) {
	from, err := a.sender()
	if err != nil {
		return nil, err
	}
	return a.messages.broadcast(from, text)
}
