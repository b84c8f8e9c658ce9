package clickguard

import (
	"testing"
	"time"
)

func TestAnAnswerCountsOnlyForAQuestionThatWasSeen(t *testing.T) {
	var guard Guard[int]
	now, first, second := time.Now(), 1, 2
	if guard.Accepts(first, now) {
		t.Error("a request was answered before it was drawn")
	}
	if guard.Show(first, now); !guard.Accepts(first, now) {
		t.Error("a lone request cannot be answered at once")
	}
	// The second half of a double click, and a request that follows after a blink.
	guard.Show(0, now)
	guard.Show(second, now.Add(50*time.Millisecond))
	if guard.Accepts(second, now.Add(200*time.Millisecond)) || guard.Accepts(first, now.Add(time.Hour)) {
		t.Error("an answer to one request was taken for another")
	}
	if !guard.Accepts(second, now.Add(settleTime)) {
		t.Error("the next request can never be answered")
	}
}

func TestAnEnterAlreadyOnItsWayConfirmsNothing(t *testing.T) {
	if now := time.Now(); AcceptsEnter(now, now.Add(100*time.Millisecond)) || !AcceptsEnter(now, now.Add(time.Second)) {
		t.Error("Enter should count after a moment, and not before")
	}
}
