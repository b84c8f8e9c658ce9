package feed

import (
	"strconv"
	"testing"

	"quay/panels/api"
)

func TestAStalledReaderIsDroppedAndTheOthersMissNothing(t *testing.T) {
	f := New()
	stalled, cancelStalled := f.Events()
	live, cancel := f.Events()
	for i := range api.MaxUnreadEvents + 10 {
		f.Publish(api.Event{Text: strconv.Itoa(i)})
		if event := <-live; event.Text != strconv.Itoa(i) || event.Time.IsZero() {
			t.Fatalf("event %d is %+v", i, event)
		}
	}
	// What it had been given has no gap, and then the channel ends.
	count := 0
	for event := range stalled {
		if event.Text != strconv.Itoa(count) {
			t.Fatalf("event %d is %+v", count, event)
		}
		count++
	}
	if count != api.MaxUnreadEvents {
		t.Errorf("the stalled reader had %d events", count)
	}
	cancelStalled()
	cancel()
	f.Publish(api.Event{})
	if _, open := <-live; open {
		t.Error("a cancelled reader got an event")
	}
}

func TestChangesMergeAndOnlyTheLatestNoticesStay(t *testing.T) {
	f := New()
	changes, cancel := f.Subscribe()
	for i := range 20 {
		f.Notice(strconv.Itoa(i))
	}
	notices, _ := f.Latest()
	if len(notices) != keptNotices || notices[keptNotices-1] != (api.Notice{Serial: 20, Text: "19"}) || len(changes) != 1 || f.Revision() != 20 {
		t.Errorf("%d signals, revision %d and the notices %v", len(changes), f.Revision(), notices)
	}
	<-changes
	cancel()
	if f.Changed(); len(changes) != 0 {
		t.Error("a cancelled subscriber was signalled")
	}
}
