package bus

import (
	"testing"
	"time"

	"quay/agents/status"
)

func presumed(c *cli, _ *Peer) { c.state = status.State{Status: status.Waiting, Presumed: true} }

func TestAWrongGuessOfADialogStrandsNoMessage(t *testing.T) {
	withBus(t, func(r rig) {
		c := r.agent("old", presumed, func(c *cli, _ *Peer) { c.dialog = true })
		r.post(User, c, "hello")
		if pass(); c.approvals > 0 {
			t.Fatal("a dialog was answered")
		}
		c.change(func() { c.dialog = false })
		pass()
		r.wantPrompts(c, "[from the user #1] hello ")
	})
}

func TestAMessageNeverFillsASignInField(t *testing.T) {
	for label, footer := range map[string]string{"Paste code here if prompted > ": "", "│ ": "\nPress enter to save"} {
		withBus(t, func(r rig) {
			c := r.agent("new", presumed, func(c *cli, _ *Peer) { c.label, c.footer = label, footer })
			r.post(User, c, "hello")
			pass()
			if r.wantPrompts(c); c.box != "" {
				t.Errorf("the field holds %q", c.box)
			}
		})
	}
}

func TestASenderDoesNotWaitForACLIThatGivesNoSignals(t *testing.T) {
	withBus(t, func(r rig) {
		c := r.agent("old", in(status.Unknown))
		r.wantSentence(<-r.ask(User, c, "one"), Delivered, "gives no signals")
		r.wantSentence(<-r.ask(User, c, "two"), Delivered, "gives no signals")
	})
}

func TestAnEnterThatALoadingCLIIgnoredIsPressedAgain(t *testing.T) {
	withBus(t, func(r rig) {
		c := r.agent("loading", echoing, func(c *cli, p *Peer) { c.enterIsNewline, p.DropsEarlyEnter = true, true })
		result := r.ask(User, c, "hello")
		after(15 * time.Second)
		c.change(func() { c.enterIsNewline = false })
		if got := <-result; got.Stage != Answered {
			t.Error(got.Sentence())
		}
	})
}

func TestALoadingCLIThatTookAMessageHasAMinuteToBeginOnIt(t *testing.T) {
	for loading, want := range map[time.Duration]Stage{45 * time.Second: Answered, 2 * time.Minute: Failed} {
		withBus(t, func(r rig) {
			c := r.agent("loading", echoing, func(c *cli, p *Peer) { c.loading, p.DropsEarlyEnter = loading, true })
			r.wantSentence(<-r.ask(User, c, "hello"), want, "#1")
			pass()
		})
	}
}
