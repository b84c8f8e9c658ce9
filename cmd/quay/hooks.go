package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"quay/agents"
	"quay/agents/catalog"
	"quay/bridge"
)

// signalCommands are the hidden verbs by which the CLIs post to their drivers.
func signalCommands() (commands []*cobra.Command) {
	for _, cli := range catalog.CLIs {
		for _, verb := range cli.Verbs {
			command := &cobra.Command{
				Use: verb.Name, Hidden: true, Args: takes(0),
				RunE: func(command *cobra.Command, args []string) error { return postSignal(command, verb, args) },
			}
			if verb.InArgument {
				command.Use, command.Args, command.DisableFlagParsing = verb.Name+" JSON", takes(1), true
			}
			if verb.Run != nil {
				command.Args, command.DisableFlagParsing = cobra.ArbitraryArgs, true
				command.RunE = func(_ *cobra.Command, args []string) error { return verb.Run(args) }
			}
			commands = append(commands, command)
		}
	}
	return commands
}

func postSignal(command *cobra.Command, verb agents.Verb, args []string) error {
	ctx, pid := command.Context(), 0
	if verb.Timeout != 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, verb.Timeout)
		defer cancel()
	}
	if verb.PID != nil {
		pid = verb.PID()
	}
	input, output := command.InOrStdin(), command.OutOrStdout()
	if verb.InArgument {
		input, output = strings.NewReader(args[0]), io.Discard
	}
	payload, err := io.ReadAll(io.LimitReader(input, bridge.MaxEventBytes+1))
	if err != nil {
		return err
	}
	if verb.Beside == nil {
		return postEvent(ctx, pid, payload, output)
	}
	// The user's own command must not wait for Quay, or fail with it.
	var posting sync.WaitGroup
	defer posting.Wait()
	posting.Go(func() { _ = postEvent(ctx, pid, payload, io.Discard) })
	return verb.Beside(payload, output)
}

func relayCommand() *cobra.Command {
	return &cobra.Command{
		Use: agents.RelayVerb + " URL", Hidden: true, Args: takes(1),
		RunE: func(command *cobra.Command, args []string) error {
			return bridge.Relay(args[0], os.Getenv("QUAY_A2A_TOKEN"), command.InOrStdin(), command.OutOrStdout())
		},
	}
}

func postEvent(ctx context.Context, pid int, payload []byte, reply io.Writer) error {
	url := os.Getenv("QUAY_EVENTS_URL")
	if url == "" {
		return errors.New("This verb is run by an agent in one of Quay's panels, and QUAY_EVENTS_URL is not set.")
	}
	return bridge.PostEvent(ctx, url, os.Getenv("QUAY_A2A_TOKEN"), pid, payload, reply)
}
