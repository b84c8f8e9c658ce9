package panelstest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"quay/agents/status"
	"quay/panels/api"
)

// patience is long, as only a test that fails waits for all of it.
const patience = 30 * time.Second

// Check fails the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Must does so for a call with a result: id := Must(w.User.Panels.New(spec))(t).
func Must[T any](result T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		Check(t, err)
		return result
	}
}

// Refused fails the test unless there is an error that says why.
func Refused(t testing.TB, err error, why string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), why) {
		t.Fatalf("the error is %v, and should say %q", err, why)
	}
}

// Receive waits for a channel's next value.
func Receive[T any](t testing.TB, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatalf("gave up waiting for a %T", value)
	}
	return value
}

// Wait returns once done holds. what ends the sentence "gave up waiting for", which is followed by every panel's state.
func (w *Workspace) Wait(what string, done func() bool) {
	w.t.Helper()
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; !done(); pause = min(2*pause, 16*time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatalf("gave up waiting for %s\n%s", what, w.describe())
		}
		time.Sleep(pause)
	}
}

// WaitPanel waits until a panel is open and done holds of it, and returns it as it was then.
func (w *Workspace) WaitPanel(reference, what string, done func(*api.Panel) bool) (p *api.Panel) {
	w.t.Helper()
	w.Wait(what+" in "+reference, func() bool {
		p, _ = w.Snapshot().Find(reference) // It may be yet to open.
		return p != nil && done(p)
	})
	return p
}

// WaitStatus waits until a panel has a status.
func (w *Workspace) WaitStatus(reference string, wanted status.Status) *api.Panel {
	w.t.Helper()
	return w.WaitPanel(reference, "the status "+string(wanted), func(p *api.Panel) bool { return p.Status == wanted })
}

// WaitText waits until a terminal has shown text.
func (w *Workspace) WaitText(reference, text string) {
	w.t.Helper()
	w.Wait(fmt.Sprintf("%q in %s", text, reference), func() bool { return strings.Contains(w.Screen(reference), text) })
}

func (w *Workspace) describe() string {
	var text strings.Builder
	snapshot := w.Snapshot()
	for _, notice := range snapshot.Notices {
		fmt.Fprintln(&text, "notice:", notice.Text)
	}
	for _, p := range snapshot.AllPanels() {
		rows, _ := w.Script.Terminals.Read(p.ID, false) // Only a terminal has any.
		fmt.Fprintf(&text, "--- %s (%s): %s %s, queue %+v\n%s\n", p.Name, p.ID, p.Status, p.Reason, p.Queue, strings.TrimSpace(strings.Join(rows, "\n")))
	}
	return text.String()
}
