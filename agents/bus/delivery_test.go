package bus

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"quay/agents/status"
)

func TestNothingIsWrittenUntilTheAgentIsIdle(t *testing.T) {
	for held, why := range map[status.Status]string{
		status.Starting: "not ready", status.Working: "working", status.Waiting: "waiting for the user", status.Error: "failed",
	} {
		withBus(t, func(r rig) {
			b := r.agent("b", in(held))
			r.post(User, b, "hello")
			pass()
			if r.wantHeld(b, why); b.received != "" {
				t.Fatalf("a %s agent received %q", held, b.received)
			}
			b.become(status.Idle)
			moment()
			r.wantPrompts(b, "[from the user #1] hello ")
		})
	}
}

func TestMessageIsPastedAndEnterComesAlone(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b")
		r.post(User, b, "!rm A != B\x1b[201~\r\x03 @file")
		moment()
		if want := "\x1b[200~[from the user #1] \x1b[201~\x1b[200~!rm A != B[201~\n @file \x1b[201~\r"; b.received != want {
			t.Fatalf("received %q, want %q", b.received, want)
		}
	})
}

func TestUnreportedDialogGetsNoEnter(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", listener, func(c *cli, _ *Peer) { c.dialog = true })
		r.post(User, b, "hello")
		pass()
		r.wantPrompts(b)
		r.wantHeld(b, "dialog")
		b.press(Insert, "1")
		moment()
		b.change(func() { b.dialog = false })
		pass()
		r.wantPrompts(b, "[from the user #1] hello ")
	})
}

func TestDialogThatOpensBeforeEnterGetsNoEnter(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", func(c *cli, _ *Peer) { c.lag = time.Second })
		r.post(User, b, "hello")
		time.Sleep(1500 * time.Millisecond) // The prefix has shown, and the body is on its way.
		b.change(func() { b.dialog, b.state.Status = true, status.Waiting })
		pass()
		r.wantPrompts(b)
	})
}

func TestUnreportedDialogThatOpensOverTheBodyGetsNoEnter(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", listener, func(c *cli, _ *Peer) { c.lag = time.Second })
		result := r.ask(User, b, "hello")
		for !strings.Contains(strings.Join(b.Screen(), ""), "hello") {
			time.Sleep(10 * time.Millisecond)
		}
		b.change(func() { b.dialog = true })
		pass()
		r.wantPrompts(b)
		b.press(Insert, "n")
		pass()
		r.wantPrompts(b)
		r.wantSentence(<-result, Failed, "not submitted")
	})
}

func TestCLIWithNoStatusGetsNothingWhileItsScreenMoves(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", listener)
		r.post(User, b, "hello")
		for frame := range 600 {
			b.change(func() { b.footer = fmt.Sprint("\nthinking ", frame) })
			time.Sleep(100 * time.Millisecond)
		}
		r.wantPrompts(b)
		r.wantHeld(b, "screen is moving")
		pass()
		r.wantPrompts(b, "[from the user #1] hello ")
	})
}

func TestYesNoPromptGetsNoMessage(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", listener, func(c *cli, _ *Peer) { c.label = "Run it? (Y)es/(N)o [Yes]: " })
		r.post(User, b, "hello")
		pass()
		if r.wantPrompts(b); b.box != "" {
			t.Fatalf("left %q at the question", b.box)
		}
	})
}

func TestShellModeGetsNoMessage(t *testing.T) {
	for name, enter := range map[string]func(*cli){
		"shown by the mark": func(c *cli) { c.change(func() { c.label = "! " }) },
		"shown by a label":  func(c *cli) { c.change(func() { c.footer = "\n Shell · Manual Approval" }) },
		"known from the keys": func(c *cli) {
			c.Keys(func() error { return nil }, time.Time{}, Keystroke{Insert, "!"}, Keystroke{Insert, "ls"}, Keystroke{Effect: EraseLine})
		},
	} {
		t.Run(name, func(t *testing.T) {
			withBus(t, func(r rig) {
				b := r.agent("b")
				enter(b)
				r.post(User, b, "hello")
				pass()
				r.wantPrompts(b)
				r.wantHeld(b, "draft")
				b.change(func() { b.label, b.footer = "> ", "" })
				b.press(Escape, "")
				pass()
				r.wantPrompts(b, "[from the user #1] hello ")
			})
		})
	}
}

