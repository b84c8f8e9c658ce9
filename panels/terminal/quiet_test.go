package terminal

import (
	"testing"
	"time"
)

func TestASpinnerIsNoSignOfLife(t *testing.T) {
	var q quietWatch
	start := time.Unix(1000, 0)
	for _, step := range []struct {
		minute, history int
		row             string
		quiet           bool
	}{
		{0, 0, "⠋ Working (1m 0s)", false},
		{1, 0, "⠙ Working (2m 0s)", false},
		{2, 0, "⠹ Working (3m 0s)", true},
		{3, 5, "⠹ Working (4m 0s)", false},
		{6, 5, "⠹ Reading (7m 0s)", false},
	} {
		since := q.look(start.Add(time.Duration(step.minute)*time.Minute), []string{step.row}, step.history)
		if step.quiet && !since.Equal(start) || !step.quiet && !since.IsZero() {
			t.Errorf("at minute %d it is quiet since %v", step.minute, since)
		}
	}
}
