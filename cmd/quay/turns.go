package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"quay/bridge/control"
	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/term/exactjson"
)

func turnsCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "turns ID", Short: "List an agent's turns, and the files that each changed", Args: takes(1),
		Example: `  quay turns builder --json`,
		RunE: func(command *cobra.Command, args []string) error {
			turns, err := call(control.Turns, args[0])
			if err != nil {
				return err
			}
			if asJSON {
				text, err := exactjson.Marshal(turns)
				return printLines(command, err, string(text))
			}
			table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "TURN\tBEGAN\tSTATE\tFILES\tTASK")
			var notes []string
			for _, turn := range turns {
				var files []string
				for _, file := range turn.Files {
					files = append(files, file.Path)
				}
				fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\n", turn.Number, turn.Began.Local().Format("Jan 2 15:04"), stateOf(turn), cmp.Or(git.SomeOf(files), "-"), turn.Task)
				for _, file := range turn.LeftOut {
					notes = append(notes, fmt.Sprintf("Left out of turn %d: %s.", turn.Number, file))
				}
				if turn.Problem != "" {
					notes = append(notes, fmt.Sprintf("Turn %d was not recorded: %s.", turn.Number, turn.Problem))
				}
			}
			return printLines(command, table.Flush(), notes...)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return command
}

func stateOf(turn api.Turn) string {
	switch {
	case turn.Ended.IsZero():
		return "running"
	case turn.Undone:
		return "undone"
	case slices.ContainsFunc(turn.Files, func(file api.TurnFile) bool { return file.Undone }):
		return "partly undone"
	}
	return "ended"
}

func undoCommand() *cobra.Command {
	return revertingCommand(false, &cobra.Command{
		Use: "undo ID", Short: "Put the files back as they were before an agent's turn",
		Long: "Takes back the agent's last turn that changed a file, and tells the agent. Edits made since are kept. If one cannot be, nothing changes and the file is named. " +
			api.WhatUndoLeaves,
		Example: "  quay undo builder --dry-run\n  quay undo builder --turn 3 --file invoice/total.go",
	})
}

func redoCommand() *cobra.Command {
	return revertingCommand(true, &cobra.Command{
		Use: "redo ID", Short: "Take back the last undo of an agent's turn",
		Example: `  quay redo builder`,
	})
}

func revertingCommand(redo bool, command *cobra.Command) *cobra.Command {
	request, dryRun := api.UndoRequest{Redo: redo}, false
	var paths []string
	command.Args = takes(1)
	command.RunE = func(command *cobra.Command, args []string) error {
		if request.Panel = args[0]; command.Flags().Changed("turn") && request.Turn < 1 {
			return errors.New("Turns are numbered from 1. `quay turns` lists them.")
		}
		plan, err := call(control.PlanUndo, request)
		if err != nil {
			return err
		}
		for i := range paths {
			paths[i] = filepath.ToSlash(filepath.Clean(paths[i]))
		}
		var lines []string
		possible := false
		for _, file := range plan.Files {
			if len(paths) == 0 || slices.Contains(paths, file.Path) {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%-10s  %s  %s", file.Action, diff.Visible(file.Path), file.Warning())))
			}
			possible = possible || file.Conflict == ""
		}
		if dryRun {
			for _, file := range plan.LeftOut {
				lines = append(lines, fmt.Sprintf("%-10s  %s", "left out", file))
			}
			return printLines(command, nil, append(lines, api.WhatUndoLeaves)...)
		}
		news, err := call(control.Undo, control.UndoArguments{Seen: plan, Paths: paths})
		if err != nil && possible && len(paths) == 0 && slices.ContainsFunc(plan.Files, func(file api.UndoFile) bool { return file.Obstacle() != "" }) {
			return fmt.Errorf("%w\nTo choose files, give each with --file. --dry-run lists them.", err)
		}
		return printLines(command, err, append(lines, news, api.WhatUndoLeaves)...)
	}
	command.Flags().IntVar(&request.Turn, "turn", 0, "the `number` of the turn, as quay turns lists it")
	command.Flags().StringArrayVar(&paths, "file", nil, "only this `path`, from the top of the checkout; may be repeated")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "say what would change, and change nothing")
	return command
}
