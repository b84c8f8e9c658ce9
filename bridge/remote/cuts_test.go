package remote_test

import (
	"slices"
	"strings"
	"testing"

	"quay/bridge/remote/link"
	"quay/bridge/remote/link/linktest"
	"quay/panels/api"
	. "quay/panels/panelstest"
)

func TestWhatHappensDuringACutIsAnnouncedOnceAfterIt(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	events, cancel := j.Near.User.Events()
	defer cancel()
	next := func(want api.EventType) {
		t.Helper()
		if event := Receive(t, events); event.Type != want {
			t.Fatalf("got %+v, and not %s", event, want)
		}
	}
	notified := func(text string) (count int) {
		for _, n := range j.Near.Notifications() {
			count += strings.Count(n, text)
		}
		return count
	}
	agent := j.Far.Agent("builder")
	agent.Begin("build it")
	next(api.EventOpened)
	next(api.EventWorking)

	j.Link.Down()
	waitPhase(j, false)
	agent.Answer("Built.")
	j.Far.Wait("the host's notification", func() bool { return len(j.Far.Notifications()) > 0 })
	reconnect(j)
	next(api.EventDone)
	j.Near.Wait("the notification", func() bool { return notified("far: builder") > 0 })

	j.Link.Down()
	waitPhase(j, false)
	reconnect(j)
	later := j.Far.Agent("later")
	next(api.EventOpened)
	later.Begin("work")
	later.Answer("Done.")
	j.Near.Wait("the next notification", func() bool { return notified("far: later") > 0 })
	if notified("far: builder") != 1 {
		t.Errorf("the notifications are %q", j.Near.Notifications())
	}
}

// The first path goes silent, and delivers what it holds only after the window has come back by another.
func TestAConnectionThatWasGivenUpDeliversNoLateKeys(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	id, ended := start(t, j, "stty -echo; echo ready; exec cat"), make(chan struct{})
	silent := linktest.NewPair(t, func(conn *link.Conn) { j.Server().Serve(conn); close(ended) })
	w, paths := Open(t), map[string]*linktest.Pair{"far": silent}
	hosts := w.JoinHosts(paths)
	Must(hosts.Connect(ctx, "far"))(t)
	terminal := watch(t, w, id, 80, 24)
	shows(j, terminal, "ready")

	silent.Stall()
	Check(t, terminal.Text("in the dark\r"))
	paths["far"] = j.Link
	hosts.Retry("far")
	Receive(t, ended)
	silent.Up()
	w.Wait("the link", func() bool { return terminal.Text("after\r") == nil })
	shows(j, terminal, "after")
	if text := strings.Fields(strings.Join(terminal.Screen(), " ")); !slices.Equal(text, []string{"ready", "after"}) {
		t.Errorf("the pane shows %q", text)
	}
}
