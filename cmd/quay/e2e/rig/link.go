package rig

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"quay/bridge/remote/link"
)

// linkerBinary is beside the rig's Quay, and so has its builds for hosts.
var linkerBinary = sync.OnceValues(func() (string, error) {
	if builtWithRace() {
		return build("cmd/quay/e2e/rig/linker", filepath.Join("race", "linker"), "-race")
	}
	return build("cmd/quay/e2e/rig/linker", "linker")
})

// A Link is a lasting connection to a host, with a test in the window's place.
type Link struct {
	t      testing.TB
	input  io.WriteCloser
	events chan linkEvent
}

type linkEvent struct {
	State   link.State
	Prompt  link.Prompt
	Install link.Install
}

// Link starts one.
func (h *Host) Link() *Link {
	h.t.Helper()
	binary, err := linkerBinary()
	h.check(err)
	linker := h.near.Command(binary, h.Name)
	l := &Link{t: h.t, events: make(chan linkEvent, 4096)}
	l.input, err = linker.StdinPipe()
	h.check(err)
	output, err := linker.StdoutPipe()
	h.check(err)
	h.check(linker.Start())
	go func() {
		defer close(l.events)
		for events := json.NewDecoder(output); ; {
			var event linkEvent
			if events.Decode(&event) != nil {
				_ = linker.Wait() // It is killed with the home's other processes.
				return
			}
			l.events <- event
		}
	}()
	return l
}

// next skips states until found accepts an event. A question that it does not accept fails the test.
func (l *Link) next(what string, found func(linkEvent) bool) linkEvent {
	l.t.Helper()
	var last link.State
	for deadline := time.After(*patience); ; {
		select {
		case event, open := <-l.events:
			if open && found(event) {
				return event
			} else if last = event.State; last.Phase == "" || last.Stopped {
				l.t.Fatalf("waiting for %s, the link gave %+v", what, event)
			}
		case <-deadline:
			l.t.Fatalf("gave up waiting for %s; the link was %+v", what, last)
		}
	}
}

// Await returns the next state of this phase.
func (l *Link) Await(phase link.Phase) link.State {
	l.t.Helper()
	return l.next("it to be "+string(phase), func(e linkEvent) bool { return e.State.Phase == phase }).State
}

// Answer waits for ssh's next question, and returns it. An empty answer declines.
func (l *Link) Answer(answer string) link.Prompt {
	l.t.Helper()
	defer fmt.Fprintln(l.input, answer)
	return l.next("a prompt", func(e linkEvent) bool { return e.Prompt.Kind != "" }).Prompt
}

// Consent waits to be asked about the program, and agrees.
func (l *Link) Consent() link.Install {
	l.t.Helper()
	defer fmt.Fprintln(l.input, "yes")
	return l.next("a request for consent", func(e linkEvent) bool { return e.Install.Path != "" }).Install
}

// Retry is the user's.
func (l *Link) Retry() { fmt.Fprintln(l.input) }
