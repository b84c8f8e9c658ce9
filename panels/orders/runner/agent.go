package runner

import (
	"cmp"
	"strings"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/brief"
	"quay/panels/orders"
)

// agent implements api.AgentOrders.
type agent struct {
	orders *Orders
	id     string
}

// Agent returns the orders as the agent in that panel may use them.
func (o *Orders) Agent(id string) api.AgentOrders { return agent{o, id} }

// with runs act on the manager of the agent's project.
func (a agent) with(act func(*api.Panel, *orders.Manager) error) error {
	from, _, err := a.orders.workspace.Snapshot().Caller(a.id)
	if err != nil {
		return err
	}
	return a.orders.with(from.Project, func(m *orders.Manager) error { return act(from, m) })
}

func (a agent) Propose(asked orders.Brief) (proposed orders.Order, err error) {
	asked.Objective = brief.Tidy(asked.Objective)
	if err := cmp.Or(brief.CheckReadable("title", asked.Title), brief.CheckReadable("objective", asked.Objective)); err != nil {
		return proposed, err
	}
	err = a.with(func(from *api.Panel, m *orders.Manager) (err error) {
		named := strings.TrimSpace(string(asked.Kind))
		asked.Kind = cmp.Or(agents.Kind(strings.ToLower(named)), from.Kind)
		if peer, err := a.orders.parts.Messages.Agent(a.id).Find(named); err == nil && a.orders.checkCanDeliver(asked.Kind) != nil {
			asked.Kind = peer.Kind
		}
		if asked.Base, err = a.orders.checkBrief(from.Project, asked); err == nil {
			proposed, err = m.Propose(orders.Agent{Panel: from.ID, Name: from.Name}, asked)
		}
		return err
	})
	return proposed, err
}

func (a agent) Board() (board orders.Board, err error) {
	err = a.with(func(_ *api.Panel, m *orders.Manager) error {
		board = m.Board()
		return nil
	})
	return board, err
}

func (a agent) Deliver(id string) (delivered orders.Order, err error) {
	err = a.with(func(_ *api.Panel, m *orders.Manager) (err error) {
		delivered, err = m.Deliver(id, a.id)
		return err
	})
	return delivered, err
}
