package opencode

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

// slowServer sends a turn's start just after it connects, and takes 20 s over every question.
type slowServer struct{ version1 }

func (slowServer) Stream(ctx context.Context, handle func(streamEvent)) error {
	handle(streamEvent{Type: serverConnected})
	handle(statusEvent("s", "busy"))
	<-ctx.Done()
	return nil
}

func (slowServer) Statuses(context.Context) (map[string]string, error) {
	time.Sleep(20 * time.Second)
	return nil, nil
}

func (slowServer) Messages(context.Context, string, int) ([]storedMessage, error) {
	time.Sleep(20 * time.Second)
	return nil, nil
}

func TestASlowServerDoesNotHoldUpTheStartOfATurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		seen := map[string]time.Time{}
		follow(ctx, slowServer{}, "", func(event streamEvent) {
			if seen[event.Type] = time.Now(); event.BeginsTurn {
				cancel()
			}
		}, func() {})
		if delay := seen[sessionStatus].Sub(seen[serverConnected]); delay != 0 {
			t.Errorf("the turn shows %v after the agent was ready", delay)
		}
	})
}
