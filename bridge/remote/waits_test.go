package remote_test

import (
	"fmt"
	"strings"
	"testing"

	"quay/agents/status"
	"quay/panels/api"
	. "quay/panels/panelstest"
)

// await begins a wait. It gives the results by name, and each reason for a hold.
func await(t *testing.T, j *Joined, wait api.Wait) (results <-chan string, heldBy func(string)) {
	done, held := make(chan string, 1), make(chan string, 64)
	go func() {
		outcomes, err := j.Near.Script.Waits.For(t.Context(), wait, func(why string) { held <- why })
		var parts []string
		for _, o := range outcomes {
			parts = append(parts, fmt.Sprint(o.Name, " ", o.Result))
		}
		if err != nil {
			parts = append(parts, err.Error())
		}
		done <- strings.Join(parts, ", ")
	}()
	return done, func(text string) {
		for !strings.Contains(Receive(t, held), text) {
		}
	}
}

func TestOneWaitNamesTwoMachinesAndOutlastsTheLink(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	here, there := j.Near.Agent("here"), j.Far.Agent("there")
	both := []string{listed(j, there.ID), here.ID}
	want := func(results <-chan string, text string) {
		t.Helper()
		if got := Receive(t, results); !strings.Contains(got, text) {
			t.Fatalf("the wait gave %q", got)
		}
	}
	there.Begin("work")
	first, _ := await(t, j, api.Wait{Panels: both, Any: true})
	if got := Receive(t, first); got != "here done" {
		t.Errorf("the wait for any gave %q", got)
	}

	// A question that is answered while the other machine works is not the outcome.
	here.Begin("work")
	approval, decided := here.Ask("make")
	all, heldBy := await(t, j, api.Wait{Panels: both})
	heldBy("here needs you")
	Check(t, j.Near.User.Approvals.Decide(approval.ID, status.Allow))
	Receive(t, decided)
	here.Answer("Made.")
	j.Link.Down()
	heldBy("far is offline")
	there.Answer("Done.")
	reconnect(j)
	want(all, "there done, here done")

	sent := Must(j.Near.Script.Messages.Send(ctx, both[0], "Again", false))(t)
	there.Prompt()
	j.Link.Down()
	waitPhase(j, false)
	reply, held := make(chan string, 1), make(chan string, 8)
	go func() {
		message, err := j.Near.Script.Waits.Reply(ctx, sent.Number, func(why string) { held <- why })
		reply <- fmt.Sprint(message.Reply, " ", err)
	}()
	Receive(t, held)
	there.Answer("Done again.")
	reconnect(j)
	want(reply, "Done again. <nil>")

	there.Begin("work")
	j.Link.Down()
	all, heldBy = await(t, j, api.Wait{Panels: both})
	heldBy("far is offline")
	j.Hosts.Disconnect("far")
	want(all, "has stopped trying")
}
