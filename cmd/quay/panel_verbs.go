package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"quay/bridge/control"
	"quay/cmd/quay/instance"
	"quay/panels/settings"
	"quay/term/exactjson"
)

// call asks the running Quay.
func call[In, Out any](verb control.Verb[In, Out], in In) (Out, error) {
	return verb.Call(settings.Folders(), in)
}

// printLines prints a call's result, unless the call failed.
func printLines(command *cobra.Command, err error, lines ...string) error {
	if err == nil && len(lines) > 0 {
		_, err = fmt.Fprintln(command.OutOrStdout(), strings.Join(lines, "\n"))
	}
	return err
}

func listCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "list", Short: "List the panels", Args: takes(0),
		Example: `  quay list --json`,
		RunE: func(command *cobra.Command, _ []string) error {
			entries, err := call(control.List, control.None{})
			if err != nil {
				return err
			}
			if asJSON {
				for i := range entries {
					entries[i].Host = cmp.Or(entries[i].Host, command.Flag("host").Value.String())
				}
				text, err := exactjson.Marshal(entries)
				return printLines(command, err, string(text))
			}
			table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "ID\tKIND\tSTATUS\tLEVEL\tNAME\tPROJECT")
			for _, e := range entries {
				fmt.Fprintln(table, strings.Join([]string{e.ID, e.Kind, e.Status, cmp.Or(e.Level, "-"), e.Name, e.Project}, "\t"))
			}
			return table.Flush()
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return command
}

func readCommand() *cobra.Command {
	var history bool
	command := &cobra.Command{
		Use: "read ID", Short: "Print a terminal's text", Args: takes(1),
		Long:    "Prints a terminal's rows as displayed. ID is a panel's id, or its name if no other has it.",
		Example: `  quay read tests --history | grep FAIL`,
		RunE: func(command *cobra.Command, args []string) error {
			rows, err := call(control.Read, control.ReadArguments{Panel: args[0], History: history})
			return printLines(command, err, rows...)
		},
	}
	command.Flags().BoolVar(&history, "history", false, "print the history before the screen")
	return command
}

func typeCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "type ID TEXT", Short: "Send bytes to a terminal as if you typed them",
		Long:    "Sends exactly these bytes, as if you typed them. It is refused while the panel is waiting.",
		Example: `  quay type shell $'make test\r'`,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 3 && args[1] == "--" {
				args = []string{args[0], args[2]}
			}
			if err := takes(2)(command, args); err != nil {
				return err
			}
			typed, err := call(control.Type, control.TypeArguments{Panel: args[0], Keys: []byte(args[1])})
			if typed.Note != "" {
				fmt.Fprintln(os.Stderr, typed.Note)
			}
			return err
		},
	}
	command.Flags().SetInterspersed(false) // TEXT may begin with "-".
	return command
}

func closeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "close ID", Short: "Close a panel and end its processes", Args: takes(1),
		Example: `  quay close reviewer`,
		RunE: func(_ *cobra.Command, args []string) error {
			_, err := call(control.Close, args[0])
			return err
		},
	}
}

func quitCommand() *cobra.Command {
	return &cobra.Command{
		Use: "quit", Short: "Stop Quay and its agents", Args: takes(0),
		RunE: func(*cobra.Command, []string) error {
			unsaved, err := call(control.Quit, control.None{})
			if unsaved != "" {
				fmt.Fprintf(os.Stderr, "quay: Quay has stopped, and its workspace was not saved: %s.\n", unsaved)
			}
			if errors.Is(err, control.ErrNotRunning) {
				return instance.EndAbandoned()
			}
			return err
		},
	}
}
