package instance

import (
	"errors"
	"log/slog"
	"os"
	"slices"
	"time"

	"quay/bridge/control"
	"quay/panels/settings"
	"quay/panels/terminal"
	"quay/term/keeper"
)

// ReviveVerb is the hidden verb that goes on from an earlier Quay.
const ReviveVerb = "quay-revive"

// Revive becomes the Quay that follows a crash or a restart, unless one is running.
func Revive(version string, withWindow bool) error {
	quay, err := start(version)
	if errors.Is(err, control.ErrRunning) {
		return nil // The user was quicker.
	} else if err != nil {
		return err
	}
	quay.keeper.EndUnreachable()
	return quay.run(func() error {
		if withWindow {
			go quay.reopenWindow()
		}
		return nil
	})
}

func (q *instance) reopenWindow() {
	err := q.window.show(nil)
	if err != nil && len(q.keeper.Inherited()) == 0 && !q.workspace.InUse() {
		// The user has logged out, and the next login is better served by a Quay with its own environment.
		q.workspace.Quit()
	} else if err != nil {
		slog.Warn("Quay is back without a window", "error", err)
	}
}

// revival is how to start a Quay like this one.
func (q *instance) revival(withWindow bool) keeper.Revival {
	plain := []string{q.executable, ReviveVerb}
	revival := keeper.Revival{Path: q.executable, Args: plain, PlainArgs: plain, Env: os.Environ()}
	if withWindow {
		revival.Args = slices.Concat(plain, []string{"--window"})
	}
	return revival
}

// keepRevivalCurrent follows the window, which comes back only if it was open.
func (q *instance) keepRevivalCurrent() {
	changes, _ := q.user.Subscribe()
	for told, first := false, true; ; first = false {
		if open := q.workspace.Snapshot().WindowOpen; open != told || first {
			told = open
			q.keeper.SetRevival(q.revival(open || first && slices.Contains(os.Args, "--window")))
		}
		<-changes
		time.Sleep(50 * time.Millisecond)
	}
}

// EndAbandoned is the quit of a Quay that has crashed and is not back. With nothing to end, it gives control.ErrNotRunning.
func EndAbandoned() error {
	folders := settings.Folders()
	executable, err := os.Executable()
	if _, missing := os.Stat(folders.Data); err != nil || missing != nil {
		return control.ErrNotRunning
	}
	// Holding Quay's place keeps the keeper from reviving one meanwhile.
	place, err := control.Listen(folders.Data)
	if errors.Is(err, control.ErrRunning) {
		_, err = control.Quit.Call(settings.Folders(), control.None{}) // It just has.
		return err
	} else if err != nil {
		return control.ErrNotRunning
	}
	defer place.Close()
	programs, err := keeper.Connect(folders.Data, control.FormerFolder(folders), executable)
	if err == nil && !terminal.EndAbandoned(programs) {
		return control.ErrNotRunning
	}
	return err
}
