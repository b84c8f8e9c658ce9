package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"quay/bridge/control"
	"quay/panels/settings"
	"quay/panels/terminal"
	"quay/term/keeper"
)

// reviveVerb is the hidden verb that goes on from an earlier Quay.
const reviveVerb = "quay-revive"

const restartVerb = control.Verb[control.None, control.None]("restart")

func keeperCommand() *cobra.Command {
	return &cobra.Command{
		Use: keeper.Verb, Hidden: true, Args: takes(0),
		RunE: func(*cobra.Command, []string) error { return keeper.Serve() },
	}
}

func reviveCommand() *cobra.Command {
	var withWindow bool
	command := &cobra.Command{
		Use: reviveVerb, Hidden: true, Args: takes(0),
		RunE: func(*cobra.Command, []string) error {
			quay, err := startInstance()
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
		},
	}
	command.Flags().BoolVar(&withWindow, "window", false, "")
	return command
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
	plain := []string{q.executable, reviveVerb}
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

// endAbandoned is the quit of a Quay that has crashed and is not back. With nothing to end, it gives control.ErrNotRunning.
func endAbandoned() error {
	folders := settings.Folders()
	executable, err := os.Executable()
	if _, missing := os.Stat(folders.Data); err != nil || missing != nil {
		return control.ErrNotRunning
	}
	// Holding Quay's place keeps the keeper from reviving one meanwhile.
	place, err := control.Listen(folders.Data)
	if errors.Is(err, control.ErrRunning) {
		_, err = call(control.Quit, control.None{}) // It just has.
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

func restartCommand() *cobra.Command {
	return &cobra.Command{
		Use: "restart", Short: "Replace the Quay process, as after an upgrade, and keep its agents", Args: takes(0),
		RunE: func(*cobra.Command, []string) error {
			if _, err := call(restartVerb, control.None{}); err != nil {
				return err
			}
			for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
				if _, err := call(control.List, control.None{}); !errors.Is(err, control.ErrNotRunning) || time.Now().After(deadline) {
					return err
				}
			}
		},
	}
}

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
