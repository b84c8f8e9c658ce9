package instance

import (
	"context"
	"fmt"
	"os/exec"

	"quay/bridge/control"
)

// RestartVerb asks the running Quay to replace itself with the program that is now at its path.
const RestartVerb = control.Verb[control.None, control.None]("restart")

func (q *instance) handleRestart(ctx context.Context, _ control.None) (control.None, error) {
	return control.None{}, q.askToRestart(ctx)
}

// askToRestart returns once the restart is under way.
func (q *instance) askToRestart(ctx context.Context) error {
	if err := exec.CommandContext(ctx, q.executable, "--version").Run(); err != nil {
		return fmt.Errorf("%s does not run (%w), so Quay stays as it is.", q.executable, err)
	}
	if err := q.keeper.Ping(); err != nil {
		return fmt.Errorf("%w Quay stays as it is.", err)
	}
	select {
	case q.restart <- struct{}{}:
	default:
	}
	<-q.control.Closed()
	return nil
}
