package terminal

import (
	"cmp"
	"fmt"
	"time"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
)

const (
	// A program that reports no status is taken to have finished once it has printed nothing for a while:
	// a shell for shellRest, by when it has started the command that it was given, and an agent for agentRest.
	shellRest = 300 * time.Millisecond
	agentRest = 2 * time.Second
)

// Work says whether a panel has work that it has not finished. byOutput is set if the
// answer can change with the program's output, although no snapshot does.
func (t *Terminals) Work(id string) (work bus.Work, byOutput bool) {
	p := t.panel(id)
	if p == nil {
		return work, false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	r := p.run
	switch {
	case r.isAlive():
	case p.held != nil:
		return bus.Work{Open: true, Held: "it waits for its worktree's set-up command"}, false
	case p.dormant && p.prompt != "":
		return bus.Work{Open: true, Held: "it gets its task when it is shown or sent a message"}, false
	default:
		return work, false
	}
	if r.mailbox != nil {
		work = r.mailbox.Work()
	}
	switch p.state.Status {
	case status.Starting, status.Working, status.Waiting:
		return bus.Work{Open: true, Held: work.Held}, false
	case status.Unknown:
	default:
		return work, false
	}
	rest, busy := agentRest, p.cli.Busy != nil && p.cli.Busy(r.terminal.Screen())
	if !p.cli.IsAgent() {
		rest, busy = shellRest, !p.isShell() || r.process.Busy()
	}
	rested := time.Unix(0, max(r.lastOutput.Load(), r.started.UnixNano(), p.typist.lastKey().UnixNano())).Add(rest)
	if !work.Open && !busy && time.Now().Before(rested) {
		work = bus.Work{Open: true, Until: rested}
	}
	work.Open = work.Open || busy
	return work, true
}

// Answer is an agent's last answer, whole.
func (t *Terminals) Answer(reference string) (string, error) {
	p, err := t.find(reference)
	if err != nil {
		return "", err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch answer := cmp.Or(p.run.tracker.Session().LastAnswer, p.activity.Answer); {
	case answer != "":
		return answer, nil
	case !p.cli.IsAgent():
		return "", fmt.Errorf("%s is not an agent. `quay read` prints its text.", p.entry.Name())
	case p.cli.Level < agents.Responder:
		return "", fmt.Errorf("%s does not report its answers. `quay read` prints its screen.", p.cli.Title)
	}
	return "", fmt.Errorf("%s has not answered yet.", p.entry.Name())
}

func (t *typist) lastKey() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.userKey
}
