package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"quay/bridge/control"
	"quay/cmd/quay/instance"
	"quay/term/keeper"
)

func serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve [DIR]",
		Short: "Run Quay in the foreground with no window",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir, err := folderArgument(args)
			if err != nil {
				return err
			}
			return instance.Serve(version, dir)
		},
	}
}

func restartCommand() *cobra.Command {
	return &cobra.Command{
		Use: "restart", Short: "Replace the Quay process, as after an upgrade, and keep its agents", Args: takes(0),
		RunE: func(*cobra.Command, []string) error {
			if _, err := call(instance.RestartVerb, control.None{}); err != nil {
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

func keeperCommand() *cobra.Command {
	return &cobra.Command{
		Use: keeper.Verb, Hidden: true, Args: takes(0),
		RunE: func(*cobra.Command, []string) error { return keeper.Serve() },
	}
}

func reviveCommand() *cobra.Command {
	var withWindow bool
	command := &cobra.Command{
		Use: instance.ReviveVerb, Hidden: true, Args: takes(0),
		RunE: func(*cobra.Command, []string) error { return instance.Revive(version, withWindow) },
	}
	command.Flags().BoolVar(&withWindow, "window", false, "")
	return command
}
