package api

import (
	"context"
	"time"

	"quay/agents/bus"
)

// Wait is what a script waits for.
type Wait struct {
	// Panels are ids. With Any, the first of them to have an outcome ends the wait.
	Panels []string
	Any    bool
	// Match, if set, is a regular expression that a panel must show. Finishing its work is then not enough.
	Match string
	// Patient goes on waiting while a panel needs the user.
	Patient bool
}

// Outcome is how the wait for one panel ended.
type Outcome struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Result Result `json:"result"`
	// Text is the question, the error, the way that the program ended, or what matched.
	Text string `json:"text"`
}

// Result is the sort of an outcome.
type Result string

// The results of a wait.
const (
	ResultDone     Result = "done"
	ResultMatched  Result = "matched"
	ResultExited   Result = "exited" // with status 0, and no work left
	ResultNeedsYou Result = "needs_you"
	ResultFailed   Result = "failed"
)

// Waits lets a script wait without polling. Its methods block until they are done or ctx
// ends, and call held with a sentence each time that something new keeps them waiting.
type Waits interface {
	// For returns the outcomes, in the order of the wait's panels.
	For(ctx context.Context, wait Wait, held func(why string)) ([]Outcome, error)
	// Reply returns a message once nothing more will happen to it.
	Reply(ctx context.Context, number int, held func(why string)) (bus.Message, error)
	// Events gives send each event after since, as far back as Quay still has them. It
	// fails if send does, or falls MaxUnreadEvents behind.
	Events(ctx context.Context, since time.Time, send func(Event) error) error
	// Answer is an agent's last answer, whole. It does not block.
	Answer(reference string) (string, error)
}
