// Package messages decides who may message whom, finds the agent that a sender
// names, and keeps the bus's trail on disk. The bus itself does the delivering.
package messages

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/identity"
)

// wakePause staggers the starts of agents.
const wakePause = 150 * time.Millisecond

// Messages implements api.Messages.
type Messages struct {
	workspace feature.Workspace
	bus       *bus.Bus
	wake      func(id string) bool
}

// New is given wake, which starts a panel if it is dormant, reports whether it was, and blocks.
func New(workspace feature.Workspace, b *bus.Bus, wake func(id string) bool) *Messages {
	return &Messages{workspace, b, wake}
}

// Restore reads the trail, and from then on keeps it. It comes before any agent joins the bus.
func (m *Messages) Restore() error {
	j := newJournal(m.workspace.Folders.Data, m.workspace.Mask, m.workspace.SaveFailed)
	records, unusable, err := j.read()
	if !unusable {
		m.bus.Recover(records, j)
	}
	return err
}

// Resume wakes the agents that messages from before a quit wait for, and then fails
// the messages whose panel is gone. It comes after the running agents have joined the bus.
func (m *Messages) Resume() {
	expected := m.bus.Expected()
	if len(expected) == 0 {
		m.bus.Abandon()
		return
	}
	go func() {
		for _, id := range expected {
			if m.wake(id) {
				time.Sleep(wakePause)
			}
		}
		// One that could not be started, as while its folder is away, may yet be relaunched.
		snapshot := m.workspace.Snapshot()
		m.bus.Abandon(slices.DeleteFunc(expected, func(id string) bool { return snapshot.Panel(id) == nil })...)
	}()
}

// Store lets the trail follow a project that moves.
func (m *Messages) Store() identity.Store {
	return identity.Store{Name: "messages", Move: func(move identity.Move) error {
		m.bus.MoveProject(move.From, move.To)
		return nil
	}}
}

// Send implements api.Sender. The user may name any panel.
func (m *Messages) Send(ctx context.Context, reference, text string, wait bool) (bus.Result, error) {
	return m.send(ctx, func() (sender, error) { return sender{bus.User, m.workspace.Snapshot().AllPanels()}, nil }, reference, text, wait)
}

// Broadcast implements api.Messages.
func (m *Messages) Broadcast(project, text string) ([]string, error) {
	from := sender{Party: bus.User}
	if open := m.workspace.Snapshot().Project(project); open != nil {
		from.sees = open.Panels
	}
	return m.broadcast(from, text)
}

// Trail implements api.Messages.
func (m *Messages) Trail(project string) []bus.Message { return m.bus.Trail(project) }

// Deliver implements api.Messages.
func (m *Messages) Deliver(number int) error { return m.bus.Deliver(number) }

// Drop implements api.Messages.
func (m *Messages) Drop(number int) error { return m.bus.Drop(number) }

// Tell queues a message from Quay itself, and returns its number. It blocks.
func (m *Messages) Tell(id, text string) (int, error) {
	m.wake(id)
	result, err := m.bus.Send(context.Background(), bus.Quay, id, text, false)
	return result.Number, err
}

// Find returns the message with that number, if the trail still has it.
func (m *Messages) Find(number int) (bus.Message, bool) { return m.bus.Find(number) }

// send asks for the sender again after waking the target, which may then have exited.
func (m *Messages) send(ctx context.Context, current func() (sender, error), reference, text string, wait bool) (bus.Result, error) {
	for woken := false; ; woken = true {
		from, err := current()
		if err != nil {
			return bus.Result{}, err
		}
		to, err := from.target(reference)
		if err != nil {
			return bus.Result{}, err
		}
		if reference = to.ID; woken || !m.wake(to.ID) {
			return m.bus.Send(ctx, from.Party, to.ID, text, wait)
		}
	}
}

func (m *Messages) broadcast(from sender, text string) (sentences []string, err error) {
	if _, err := bus.Clean(text); err != nil {
		return nil, err
	}
	targets := from.peers()
	if len(targets) == 0 {
		return nil, errors.New("No other agent is running in this project, so nothing was sent.")
	}
	for _, target := range targets {
		m.wake(target.ID)
		if result, err := m.bus.Send(context.Background(), from.Party, target.ID, text, false); err != nil {
			sentences = append(sentences, err.Error())
		} else {
			sentences = append(sentences, result.Sentence())
		}
	}
	return sentences, nil
}

// sender is who is sending, and the panels that it may name.
type sender struct {
	bus.Party
	sees []*api.Panel
}

func (s sender) peers() []*api.Panel {
	return api.Filter(s.sees, func(p *api.Panel) bool { return p.ID != s.ID && p.IsLiveAgent() })
}

// agent resolves a reference. An exited agent gives way to a live one of its name.
func (s sender) agent(reference string) (*api.Panel, error) {
	found := api.Matching(s.sees, reference)
	if live := api.Filter(found, (*api.Panel).IsLiveAgent); len(live) > 0 {
		found = live
	}
	switch {
	case len(found) == 0:
		return nil, s.refusal("No agent here has the id or name %q.", status.Headline(reference))
	case len(found) > 1:
		return nil, s.refusal("%q is ambiguous: %d panels have that name. Use an id.", reference, len(found))
	case !found[0].IsAgent():
		return nil, s.refusal("%s is not an agent (its kind is %s), and only agents are on the bus.", found[0].Name, found[0].Kind)
	}
	return found[0], nil
}

// target is agent, for one that must be able to take a message.
func (s sender) target(reference string) (*api.Panel, error) {
	to, err := s.agent(reference)
	switch {
	case err != nil:
		return nil, err
	case to.ID == s.ID:
		return nil, s.refusal("%s is you, and you cannot message yourself.", to.Name)
	case !to.IsLiveAgent() && !strings.HasPrefix(to.Reason, "exited"):
		return nil, s.refusal("%s has exited: it %s.", to.Name, to.Reason)
	case !to.IsLiveAgent():
		return nil, s.refusal("%s has exited.", to.Name)
	}
	return to, nil
}

// refusal is a sentence followed by the agents that the sender could have named.
func (s sender) refusal(format string, args ...any) error {
	sentence := fmt.Sprintf(format, args...)
	if peers := s.peers(); len(peers) > 0 {
		return errors.New(sentence + " Live peers: " + api.NamesAndIDs(peers) + ".")
	}
	return errors.New(sentence + " No other agent is running.")
}
