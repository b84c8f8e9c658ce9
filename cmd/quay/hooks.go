package main

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"quay/agents"
	"quay/bridge"
)

func codexNotifyCommand() *cobra.Command {
	return &cobra.Command{
		Use: agents.CodexNotifyVerb + " JSON", Hidden: true, Args: takes(1), DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error { return postEvent([]byte(args[0]), "") },
	}
}

func claudeHookCommand() *cobra.Command {
	return &cobra.Command{
		Use: agents.ClaudeHookVerb, Hidden: true, Args: takes(0),
		RunE: func(command *cobra.Command, _ []string) error {
			payload, err := io.ReadAll(io.LimitReader(command.InOrStdin(), bridge.MaxEventBytes+1))
			if err != nil {
				return err
			}
			return postEvent(payload, "?"+bridge.AwaitTools)
		},
	}
}

func postEvent(payload []byte, query string) error {
	url := os.Getenv("QUAY_EVENTS_URL")
	if url == "" {
		return errors.New("This verb is run by an agent in one of Quay's panels, and QUAY_EVENTS_URL is not set.")
	}
	return bridge.PostEvent(url+query, os.Getenv("QUAY_A2A_TOKEN"), payload)
}
