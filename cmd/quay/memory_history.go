package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"quay/bridge/control"
	"quay/panels/folder"
)

func memoryAddHistoryCommand() *cobra.Command {
	var project string
	command := &cobra.Command{
		Use: "add-history", Short: "Take in this repo's conversations that were held outside Quay", Args: takes(0),
		Long: "Takes in the conversations that were held outside Quay in this repository and its worktrees.\n" +
			"Ctrl+C stops it. Run again, it adds only what is new.",
		RunE: func(command *cobra.Command, _ []string) error {
			dir, err := folder.Existing(project)
			if err != nil {
				return err
			}
			added, err := askMemory(control.MemoryAddHistory, control.MemoryFolder{Dir: dir})
			if err == nil {
				fmt.Fprintln(command.OutOrStdout(), added)
			}
			return err
		},
	}
	command.Flags().StringVar(&project, "project", ".", "any `DIR` of the project")
	return command
}

func memoryResumeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "resume ID", Short: "Reopen a thread's conversation in a panel, and print the panel's id", Args: takes(1),
		RunE: func(command *cobra.Command, args []string) error {
			id, err := call(control.MemoryResume, args[0])
			if err == nil {
				fmt.Fprintln(command.OutOrStdout(), id)
			}
			return err
		},
	}
}
