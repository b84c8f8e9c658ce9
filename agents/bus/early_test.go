package bus

import (
	"testing"
	"time"

	"quay/agents/status"
)

// launching is a CLI that will open with a dialog.
func launching(s status.Status) func(*cli, *Peer) {
	return func(c *cli, p *Peer) { c.state.Status, c.label, p.Starting = s, "", true }
}

// dropping is a CLI that ignores Enter until enterIsNewline is cleared.
func dropping(c *cli, p *Peer) { c.enterIsNewline, p.DropsEarlyEnter = true, true }

func (c *cli) typeLine(text string) {
	for _, r := range text {
		c.press(Insert, string(r))
		after(100 * time.Millisecond)
	}
	c.press(Submit, "\r")
}

func (c *cli) draw(change func()) {
	c.change(change)
	c.ScreenChanged()
}

func TestEarlyKeysWaitForTheInputBox(t *testing.T) {
	for name, test := range map[string]struct{ start, atDialog, atBox status.Status }{
		"a reported dialog":   {status.Starting, status.Waiting, status.Idle},
		"an unreported one":   {status.Starting, status.Starting, status.Idle},
		"a CLI with no state": {status.Unknown, status.Unknown, status.Unknown},
	} {
		t.Run(name, func(t *testing.T) {
			withBus(t, func(r rig) {
				b := r.agent("b", launching(test.start))
				b.press(Insert, "fix x")
				b.press(Backspace, "\x7f")
				b.draw(func() { b.dialog, b.state.Status = true, test.atDialog })
				b.typeLine("the 1st bug, as the dialog shows")
				after(5 * time.Second)
				r.wantPrompts(b)
				b.press(Submit, "\r")
				moment()
				b.draw(func() {
					if b.approvals != 1 {
						t.Errorf("the user's own answer made %d approvals", b.approvals)
					}
					b.approvals, b.dialog, b.label, b.state.Status = 0, false, "> ", test.atBox
				})
				pass()
				r.wantPrompts(b, "fix the 1st bug, as the dialog shows")
			})
		})
	}
}

func TestALineThatWasBegunEarlyKeepsItsOrder(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", launching(status.Starting), func(c *cli, _ *Peer) { c.lag = 30 * time.Millisecond })
		b.press(Insert, "/model ")
		b.draw(func() { b.label, b.state.Status = "> ", status.Idle })
		b.typeLine("the large one")
		pass()
		r.wantPrompts(b, "/model the large one")
	})
}

func TestAnEarlyLineIsSubmittedAfterTheCLIHasConnectedItsTools(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", launching(status.Starting))
		b.typeLine("explain this")
		b.draw(func() { b.label, b.state.Status = "> ", status.Idle })
		after(DefaultTiming.Settle / 2)
		b.become(status.Working)
		after(3 * time.Second)
		r.wantPrompts(b)
		b.done()
		pass()
		r.wantPrompts(b, "explain this")
	})
}

func TestTheEnterOfAnEarlyLineWaitsUntilASlowCLIHasReadTheLine(t *testing.T) {
	withBus(t, func(r rig) {
		const lag = time.Second
		b := r.agent("b", launching(status.Starting), func(c *cli, _ *Peer) { c.lag = lag })
		b.typeLine("explain this")
		b.draw(func() { b.label, b.state.Status = "> ", status.Idle })
		after(2*lag + lag/10) // The prefix has come and gone, and the line is on its way.
		b.draw(func() { b.footer = "\nA tip" })
		if after(lag / 2); len(b.input) > 0 {
			t.Errorf("%q would be read together with the paste", <-b.input)
		}
		pass()
		r.wantPrompts(b, "explain this")
	})
}

func TestTheEnterOfAnEarlyLineIsPressedAgainIfItWasMissed(t *testing.T) {
	for name, test := range map[string]struct {
		cli  func(*cli, *Peer)
		then func(*cli)
		want []string
	}{
		"taken for a line break": {func(c *cli, _ *Peer) { c.lineBreaks, c.footer = 1, "\nhelp" }, func(*cli) {}, []string{"see @a\n"}},
		"dropped":                {dropping, func(c *cli) { c.enterIsNewline, c.box = false, "see @a" }, []string{"see @a"}},
		"taken by a completion":  {dropping, func(c *cli) { c.enterIsNewline, c.box = false, "see @a.txt" }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			withBus(t, func(r rig) {
				b := r.agent("b", launching(status.Starting), test.cli)
				b.typeLine("see @a")
				b.draw(func() { b.label, b.state.Status = "> ", status.Idle })
				after(time.Second)
				b.draw(func() { test.then(b) })
				pass()
				r.wantPrompts(b, test.want...)
			})
		})
	}
}

