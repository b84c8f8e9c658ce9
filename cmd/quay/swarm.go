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
	var asJSON bool
	command := &cobra.Command{
		Use:     "swarm [NAME GOAL]",
		Short:   "Start a saved team of agents on a goal",
		Long:    "Starts the swarm NAME and prints its panels' ids. With no arguments, lists the swarms.",
		Example: `  quay swarm review "Round invoice totals per line"`,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				return listSwarms(command, asJSON)
			} else if err := takes(2)(command, args); err != nil {
				return err
			}
			launch.Name, launch.Goal = args[0], args[1]
			if launch.Dir, err = folder.Existing(launch.Dir); err != nil {
				return err
			}
			ids, err := call(control.Swarm, launch)
			if err != nil {
				return err
			}
			return printRecords(command, asJSON, ids, ids...)
		},
	}
	command.Flags().StringVar(&launch.Dir, "project", ".", "the `DIR` to start in")
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON array of the ids, or of the swarms")
	return command
}

// swarmRecord is a swarm as `quay swarm --json` prints it.
type swarmRecord struct {
	Name        string        `json:"name"`
	Description string        `json:"description"`
	Agents      []agentRecord `json:"agents"`
}

type agentRecord struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
}

// listSwarms prints those that can be read, and fails if any cannot.
func listSwarms(command *cobra.Command, asJSON bool) error {
	records := []swarmRecord{}
	var lines []string
	var problems []error
	for _, s := range swarms.Saved(settings.Folders().Config).List() {
		if s.Problem != "" {
			problems = append(problems, errors.New(s.Problem))
			continue
		}
		var members []string
		record := swarmRecord{Name: s.Name, Description: s.Description}
		for _, agent := range s.Agents {
			record.Agents = append(record.Agents, agentRecord{agent.Name, string(agent.CLI)})
			members = append(members, fmt.Sprintf("%s (%s)", agent.Name, agent.CLI))
		}
		records = append(records, record)
		lines = append(lines, fmt.Sprintf("%-12s %s", s.Name, strings.Join(members, ", ")))
		if s.Description != "" {
			lines = append(lines, fmt.Sprintf("%-12s %s", "", s.Description))
		}
	}
	return errors.Join(append(problems, printRecords(command, asJSON, records, lines...))...)
}
