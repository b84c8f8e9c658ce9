package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"quay/bridge/remote/link"
	"quay/bridge/remote/link/onhost"
	"quay/cmd/quay/instance"
)

func hostsCommand() *cobra.Command {
	var asJSON bool
	hosts := &cobra.Command{
		Use: "hosts", Short: "List the hosts in your ssh configuration", Args: takes(0),
		RunE: func(command *cobra.Command, _ []string) error {
			names := append([]string{}, link.Names()...)
			return printRecords(command, asJSON, names, names...)
		},
	}
	hosts.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	hosts.AddCommand(installOnHostCommand(), removeFromHostCommand())
	return hosts
}

func installOnHostCommand() *cobra.Command {
	var folder string
	command := &cobra.Command{
		Use: "install HOST", Short: "Copy Quay's program to a host now, or choose where it goes", Args: takes(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := refuseAgents(); err != nil {
				return err
			}
			login := terminalLogin(args[0])
			login.Folder = folder
			_, err := login.Run(command.Context(), link.Command{Input: func() io.Reader { return strings.NewReader("") }, Output: io.Discard, Errors: io.Discard})
			return printLines(command, err, fmt.Sprintf("Quay's program is on %s.", args[0]))
		},
	}
	command.Flags().StringVar(&folder, "folder", "", "keep it under `DIR` on the host from now on")
	return command
}

func removeFromHostCommand() *cobra.Command {
	return &cobra.Command{
		Use: "remove HOST", Short: "Delete Quay's program from a host", Args: takes(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := refuseAgents(); err != nil {
				return err
			}
			data, err := terminalLogin(args[0]).Remove(command.Context())
			return printLines(command, err, fmt.Sprintf("Quay's program is gone from %s. Its data stays in %s.", args[0], data))
		},
	}
}

// linkCommand is what a link's ssh runs on a host.
func linkCommand() *cobra.Command {
	return &cobra.Command{
		Use: link.Verb + " MODE MARKER", Hidden: true, Args: takes(2),
		RunE: func(_ *cobra.Command, args []string) error {
			quay := onhost.Quay{Version: version, StartVerb: instance.ReviveVerb, Ping: instance.VersionVerb, Restart: instance.RestartVerb}
			return onhost.Run(quay, args[0], args[1])
		},
	}
}
