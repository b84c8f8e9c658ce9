package bus

import (
	"strings"
	"testing"

	"quay/agents/status"
)

func skipping(_ *cli, p *Peer) { p.SkipsPermissions = true }

func forgetful(_ *cli, p *Peer) { p.Forgot = true }

// quitWithQueued quits while b works on one message and has another queued, which the user has allowed and whose sender waits.
func quitWithQueued(t *testing.T) []Record {
	var journal recorder
	withBus(t, func(r rig) {
		r.Recover(nil, &journal)
		a, b := r.agent("a", in(status.Working)), r.agent("b", skipping)
		r.post(User, b, "under way")
		moment()
		refusal := make(chan error)
		go func() {
			_, err := r.Send(r.Context(), a.party(), b.peer.ID, "hello", true)
			refusal <- err
		}()
		moment()
		r.Deliver(2)
		r.Quit()
		b.Leave("was stopped")
		a.Leave("was stopped")
		if err := <-refusal; err == nil || !strings.Contains(err.Error(), "stays queued") {
			t.Errorf("the sender was told %v", err)
		}
	})
	return journal.records
}

func TestAMessageOutlivesAQuitAndPassesItsGatesAgain(t *testing.T) {
	records := quitWithQueued(t)
	for name, test := range map[string]struct {
		target []func(*cli, *Peer)
		gates  []Gate
	}{
		"resumed":                 {nil, nil},
		"without checks":          {[]func(*cli, *Peer){skipping}, []Gate{Escalation}},
		"in a new conversation":   {[]func(*cli, *Peer){forgetful}, []Gate{Forgotten}},
		"new, and without checks": {[]func(*cli, *Peer){forgetful, skipping}, []Gate{Escalation, Forgotten}},
	} {
		t.Run(name, func(t *testing.T) {
			withBus(t, func(r rig) {
				r.Recover(records, &recorder{})
				if expected := strings.Join(r.Expected(), " "); expected != "id-a id-b" {
					t.Errorf("the bus expects %q", expected)
				}
				a, b := r.agent("a"), r.agent("b", test.target...)
				r.Abandon()
				for _, gate := range test.gates {
					pass()
					if r.wantPrompts(b); b.Queue()[0].Gate != gate {
						t.Fatalf("the queue is %+v, want gate %d", b.Queue(), gate)
					}
					r.Deliver(2)
				}
				pass()
				b.finish("hi")
				pass()
				r.wantPrompts(b, "[from a #2] hello ")
				r.wantPrompts(a, "[from b #3] (Reply to your message #2. No answer is needed.)\nhi ")
			})
		})
	}
}

func TestAModeThatIsLearnedLateGatesWhatIsQueued(t *testing.T) {
	withBus(t, func(r rig) {
		a, b := r.agent("a"), r.agent("b", in(status.Working))
		r.post(a.party(), b, "hello")
		b.Describe("b", true)
		b.done()
		pass()
		r.wantHeld(b, "without permission checks")
	})
}

func TestAMessageWaitsForAnAgentThatCouldNotBeStarted(t *testing.T) {
	records := quitWithQueued(t)
	for _, dropped := range []bool{false, true} {
		withBus(t, func(r rig) {
			r.Recover(records, &recorder{})
			if r.Abandon("id-b"); dropped && r.Drop(2) != nil {
				t.Error("it cannot be dropped")
			}
			b := r.agent("b")
			if pass(); dropped {
				r.wantPrompts(b)
			} else {
				r.wantPrompts(b, "[from a #2] hello ")
			}
		})
	}
}

func TestAMessageOutlivesAShutdownThatReachedItsAgentFirst(t *testing.T) {
	var journal recorder
	withBus(t, func(r rig) {
		r.Recover(nil, &journal)
		b := r.agent("b", in(status.Working))
		r.post(User, b, "unheard of")
		told := r.ask(User, b, "reported as failed")
		b.Leave("exited")
		r.wantSentence(<-told, Failed, "exited")
		r.Quit(b.peer.ID)
	})
	withBus(t, func(r rig) {
		r.Recover(journal.records, &recorder{})
		b := r.agent("b", echoing)
		r.Abandon()
		pass()
		r.wantPrompts(b, "[from the user #1] unheard of ")
	})
}
