package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"quay/agents/bus"
	"quay/bridge/control"
	"quay/panels/settings"
)

func sendCommand() *cobra.Command {
	var wait bool
	var limit timeout
	command := &cobra.Command{
		Use: "send ID TEXT", Short: "Send an agent a message", Args: takes(2),
		Long: "Queues a message, which is typed into the agent once it is idle. A TEXT of - is read from standard input.\n" +
			"Put -- before any other TEXT that begins with \"-\". --timeout implies --wait.",
		Example: "  quay send reviewer \"Is the rounding in total.go right?\" --wait\n  git diff | quay send reviewer - --timeout 5m",
		RunE: func(command *cobra.Command, args []string) error {
			text, err := messageText(command.InOrStdin(), args[1])
			if err := errors.Join(err, limit.check()); err != nil {
				return err
			}
			result, err := call(control.Send, control.SendArguments{Panel: args[0], Text: text})
			if err == nil && (wait || limit > 0) {
				result.Message, err = await(command, limit, control.Reply, result.Number)
			}
			switch {
			case err != nil:
				return err
			case result.Stage == bus.Failed:
				return errors.New(result.Sentence())
			case result.Stage == bus.Answered:
				return printLines(command, nil, bus.Printable(result.Reply))
			}
			return printLines(command, nil, bus.Printable(result.Sentence()))
		},
	}
	command.Flags().BoolVar(&wait, "wait", false, "wait for the reply and print it")
	limit.addTo(command)
	return command
}

// messageText reads no more than it takes to know that the input is too long.
func messageText(in io.Reader, argument string) (string, error) {
	if argument != "-" {
		return argument, nil
	}
	text, err := io.ReadAll(io.LimitReader(settings.AsText(in), bus.MaxMessageBytes+1))
	if len(text) > bus.MaxMessageBytes {
		return "", fmt.Errorf("Standard input has more than the %d bytes that a message may have. Put the text in a file and send its path.", bus.MaxMessageBytes)
	}
	return string(text), err
}
