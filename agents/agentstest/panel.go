package agentstest

import (
	"context"
	"strings"
	"testing"

	"quay/agents"
	"quay/agents/status"
)

// Panel is an agents.Panel with a CLI's driver in it. It is for one goroutine.
type Panel struct {
	Tracker *status.Tracker
	Driver  agents.Driver
	// Asked are the open requests, by key.
	Asked map[string]status.Request
	// Verdict is the answer to each.
	Verdict status.Verdict
	// Signal takes those of Play's signals that are the CLI's own.
	Signal func(source, payload string) error
}

// NewPanel returns one whose program has just started.
func NewPanel(cli agents.CLI) *Panel {
	p := &Panel{Tracker: cli.NewTracker(), Asked: map[string]status.Request{}}
	p.Driver = cli.NewDriver(agents.Program{Panel: p, Link: Link})
	p.Signal = func(_, payload string) error { return p.Post(payload) }
	return p
}

func (p *Panel) Update(change func(*status.Tracker)) {
	if p.Tracker.State().Status != status.Exited {
		change(p.Tracker)
	}
}

func (p *Panel) Ask(key string, request status.Request) func(context.Context) status.Verdict {
	p.Asked[key] = request
	return func(context.Context) status.Verdict { return p.Verdict }
}

func (p *Panel) Withdraw(key string)       { delete(p.Asked, key) }
func (*Panel) MovedTo(string)              {}
func (*Panel) SetSkipsPermissions(bool)    {}
func (*Panel) ConfirmSession()             {}
func (*Panel) Name() string                { return "agent" }
func (*Panel) Folders() (string, []string) { return "/work", nil }
func (*Panel) MissedBrief() string         { return "" }
func (*Panel) Notice(string)               {}

// Post gives the driver a payload.
func (p *Panel) Post(payload string) error {
	_, err := p.Driver.Post(context.Background(), agents.Post{Payload: []byte(payload)})
	return err
}

// Play gives signals, each written as its source and its payload: "osc STATE:KIND:MESSAGE",
// "title TEXT", "silent", "silent dialog", "prompt" for a launch prompt, "exit", or one for Signal.
func (p *Panel) Play(t testing.TB, signals ...string) {
	t.Helper()
	for _, signal := range signals {
		if err := p.give(signal); err != nil {
			t.Fatalf("%s: %v", signal, err)
		}
	}
}

func (p *Panel) give(signal string) error {
	switch source, payload, _ := strings.Cut(signal, " "); source {
	case "osc":
		state, kind, _ := strings.Cut(payload, ":")
		kind, message, _ := strings.Cut(kind, ":")
		p.Driver.Report(p.Tracker, status.Report{State: state, Kind: kind, Message: message})
	case "title":
		p.Driver.Title(p.Tracker, payload)
	case "silent":
		p.Tracker.Silent(payload == "dialog")
	case "prompt":
		p.Tracker.ExpectPrompt()
	case "exit":
		p.Tracker.Exit("exited")
	default:
		return p.Signal(source, payload)
	}
	return nil
}

// Done stands in a Case for an Idle that followed a complete turn.
const Done status.Status = "done"

// Case is the status that some signals lead to.
type Case struct {
	Name    string
	Signals []string
	Want    status.Status
}

// CheckStatus plays each case in a new panel.
func CheckStatus(t *testing.T, newPanel func() *Panel, cases []Case) {
	t.Helper()
	for _, c := range cases {
		p := newPanel()
		p.Play(t, c.Signals...)
		got := p.Tracker.State().Status
		if p.Tracker.State().Finished {
			got = Done
		}
		if got != c.Want {
			t.Errorf("%s: %s, want %s", c.Name, got, c.Want)
		}
	}
}

// FuzzSignals checks that no signals, one to a line, revive an exit or put a control character in a label.
func FuzzSignals(f *testing.F, newPanel func() *Panel, seed ...string) {
	f.Add(strings.Join(append(seed, "exit", "osc working"), "\n"))
	f.Fuzz(func(t *testing.T, script string) {
		p, exited := newPanel(), false
		for signal := range strings.SplitSeq(script, "\n") {
			_ = p.give(signal) // Most are malformed.
			state := p.Tracker.State()
			if exited && state.Status != status.Exited || strings.ContainsAny(state.Task+state.Tool+state.Reason, "\x1b\n\r") {
				t.Fatalf("after %q: %+v", signal, state)
			}
			exited = state.Status == status.Exited
		}
	})
}
