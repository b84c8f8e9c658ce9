// Command quay runs coding agents side by side in one window.
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"quay/agents/bus"
	"quay/bridge/remote/link"
	"quay/cmd/quay/instance"
	"quay/panels/folder"
)

// version is set by the Makefile.
var version = "dev"

func main() {
	link.AnswerForSSH()
	err := rootCommand(os.Args[1:]).Execute()
	if own, ok := errors.AsType[statusError](err); ok {
		fmt.Fprintln(os.Stderr, "quay:", bus.Printable(err.Error()))
		os.Exit(own.status)
	}
	instance.Exit(err)
}

func rootCommand(args []string) *cobra.Command {
	var program []string
	root := &cobra.Command{
		Use:   "quay [DIR] [-e PROGRAM ARG...]",
		Short: "Run coding agents side by side, and let them talk to each other",
		Long:  "Opens Quay's window on the project in DIR, or in this folder.\nWith -e, it adds a focused panel that runs PROGRAM.",
		Example: `  quay ~/src/shop
  quay -e htop
  quay new codex --name reviewer
  quay send reviewer "Is the rounding in total.go right?" --wait`,
		Version:               version,
		Args:                  cobra.MaximumNArgs(1),
		SilenceErrors:         true,
		SilenceUsage:          true,
		DisableFlagsInUseLine: true,
		RunE: func(command *cobra.Command, args []string) error {
			if program != nil && len(program) == 0 {
				return errors.New("-e needs a program to run, as in `quay -e htop`.")
			}
			if host, given := hostOf(command); given {
				return instance.OpenOnHost(version, host, append(args, ".")[0], program)
			}
			dir, err := folderArgument(args)
			if err != nil {
				return withSuggestions(command, args, err)
			}
			return instance.Open(version, dir, len(args) > 0, program)
		},
		SuggestionsMinimumDistance: 2,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w. See `%s --help`.", err, command.CommandPath())
	})
	root.AddCommand(verbs()...)
	addCompletions(root)
	addHostOption(root, args)
	// Everything after -e is the program's, flags too.
	if at := slices.Index(args, "-e"); at >= 0 && !strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		if command, _, _ := root.Find(args[:at]); command == root {
			args, program = args[:at], args[at+1:]
		}
	}
	root.SetArgs(args)
	return root
}

func folderArgument(args []string) (string, error) {
	return folder.Existing(append(args, ".")[0])
}

// withSuggestions covers a mistyped verb, which reads as a missing folder.
func withSuggestions(root *cobra.Command, args []string, err error) error {
	if len(args) == 1 {
		if similar := slices.DeleteFunc(root.SuggestionsFor(args[0]), endsAgents); len(similar) > 0 {
			return fmt.Errorf("%w Or did you mean `quay %s`?", err, strings.Join(similar, "` or `quay "))
		}
	}
	return err
}

// endsAgents is true of a verb that is never suggested.
func endsAgents(verb string) bool { return verb == "quit" }

// takes requires exactly the arguments that the command's usage names.
func takes(count int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != count {
			return fmt.Errorf("The usage is `%s %s`. Put text that has spaces in quotes.", command.Parent().CommandPath(), command.Use)
		}
		return nil
	}
}