func TestAnEarlyLineWithUnknownEditsIsLeftAsADraft(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", launching(status.Starting))
		b.press(Insert, "delete all")
		b.press(Edit, "\x17")
		b.typeLine("none")
		b.draw(func() { b.label, b.state.Status = "> ", status.Idle })
		pass()
		if r.wantPrompts(b); b.box != "delete allnone\n" {
			t.Errorf("the box holds %q", b.box)
		}
	})
}

func TestHeldKeysNeverAnswerADialogThatOpenedMeanwhile(t *testing.T) {
	withBus(t, func(r rig) {
		b, since := r.agent("b", in(status.Working)), time.Now()
		moment()
		b.draw(func() { b.dialog, b.state.Status = true, status.Waiting })
		after(3 * time.Second)
		b.Keys(func() error { return b.Send([]byte("go on\r")) }, since, Keystroke{Insert, "go on"}, Keystroke{Effect: Submit})
		pass()
		r.wantPrompts(b)
		b.draw(func() { b.dialog, b.state.Status = false, status.Idle })
		pass()
		r.wantPrompts(b, "go on")
	})
}

func TestEarlyTextIsInTheTrailIfItsAgentExits(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", launching(status.Starting))
		b.typeLine("a long thought")
		b.Leave("exited")
		if trail := r.Trail("p"); len(trail) != 1 || trail[0].Text != "a long thought" || trail[0].Stage != Failed {
			t.Errorf("the trail is %+v", trail)
		}
		moment()
	})
}

func TestAProgramThatTakesNoPastesGetsItsKeysAsTyped(t *testing.T) {
	for name, test := range map[string]struct {
		label  string
		status status.Status
		within time.Duration
	}{
		"with a prompt":     {"> ", status.Unknown, 5 * time.Second},
		"with no output":    {"", status.Unknown, 11 * time.Second},
		"that reports idle": {"> ", status.Idle, 5 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			withBus(t, func(r rig) {
				b := r.agent("b", launching(status.Unknown), func(c *cli, _ *Peer) { c.noPastes = true })
				b.press(Move, "\x01")
				b.press(Insert, "hello")
				b.press(Submit, "\r")
				b.draw(func() { b.label, b.state.Status = test.label, test.status })
				after(test.within)
				if b.received != "\x01hello\r" || b.KeepsKeys() {
					t.Errorf("it received %q", b.received)
				}
			})
		})
	}
}

func TestAPlainProgramsQuestionIsLeftToTheUserWhoIsTold(t *testing.T) {
	withBus(t, func(r rig) {
		told := 0
		b := r.agent("b", launching(status.Unknown), func(c *cli, p *Peer) { c.noPastes, p.OnKeysKept = true, func() { told++ } })
		b.typeLine("fix it")
		b.draw(func() { b.label = "Wipe the cache? [y/N] " })
		after(time.Minute)
		if r.wantPrompts(b); told != 1 {
			t.Errorf("the user was told %d times", told)
		}
		b.typeLine("n")
		b.draw(func() { b.label = "> " })
		after(2 * time.Second)
		r.wantPrompts(b, "n", "fix it")
	})
}

func TestKeptTextNeverLocksTheKeyboard(t *testing.T) {
	withBus(t, func(r rig) {
		b := r.agent("b", launching(status.Starting))
		b.typeLine("fix it")
		b.draw(func() { b.dialog, b.state.Status = true, status.Idle }) // A dialog that it does not report.
		after(5 * time.Second)
		b.press(Submit, "\r")
		moment()
		b.draw(func() {
			if b.approvals != 1 {
				t.Errorf("the user's own answer made %d approvals", b.approvals)
			}
			b.approvals, b.dialog, b.label, b.state.Status = 0, false, "> ", status.Error
		})
		pass()
		r.wantPrompts(b, "fix it")
	})
}
