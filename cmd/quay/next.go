package main

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"quay/bridge/control"
	"quay/panels/api"
	"quay/panels/folder"
)

func nextCommand() *cobra.Command {
	var in control.NextArguments
	var asJSON bool
	next := &cobra.Command{
		Use: "next", Short: "List or change the project's Next list", Args: cobra.NoArgs,
		Example: `  quay next add "Retry webhooks with backoff" --content="See hooks/send.go"
  quay next run 1 --worktree`,
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			in.Spec.Dir, err = folder.Existing(in.Spec.Dir)
			return err
		},
		RunE: func(command *cobra.Command, _ []string) error {
			items, err := call(control.NextList, in)
			if err == nil && len(items) == 0 {
				mentionQuestion(command, in.Spec.Dir)
			}
			if err == nil && asJSON {
				return printNextJSON(command, items)
			}
			var lines []string
			for i, item := range items {
				lines = append(lines, fmt.Sprintf("%d. %s", i+1, item.Title))
			}
			return printLines(command, err, lines...)
		},
	}
	next.PersistentFlags().StringVar(&in.Spec.Dir, "project", ".", "any `DIR` of the project")
	next.Flags().BoolVar(&asJSON, "json", false, "print a JSON array of number, title and content")

	// change is a subcommand whose arguments are item numbers.
	change := func(use, short string, verb control.Verb[control.NextArguments, control.None], numbers ...*int) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: takes(len(numbers)), RunE: func(_ *cobra.Command, args []string) error {
			if err := readNumbers(args, numbers...); err != nil {
				return err
			}
			_, err := call(verb, in)
			return err
		}}
	}
	edit := change("edit N", "Rewrite an item", control.NextEdit, &in.Number)
	edit.Flags().Func("title", "its new `TITLE`", func(text string) error { in.Title = &text; return nil })
	edit.Flags().Func("content", "its new `TEXT`", func(text string) error { in.Content = &text; return nil })
	edit.MarkFlagsOneRequired("title", "content")
	next.AddCommand(nextAddCommand(&in), nextRunCommand(&in), edit,
		change("done N", "Finish an item", control.NextDone, &in.Number),
		change("move N TO", "Move an item to another place", control.NextMove, &in.Number, &in.To),
		change("delete N", "Delete an item", control.NextDelete, &in.Number),
		change("undo", "Bring back the last deleted item", control.NextUndo))
	return next
}

func readNumbers(args []string, numbers ...*int) (err error) {
	for i, number := range numbers {
		if *number, err = strconv.Atoi(args[i]); err != nil || *number < 1 {
			return fmt.Errorf("%q is not an item's number. `quay next` shows them.", args[i])
		}
	}
	return nil
}

func printNextJSON(command *cobra.Command, items []api.NextItem) error {
	type entry struct {
		Number  int    `json:"number"`
		Title   string `json:"title"`
		Content string `json:"content"`
	}
	entries := []entry{}
	for i, item := range items {
		entries = append(entries, entry{i + 1, item.Title, item.Content})
	}
	return json.NewEncoder(command.OutOrStdout()).Encode(entries)
}

func nextAddCommand(in *control.NextArguments) *cobra.Command {
	var content string
	command := &cobra.Command{
		Use: "add TITLE", Short: "Add an item and print its number", Args: takes(1),
		RunE: func(command *cobra.Command, args []string) error {
			in.Title, in.Content = &args[0], &content
			number, err := call(control.NextAdd, *in)
			return printLines(command, err, strconv.Itoa(number))
		},
	}
	command.Flags().StringVar(&content, "content", "", "the rest of the briefing")
	return command
}

func nextRunCommand(in *control.NextArguments) *cobra.Command {
	command := &cobra.Command{
		Use: "run N", Short: "Start an agent with an item as its briefing, and print the panel's id", Args: takes(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := readNumbers(args, &in.Number); err != nil {
				return err
			}
			about := in.Spec
			items, err := call(control.NextList, *in)
			if err == nil && in.Number <= len(items) {
				about.Prompt = items[in.Number-1].Title
				_ = explainWorktree(command, about) // If Quay cannot be asked, the next call says so.
			}
			id, err := call(control.NextRun, *in)
			return printLines(command, err, id)
		},
	}
	flags := command.Flags()
	flags.StringVar((*string)(&in.Spec.Kind), "agent", "", "the `KIND` of agent (default: the first that is installed)")
	flags.BoolVar(&in.Spec.Worktree, "worktree", false, "run it in a new git worktree")
	flags.StringVar(&in.Spec.Name, "name", "", "the panel's name")
	flags.StringVar(&in.Spec.Model, "model", "", "the agent's model")
	flags.BoolVar(&in.Spec.SkipPermissions, "skip-permissions", false, "let the agent act without asking")
	return command
}
