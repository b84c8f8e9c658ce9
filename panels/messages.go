package panels

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"quay/agents/bus"
	"quay/agents/status"
)

// ByUser stands for the user where a method asks which agent is calling.
const ByUser = ""

var errCallerGone = errors.New("Your panel has been closed.")

func (p *panel) isLivePeer() bool { return p.cli.IsAgent() && p.state.Status != status.Exited }

// Peers lists the agents of the caller's project, the caller among them.
func (w *Workspace) Peers(caller string) ([]*Panel, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	from := w.panel(caller)
	if from == nil {
		return nil, errCallerGone
	}
	var peers []*Panel
	for _, p := range from.project.panels {
		if p.cli.IsAgent() {
			peers = append(peers, p.view())
		}
	}
	return peers, nil
}

// Peer returns the agent of the caller's project with that id or unique name.
func (w *Workspace) Peer(caller, reference string) (*Panel, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	from := w.panel(caller)
	if from == nil {
		return nil, errCallerGone
	}
	p, err := findAgent(from.project.panels, from, reference)
	if err != nil {
		return nil, err
	}
	return p.view(), nil
}

// findAgent resolves reference among panels. An exited agent gives way to a live one of its name.
func findAgent(panels []*panel, caller *panel, reference string) (*panel, error) {
	found := matching(panels, reference)
	if live := filter(found, (*panel).isLivePeer); len(live) > 0 {
		found = live
	}
	switch {
	case len(found) == 0:
		return nil, refusal(panels, caller, "No agent here has the id or name %q.", status.Headline(reference))
	case len(found) > 1:
		return nil, refusal(panels, caller, "%q is ambiguous: %d panels have that name. Use an id.", reference, len(found))
	case !found[0].cli.IsAgent():
		return nil, refusal(panels, caller, "%s is not an agent (its kind is %s), and only agents are on the bus.", found[0].name, found[0].cli.Kind)
	}
	return found[0], nil
}

// refusal is a sentence followed by the agents that the caller could have named.
func refusal(panels []*panel, caller *panel, format string, args ...any) error {
	sentence := fmt.Sprintf(format, args...)
	peers := filter(panels, func(p *panel) bool { return p != caller && p.isLivePeer() })
	if len(peers) == 0 {
		return errors.New(sentence + " No other agent is running.")
	}
	return errors.New(sentence + " Live peers: " + describePanels(peers) + ".")
}

// reach returns who is sending, and the panels that it may name: an agent sees
// its own project, and the user all of them.
func (w *Workspace) reach(caller string) (from *panel, party bus.Party, panels []*panel, err error) {
	if caller == ByUser {
		for p := range w.allPanels {
			panels = append(panels, p)
		}
		return nil, bus.User, panels, nil
	}
	if from = w.panel(caller); from == nil {
		return nil, party, nil, errCallerGone
	}
	return from, bus.Party{ID: from.id, Name: from.name}, from.project.panels, nil
}

// Send queues a message from the caller. With wait it blocks for the reply.
func (w *Workspace) Send(ctx context.Context, caller, target, text string, wait bool) (bus.Result, error) {
	party, to, err := w.address(caller, target)
	if err != nil {
		return bus.Result{}, err
	}
	if w.rouse(to) {
		if _, _, err := w.address(caller, to); err != nil {
			return bus.Result{}, err
		}
	}
	return w.bus.Send(ctx, party, to, text, wait)
}

func (w *Workspace) address(caller, target string) (bus.Party, string, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	from, party, panels, err := w.reach(caller)
	if err != nil {
		return party, "", err
	}
	to, err := findAgent(panels, from, target)
	switch {
	case err != nil:
		return party, "", err
	case to == from:
		return party, "", refusal(panels, from, "%s is you, and you cannot message yourself.", to.name)
	case !to.isLivePeer() && !strings.HasPrefix(to.state.Reason, "exited"):
		return party, "", refusal(panels, from, "%s has exited: it %s.", to.name, to.state.Reason)
	case !to.isLivePeer():
		return party, "", refusal(panels, from, "%s has exited.", to.name)
	}
	return party, to.id, nil
}

// Broadcast queues text for every other live agent of a project, and returns a
// sentence on each. An agent's project is its own, whatever project says.
func (w *Workspace) Broadcast(caller, project, text string) ([]string, error) {
	if _, err := bus.Clean(text); err != nil {
		return nil, err
	}
	w.mu.Lock()
	from, party, panels, err := w.reach(caller)
	var targets []string
	for _, p := range panels {
		if p != from && p.isLivePeer() && (from != nil || p.project.dir == project) {
			targets = append(targets, p.id)
		}
	}
	w.mu.Unlock()
	if err != nil {
		return nil, err
	}
	if len(targets) == 0 {
		return nil, errors.New("No other agent is running in this project, so nothing was sent.")
	}
	var sentences []string
	for _, target := range targets {
		w.rouse(target)
		if result, err := w.bus.Send(context.Background(), party, target, text, false); err != nil {
			sentences = append(sentences, err.Error())
		} else {
			sentences = append(sentences, result.Sentence())
		}
	}
	return sentences, nil
}

// resumeMessages wakes the agents that messages from before a quit wait for, and then fails
// the messages whose panel is gone.
func (w *Workspace) resumeMessages() {
	expected := w.bus.Expected()
	if len(expected) == 0 {
		w.bus.Abandon()
		return
	}
	go func() {
		for _, id := range expected {
			if w.rouse(id) {
				time.Sleep(wakePause)
			}
		}
		// One that could not be started, as while its folder is away, may yet be relaunched.
		snapshot := w.Snapshot()
		w.bus.Abandon(slices.DeleteFunc(expected, func(id string) bool { return snapshot.Panel(id) == nil })...)
	}()
}

// Trail returns a project's messages, oldest first.
func (w *Workspace) Trail(project string) []bus.Message { return w.bus.Trail(project) }

// DeliverMessage lets a held message through. Only the window may call it.
func (w *Workspace) DeliverMessage(number int) error { return w.bus.Deliver(number) }

// DropMessage gives up a queued message. Only the window may call it.
func (w *Workspace) DropMessage(number int) error { return w.bus.Drop(number) }
