package bus

import (
	"context"
	"slices"
	"testing"

	"quay/agents/status"
)

type recorder struct{ records []Record }

func (r *recorder) Append(record Record, _ func() []Record) { r.records = append(r.records, record) }

// A crash can come between recording a step and taking it, or after taking it.
func TestMessageIsTypedOnceWhereverTheBusStopped(t *testing.T) {
	const prefix, whole = "[from the user #7] ", "[from the user #7] hello "
	for name, test := range map[string]struct {
		step    Step
		box     string
		prompts []string
		state   status.Status
	}{
		"queued":                {stepNone, "", nil, status.Idle},
		"before the prefix":     {stepPrefix, "", nil, status.Idle},
		"after the prefix":      {stepPrefix, prefix, nil, status.Idle},
		"before the body":       {stepBody, prefix, nil, status.Idle},
		"after the body":        {stepBody, whole, nil, status.Idle},
		"before Enter":          {stepEnter, whole, nil, status.Idle},
		"after Enter":           {stepEnter, "", []string{whole}, status.Working},
		"in the middle of work": {stepTurn, "", []string{whole}, status.Working},
	} {
		t.Run(name, func(t *testing.T) {
			withBus(t, func(r rig) {
				message := Message{Number: 7, Project: "p", From: User, To: Party{"id-b", "b"}, Text: "hello", Stage: Queued}
				later := &recorder{}
				r.Recover([]Record{{Message: message, Step: test.step}}, later)
				b := r.agent("b", in(test.state), func(c *cli, p *Peer) { c.box, c.prompts, p.Draft = test.box, test.prompts, &Draft{} })
				r.Abandon()
				pass()
				r.wantPrompts(b, whole)
				b.finish("hi")
				if last := later.records[len(later.records)-1]; last.Stage != Answered || last.Reply != "hi" || last.Step != stepSettled {
					t.Errorf("the last record is %+v", last)
				}
				if number := r.post(User, b, "next"); number != 8 {
					t.Errorf("the next message is #%d", number)
				}
				pass()
			})
		})
	}
}

func TestMessageForAnAgentThatDidNotSurviveFails(t *testing.T) {
	withBus(t, func(r rig) {
		message := Message{Number: 1, Project: "p", From: Party{"id-a", "a"}, To: Party{"id-b", "b"}, Text: "hello"}
		r.Recover([]Record{{Message: message, Wanted: true}}, &recorder{})
		a := r.agent("a")
		r.Abandon()
		moment()
		r.wantPrompts(a, "[from Quay #2] (Reply to your message #1. No answer is needed.)\nMessage #1 to b failed: b stopped while Quay was away. ")
	})
}

// The bus is stopped after each of its records in turn, whether the sender waits or has been promised the reply.
func TestAReplyIsOwedUntilItHasLeft(t *testing.T) {
	for _, promised := range []bool{false, true} {
		var earlier recorder
		returned := -1
		withBus(t, func(r rig) {
			r.Recover(nil, &earlier)
			a, b := r.agent("a", in(status.Working)), r.agent("b")
			call, hangUp := context.WithCancel(r.Context())
			defer hangUp()
			go r.Send(call, a.party(), b.peer.ID, "hello", true)
			if moment(); promised {
				pass()
			}
			b.finish("hi")
			if moment(); !promised {
				returned = len(earlier.records) + 1
				hangUp()
				moment()
			}
			r.journal = nil // The agents' leaving is no part of it.
		})
		settled := slices.IndexFunc(earlier.records, func(record Record) bool { return record.Step == stepSettled })
		if settled < 0 || settled == len(earlier.records)-1 {
			t.Fatalf("the records are %+v", earlier.records)
		}
		for kept := settled + 1; kept <= len(earlier.records); kept++ {
			withBus(t, func(r rig) {
				r.Recover(earlier.records[:kept], &recorder{})
				a := r.agent("a")
				r.Abandon()
				if moment(); kept == returned {
					r.wantPrompts(a)
				} else if r.wantPrompts(a, "[from b #2] (Reply to your message #1. No answer is needed.)\nhi "); len(a.Queue()) > 0 {
					t.Errorf("after %d records the reply is also queued", kept)
				}
			})
		}
	}
}
