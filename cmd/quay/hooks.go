package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"quay/agents"
	"quay/bridge"
)

func codexNotifyCommand() *cobra.Command {
	return &cobra.Command{
		Use: agents.CodexNotifyVerb + " JSON", Hidden: true, Args: takes(1), DisableFlagParsing: true,
		RunE: func(command *cobra.Command, args []string) error {
			ctx, cancel := context.WithTimeout(command.Context(), 20*time.Second)
			defer cancel()
			return postEvent(ctx, 0, []byte(args[0]), io.Discard)
		},
	}
}

// claudeHookCommand has no time limit of its own: the plugin gives each hook one.
func claudeHookCommand() *cobra.Command {
	return &cobra.Command{
		Use: agents.ClaudeHookVerb, Hidden: true, Args: takes(0),
		RunE: func(command *cobra.Command, _ []string) error {
			payload, err := io.ReadAll(io.LimitReader(command.InOrStdin(), bridge.MaxEventBytes+1))
			if err != nil {
				return err
			}
			pid, _ := strconv.Atoi(os.Getenv(agents.ClaudePIDVariable)) // Older versions do not set it.
			return postEvent(command.Context(), cmp.Or(pid, os.Getppid()), payload, command.OutOrStdout())
		},
	}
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