func TestNoBracketedPasteMeansNoKeys(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", listener, func(c *cli, _ *Peer) { c.noPastes = true })
		r.post(User, b, "y")
		pass()
		if r.wantHeld(b, "input box"); b.received != "" {
			t.Fatalf("received %q", b.received)
		}
	})
}

func TestOldCopyOfTheNumberIsNoEcho(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", func(c *cli, _ *Peer) { c.prompts, c.lag = []string{"[from the user #1] last week"}, time.Second })
		r.post(User, b, "hello")
		time.Sleep(900 * time.Millisecond)
		if queued := len(b.input); queued != 0 {
			t.Fatalf("%d writes followed the prefix before it showed", queued)
		}
		pass()
	})
}

func TestSlowAgentGetsOnePrefix(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", echoing, func(c *cli, _ *Peer) { c.lag = 3 * time.Second })
		r.post(User, b, "hello")
		pass()
		r.wantPrompts(b, "[from the user #1] hello ")
	})
}

func TestDraftHoldsMessages(t *testing.T) {
	for name, test := range map[string]struct {
		end  func(*cli)
		want []string
	}{
		"submitted": {func(c *cli) { c.press(Submit, "\r") }, []string{"abc", "[from the user #1] hello "}},
		"erased": {func(c *cli) {
			for range 3 {
				c.press(Backspace, "\x7f")
			}
		}, []string{"[from the user #1] hello "}},
		"erased by a key that cannot be counted": {func(c *cli) { c.press(Edit, "\x7f\x7f\x7f") }, []string{"[from the user #1] hello "}},
		"partly erased by such a key":            {func(c *cli) { c.press(Edit, "\x7f") }, nil},
		"moved through":                          {func(c *cli) { c.press(Move, "") }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			withBus(t, func(r rig) {
				b := r.agent("b", echoing)
				b.press(Insert, "abc")
				r.post(User, b, "hello")
				pass()
				if r.wantHeld(b, "draft"); b.received != "abc" {
					t.Fatalf("received %q during the draft", b.received)
				}
				test.end(b)
				pass()
				if r.wantPrompts(b, test.want...); test.want == nil && strings.Trim(b.box, "abc") != "" {
					t.Fatalf("the draft became %q", b.box)
				}
			})
		})
	}
}

func TestUserWhoErasesADraftHasTimeToTypeAnother(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b")
		b.press(Insert, "a")
		r.post(User, b, "hello")
		b.press(Backspace, "\x7f")
		moment()
		b.press(Insert, "b")
		if pass(); b.received != "a\x7fb" {
			t.Fatalf("received %q", b.received)
		}
	})
}

func TestPromptPutBackByAnInterruptIsADraft(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", in(status.Working))
		r.post(User, b, "hello")
		b.press(Escape, "")
		b.change(func() { b.box, b.state.Status = "my prompt", status.Idle })
		pass()
		if r.wantHeld(b, "draft"); b.box != "my prompt" {
			t.Fatalf("the draft became %q", b.box)
		}
	})
}

func TestUserKeyTakesALonePrefixBack(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", func(c *cli, _ *Peer) { c.lag = 100 * time.Millisecond })
		r.post(User, b, "hello")
		time.Sleep(50 * time.Millisecond)
		b.press(Insert, "x")
		pass()
		if r.wantHeld(b, "draft"); b.box != "x" {
			t.Fatalf("the box holds %q, want only the user's key", b.box)
		}
	})
}

func TestUserDeliversOrDropsAHeldMessage(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", in(status.Error))
		dropped, delivered := r.ask(User, b, "one"), r.post(User, b, "two")
		if err := r.Drop(1); err != nil {
			t.Fatal(err)
		}
		r.wantSentence(<-dropped, Failed, "the user dropped it")
		if err := r.Deliver(delivered); err != nil {
			t.Fatal(err)
		}
		moment()
		r.wantPrompts(b, "[from the user #2] two ")
		if r.Drop(delivered) == nil {
			t.Error("a delivered message was dropped")
		}
	})
}

func TestUserCannotDeliverIntoAReportedDialog(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", in(status.Waiting))
		if err := r.Deliver(r.post(User, b, "hello")); err != nil {
			t.Fatal(err)
		}
		if pass(); b.received != "" {
			t.Fatalf("received %q", b.received)
		}
	})
}

func TestStallIsReported(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", func(c *cli, _ *Peer) { c.enterIsNewline = true })
		r.wantSentence(<-r.ask(User, b, "hello"), Failed, "stalled")
	})
}

