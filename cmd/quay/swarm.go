package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"quay/bridge/control"
	"quay/panels/api"
	"quay/panels/folder"
	"quay/panels/settings"
	"quay/panels/swarms"
)

func swarmCommand() *cobra.Command {
	var launch api.SwarmLaunch
	command := &cobra.Command{
		Use:     "swarm [NAME GOAL]",
		Short:   "Start a saved team of agents on a goal",
		Long:    "Starts the swarm NAME and prints its panels' ids. With no arguments, lists the swarms.",
		Example: `  quay swarm review "Round invoice totals per line"`,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				return listSwarms(command)
			} else if err := takes(2)(command, args); err != nil {
				return err
			}
			launch.Name, launch.Goal = args[0], args[1]
			if launch.Dir, err = folder.Existing(launch.Dir); err != nil {
				return err
			}
			ids, err := call(control.Swarm, launch)
			return printLines(command, err, ids...)
		},
	}
	command.Flags().StringVar(&launch.Dir, "project", ".", "the `DIR` to start in")
	return command
}

// listSwarms prints those that can be read, and fails if any cannot.
func listSwarms(command *cobra.Command) error {
	var lines []string
	var problems []error
	for _, s := range swarms.Saved(settings.Folders().Config).List() {
		if s.Problem != "" {
			problems = append(problems, errors.New(s.Problem))
			continue
		}
		var members []string
		for _, agent := range s.Agents {
			members = append(members, fmt.Sprintf("%s (%s)", agent.Name, agent.CLI))
		}
		lines = append(lines, fmt.Sprintf("%-12s %s", s.Name, strings.Join(members, ", ")))
		if s.Description != "" {
			lines = append(lines, fmt.Sprintf("%-12s %s", "", s.Description))
		}
	}
	return errors.Join(append(problems, printLines(command, nil, lines...))...)
}
