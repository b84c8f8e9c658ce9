package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"quay/agents/bus"
	"quay/bridge/control"
	"quay/panels/api"
	"quay/panels/settings"
	"quay/term/exactjson"
)

// The exit statuses of the verbs that wait, beside 0 and 1.
const (
	statusNeedsYou = 2
	statusFailed   = 3
	statusTimedOut = 124
)

// statusError ends the command with a status of its own.
type statusError struct {
	status int
	error
}

// timeout is the option --timeout. Zero is no limit.
type timeout time.Duration

func (t *timeout) addTo(command *cobra.Command) {
	command.Flags().DurationVar((*time.Duration)(t), "timeout", 0, "give up after this long, such as 30s or 10m, with status 124")
}

func (t timeout) check() error {
	if t < 0 {
		return errors.New("--timeout cannot be negative.")
	}
	return nil
}

// await calls a verb that waits, and prints each reason for a hold on standard error.
func await[In, Out any](command *cobra.Command, limit timeout, verb control.Stream[In, string, Out], in In) (Out, error) {
	ctx := context.Background()
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(limit))
		defer cancel()
	}
	out, err := verb.Call(ctx, settings.Folders(), func() In { return in }, func(why string) error {
		command.PrintErrln(bus.Printable(why))
		return nil
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = statusError{statusTimedOut, fmt.Errorf("Gave up waiting after %v. The work goes on.", time.Duration(limit))}
	}
	return out, err
}

func waitCommand() *cobra.Command {
	var wait api.Wait
	var limit timeout
	var asJSON bool
	command := &cobra.Command{
		Use: "wait ID...", Short: "Wait until panels have finished their work",
		Long: "Waits until each panel has finished the work that it was given, needs you, has failed or has exited, and prints how.\n" +
			"The status is 0, or 2 if one needs you, 3 if one failed, and 124 at the time-out.",
		Example: "  quay wait builder reviewer --timeout 10m\n  quay wait server --match 'listening on'",
		RunE: func(command *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				return takes(1)(command, args)
			} else if err := limit.check(); err != nil {
				return err
			}
			if wait.Panels, err = call(control.Resolve, args); err != nil {
				return err
			}
			outcomes, err := await(command, limit, control.Wait, wait)
			if err != nil {
				return err
			}
			var lines []string
			for _, o := range outcomes {
				lines = append(lines, fmt.Sprintf("%s\t%s\t%s", o.ID, o.Result, o.Name))
			}
			if err := printRecords(command, asJSON, outcomes, lines...); err != nil {
				return err
			}
			return verdict(outcomes)
		},
	}
	command.Flags().BoolVar(&wait.Any, "any", false, "stop at the first panel, not the last")
	command.Flags().StringVar(&wait.Match, "match", "", "wait for the panel to show `REGEX` instead")
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON array of id, name, result and text")
	limit.addTo(command)
	return command
}

// verdict is nil unless a panel failed or needs the user. A failure decides the status.
func verdict(outcomes []api.Outcome) error {
	var worst statusError
	for _, o := range outcomes {
		switch o.Result {
		case api.ResultNeedsYou:
			worst = statusError{max(worst.status, statusNeedsYou), errors.Join(worst.error, fmt.Errorf("%s needs you: %s", o.Name, o.Text))}
		case api.ResultFailed:
			worst = statusError{statusFailed, errors.Join(worst.error, fmt.Errorf("%s failed: %s", o.Name, o.Text))}
		}
	}
	if worst.status == 0 {
		return nil
	}
	return worst
}

// printRecords prints a value as JSON, or else the lines.
func printRecords[T any](command *cobra.Command, asJSON bool, value T, lines ...string) error {
	if !asJSON {
		return printLines(command, nil, lines...)
	}
	text, err := exactjson.Marshal(value)
	return printLines(command, err, string(text))
}

// printAnswer waits for a new panel's first turn, through any approval, and prints its answer.
func printAnswer(command *cobra.Command, id string, limit timeout) error {
	outcomes, err := await(command, limit, control.Wait, api.Wait{Panels: []string{id}, Patient: true})
	if err = errors.Join(err, verdict(outcomes)); err != nil {
		return err
	}
	answer, err := call(control.Answer, id)
	return printLines(command, err, bus.Printable(answer))
}

func answerCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "answer ID", Short: "Print an agent's last answer", Args: takes(1),
		Example: "  quay wait builder && quay answer builder",
		RunE: func(command *cobra.Command, args []string) error {
			answer, err := call(control.Answer, args[0])
			if err != nil {
				return err
			}
			return printRecords(command, asJSON, struct {
				Answer string `json:"answer"`
			}{answer}, bus.Printable(answer))
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON object with the answer")
	return command
}

func eventsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "events", Short: "Print what happens to panels, as it happens", Args: takes(0),
		Long: "Prints a line of JSON for each event until Quay quits: time, type, id, name, project, host and text.\n" +
			"The types are opened, working, needs_you, done, failed, exited and closed.",
		Example: `  quay events | jq -r 'select(.type == "done") | .name'`,
		RunE: func(command *cobra.Command, _ []string) error {
			since := time.Now()
			_, err := control.Events.Call(context.Background(), settings.Folders(), func() time.Time { return since }, func(event api.Event) error {
				since, event.Host = event.Time, cmp.Or(event.Host, command.Flag("host").Value.String())
				return printRecords(command, true, event)
			})
			return err
		},
	}
	command.Flags().Bool("json", false, "changes nothing: events are always JSON")
	return command
}