func TestATurnTooQuickToShowIsKnownByItsAnswer(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", func(c *cli, p *Peer) {
			c.enterIsNewline = true // The bus sees no turn.
			p.FindAnswer = func(prefix string, _ time.Time) (string, bool) { return "found for " + prefix, true }
		})
		r.wantSentence(<-r.ask(User, b, "hello"), Answered, "found for [from the user #1]")
	})
}

func TestEnterIsPressedAgainOnlyAfterItBrokeALine(t *testing.T) {
	for lineBreaks, want := range map[int]Stage{1: Answered, 2: Answered, 3: Failed} {
		withBus(t, func(r rig) {
			b := r.agent("b", echoing, func(c *cli, _ *Peer) { c.lineBreaks, c.footer = lineBreaks, "\nhelp" })
			r.wantSentence(<-r.ask(User, b, "hello"), want, "#1")
			if enters := strings.Count(b.received, "\r"); enters != min(lineBreaks+1, 3) {
				t.Errorf("with %d line breaks, Enter was pressed %d times", lineBreaks, enters)
			}
		})
	}
}

// A starting Gemini draws its banner above the box after it has begun to take text.
func TestABrokenLineIsSeenWhateverIsDrawnAboveTheBox(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", echoing, func(c *cli, _ *Peer) { c.lineBreaks, c.footer = 1, "\nhelp" })
		result := r.ask(User, b, "hello")
		b.change(func() { b.label = "banner\n> " })
		r.wantSentence(<-result, Answered, "#1")
	})
}

func TestAStalledMessageHoldsTheNextUntilItsTurnBegins(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", func(c *cli, _ *Peer) { c.enterIsNewline = true })
		<-r.ask(User, b, "first")
		next := r.ask(User, b, "second")
		if pass(); strings.Count(b.received, "\r") != 1 || strings.Contains(b.received, "#2") {
			t.Fatalf("received %q", b.received)
		}
		b.change(func() { b.box, b.enterIsNewline = "", false })
		b.become(status.Working)
		b.done()
		pass()
		b.finish("at last")
		r.wantSentence(<-next, Answered, "at last")
	})
}

func TestLimits(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", in(status.Working))
		for _, text := range []string{strings.Repeat("x", MaxMessageBytes+1), " \x1b\n"} {
			if _, err := r.Send(t.Context(), User, b.peer.ID, text, false); err == nil {
				t.Errorf("a message of %d bytes was taken", len(text))
			}
		}
		r.post(User, b, strings.Repeat("x", MaxMessageBytes))
		for range MaxQueued - 1 {
			r.post(User, b, "x")
		}
		if _, err := r.Send(t.Context(), User, b.peer.ID, "x", false); err == nil || !strings.Contains(err.Error(), "200") {
			t.Errorf("past the queue's limit: %v", err)
		}
	})
}

// Whatever the agents' pace, each gets its messages once, in order and whole.
func TestRandomTrafficLosesAndReordersNothing(t *testing.T) {
	withBus(t, func(r rig) {
		random := rand.New(rand.NewPCG(4, 2))
		var agents []*cli
		for i := range 8 {
			turn := time.Duration(random.IntN(3000)) * time.Millisecond
			agents = append(agents, r.agent(fmt.Sprint("a", i), func(c *cli, _ *Peer) {
				c.lag = time.Duration(random.IntN(400)) * time.Millisecond
				c.onPrompt = func(c *cli, prompt string) { time.Sleep(turn); c.finish(prompt) }
			}))
		}
		want := map[*cli][]string{}
		for i := range MaxTrail + 100 {
			to := agents[random.IntN(len(agents))]
			want[to] = append(want[to], fmt.Sprintf("[from the user #%d] m%d ", r.post(User, to, fmt.Sprint("m", i)), i))
			time.Sleep(time.Duration(random.IntN(1000)) * time.Millisecond)
		}
		pass()
		for _, c := range agents {
			r.wantPrompts(c, want[c]...)
		}
		trail := r.Trail("p")
		if len(trail) != MaxTrail || r.Count("p") != MaxTrail {
			t.Errorf("the trail has %d messages and counts %d, want %d", len(trail), r.Count("p"), MaxTrail)
		}
		for _, m := range trail {
			if m.Stage != Answered || !strings.HasSuffix(m.Reply, " "+m.Text+" ") {
				t.Fatalf("message %q is %s with the reply %q", m.Text, m.Stage, m.Reply)
			}
		}
	})
}
