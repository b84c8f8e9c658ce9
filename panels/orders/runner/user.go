package runner

import (
	"quay/agents/bus"
	"quay/panels/orders"
)

// ProposeForUser files an order that the user wrote. It is admitted like any other. It blocks.
func (o *Orders) ProposeForUser(project string, asked orders.Brief) (proposed orders.Order, err error) {
	if asked.Base, err = o.checkBrief(project, asked); err != nil {
		return proposed, err
	}
	err = o.with(project, func(m *orders.Manager) (err error) {
		proposed, err = m.Propose(orders.Agent{Name: bus.User.Name}, asked)
		return err
	})
	return proposed, err
}
