package bus

import (
	"strings"
	"testing"
	"time"

	"quay/agents/status"
)

func TestSenderGetsItsOwnReply(t *testing.T) {
	withBus(t, func(r rig) {
		a, b := r.agent("a", in(status.Working)), r.agent("b")
		result := r.ask(a.party(), b, "2+2?")
		b.Answered(status.Answer{Prompts: []string{"the user's earlier prompt"}, Text: "wrong"})
		b.done()
		time.Sleep(time.Second) // An answer may trail the end of its turn.
		b.finish("4")
		if got := <-result; got.Reply != "4" || got.Pending {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestEveryEndOfATurnEndsTheWait(t *testing.T) {
	for words, end := range map[string]func(*cli){
		"interrupted":       func(c *cli) { c.become(status.Idle) },
		"error (API 400)":   func(c *cli) { c.change(func() { c.state.Status, c.state.Reason = status.Error, "API 400" }) },
		"exited":            func(c *cli) { c.Leave("exited") },
		"did not report":    (*cli).done,
		"stopped before it": func(c *cli) { c.become(status.Starting) },
	} {
		withBus(t, func(r rig) {
			a, b := r.agent("a", in(status.Working)), r.agent("b")
			result := r.ask(a.party(), b, "hello")
			end(b)
			r.wantSentence(<-result, Failed, words)
		})
	}
}

func TestTurnOfTheUsersAfterAnInterruptIsNotTheReply(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b")
		result := r.ask(User, b, "hello")
		b.become(status.Idle)
		b.press(Insert, "mine")
		b.press(Submit, "\r")
		moment()
		// Codex lists every prompt of the thread with each answer.
		b.Answered(status.Answer{Prompts: b.prompts, Text: "to mine"})
		r.wantSentence(<-result, Failed, "interrupted")
	})
}

func TestPauseAtTheStartOfATurnIsNoInterrupt(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b")
		result := r.ask(User, b, "hello")
		b.become(status.Idle)
		moment()
		b.become(status.Working)
		pass()
		b.finish("hi")
		r.wantSentence(<-result, Answered, "hi")
	})
}

func TestBackgroundTasksDelayTheReply(t *testing.T) {
	for want, resumes := range map[string]bool{"they pass": true, "still had background tasks": false} {
		withBus(t, func(r rig) {
			b := r.agent("b")
			result := r.ask(User, b, "run the tests")
			b.Answered(status.Answer{Prompts: b.prompts, Text: "started", Provisional: true})
			b.done()
			if time.Sleep(time.Minute); resumes {
				b.become(status.Working)
				b.finish("they pass")
			}
			r.wantSentence(<-result, Answered, want)
		})
	}
}

func TestUnreportedAnswerIsLookedUp(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", func(_ *cli, p *Peer) {
			p.FindAnswer = func(prefix string, _ time.Time) (string, bool) { return "found for " + prefix, true }
		})
		result := r.ask(User, b, "hello")
		b.done()
		r.wantSentence(<-result, Answered, "found for [from the user #1]")
	})
}

func TestListenerEndsTheWait(t *testing.T) {
	withBus(t, func(r rig) {
		a, b := r.agent("a", in(status.Working)), r.agent("b", listener)
		r.wantSentence(<-r.ask(a.party(), b, "hello"), Delivered, "listener")
	})
}

func TestSlowReplyArrivesLaterAsAMessage(t *testing.T) {
	withBus(t, func(r rig) {
		a, b := r.agent("a", in(status.Working), echoing), r.agent("b")
		began := time.Now()
		if r.wantSentence(<-r.ask(a.party(), b, "think"), Delivered, "pending"); time.Since(began) != 25*time.Second {
			t.Errorf("the sender was kept for %v", time.Since(began))
		}
		a.done()
		b.finish("thought")
		pass()
		r.wantPrompts(a, "[from b #2] (Reply to your message #1. No answer is needed.)\nthought ")
		r.wantPrompts(b, "[from a #1] think ") // a's answer to the reply goes nowhere.
	})
}

func TestLateFailureIsReportedToo(t *testing.T) {
	withBus(t, func(r rig) {
		a, b := r.agent("a"), r.agent("b")
		<-r.ask(a.party(), b, "think")
		b.Leave("exited")
		moment()
		if got := a.lastPrompt(); !strings.HasPrefix(got, "[from Quay #2]") || !strings.Contains(got, "b exited") {
			t.Errorf("the sender got %q", got)
		}
	})
}

func TestAgentsWaitingInACircleDoNotDeadlock(t *testing.T) {
	withBus(t, func(r rig) {
		a, b, c := r.agent("a", in(status.Working)), r.agent("b"), r.agent("c")
		first, second := r.ask(a.party(), b, "one"), r.ask(b.party(), c, "two")
		began := time.Now()
		if r.wantSentence(<-r.ask(c.party(), a, "three"), Queued, "itself waiting"); time.Since(began) > time.Second {
			t.Errorf("the circle was noticed after %v", time.Since(began))
		}
		c.finish("C")
		r.wantSentence(<-second, Answered, "C")
		b.finish("B")
		r.wantSentence(<-first, Answered, "B")
	})
}

func TestLongChainPausesForTheUser(t *testing.T) {
	withBus(t, func(r rig) {
		var a, b *cli
		relay := func(to **cli) func(*cli, *Peer) {
			return func(c *cli, _ *Peer) {
				c.onPrompt = func(c *cli, _ string) { r.post(c.party(), *to, "ping"); c.finish("") }
			}
		}
		a, b = r.agent("a", relay(&b)), r.agent("b", relay(&a))
		r.post(User, a, "go")
		pass()
		if r.wantHeld(a, "must allow"); len(a.prompts)+len(b.prompts) != MaxChain {
			t.Fatalf("%d messages were delivered", len(a.prompts)+len(b.prompts))
		}
		if err := r.Deliver(MaxChain + 1); err != nil {
			t.Fatal(err)
		}
		if pass(); len(a.prompts)+len(b.prompts) != 2*MaxChain {
			t.Fatalf("%d messages were delivered after the user let it go on", len(a.prompts)+len(b.prompts))
		}
	})
}

func TestUserIsAskedOnceBeforeACarefulAgentMessagesACarelessOne(t *testing.T) {
	withBus(t, func(r rig) {
		a, other := r.agent("a"), r.agent("other")
		b := r.agent("b", echoing, func(_ *cli, p *Peer) { p.SkipsPermissions = true })
		asked := r.post(a.party(), b, "one")
		r.post(a.party(), b, "two")
		refused := r.post(other.party(), b, "never")
		r.post(User, b, "mine")
		pass()
		r.wantPrompts(b, "[from the user #4] mine ")
		if r.Deliver(asked) != nil || r.Drop(refused) != nil {
			t.Fatal("the held messages are gone")
		}
		r.post(a.party(), b, "three")
		pass()
		r.wantPrompts(b, "[from the user #4] mine ", "[from a #1] one ", "[from a #2] two ", "[from a #5] three ")
		if _, err := r.Send(t.Context(), other.party(), b.peer.ID, "again", false); err == nil {
			t.Error("a refused pair could send again")
		}
	})
}
