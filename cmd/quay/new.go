package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"quay/agents"
	"quay/agents/catalog"
	"quay/bridge/control"
	"quay/panels/api"
	"quay/panels/folder"
	"quay/panels/settings"
)

func newCommand() *cobra.Command {
	var spec api.Spec
	var variables, kinds []string
	var wait bool
	var limit timeout
	for _, cli := range catalog.BuiltIn() {
		kinds = append(kinds, string(cli.Kind))
	}
	kinds = append(kinds, string(api.BrowserKind))
	command := &cobra.Command{
		Use:   "new KIND",
		Short: "Open a panel and print its id",
		Long:  "Opens a panel and prints its id.\nKIND is one of " + strings.Join(kinds, ", ") + ", or a CLI from your settings.",
		Example: `  quay new claude --name builder --prompt="Round invoice totals per line"
  quay new command --command="npm run dev" --env PORT=5173
  quay new browser --url localhost:5173`,
		Args: takes(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			spec.Kind, spec.Variables = agents.Kind(args[0]), map[string]string{}
			for _, variable := range variables {
				name, value, ok := strings.Cut(variable, "=")
				if !ok {
					return fmt.Errorf("--env takes NAME=VALUE, and %q has no equals sign.", variable)
				}
				spec.Variables[name] = value
			}
			if wait = wait || limit != 0; wait {
				if err := errors.Join(limit.check(), checkAnswers(spec)); err != nil {
					return err
				}
			}
			if spec.Dir, err = folder.Existing(spec.Dir); err != nil {
				return err
			}
			if err := explainWorktree(command, spec); errors.Is(err, control.ErrSilent) {
				return err
			}
			id, err := call(control.New, spec)
			if err == nil {
				warnOfUnused(command, spec.Kind)
			}
			if err == nil && wait {
				command.PrintErrln(id)
				return printAnswer(command, id, limit)
			}
			return printLines(command, err, id)
		},
	}
	flags := command.Flags()
	flags.StringVar(&spec.Dir, "project", ".", "the `DIR` to start in")
	flags.StringVar(&spec.Name, "name", "", "the panel's name")
	flags.BoolVar(&spec.SkipPermissions, "skip-permissions", false, "let the agent act without asking")
	flags.StringVar(&spec.Model, "model", "", "the agent's model")
	flags.StringVar(&spec.Flags, "flags", "", "custom CLI arguments, split on white space")
	flags.StringVar(&spec.Prompt, "prompt", "", "the agent's first prompt")
	flags.BoolVar(&spec.Worktree, "worktree", false, "start in a new git worktree, on a branch named after --name or --prompt")
	flags.StringVar(&spec.Base, "base", "", "start in a new git worktree from `REF`: a local or remote branch, a tag or a commit")
	flags.StringVar(&spec.Command, "command", "", "the shell text that the kind \"command\" runs")
	flags.StringVar(&spec.URL, "url", "", "the page that the kind \"browser\" opens")
	flags.StringVar(&spec.Identity, "identity", "", "the cookie jar, by `NAME`, that the kind \"browser\" uses")
	flags.StringArrayVar(&variables, "env", nil, "a workspace variable for this panel, as `NAME=VALUE`; may be repeated")
	flags.BoolVar(&wait, "wait", false, "print the answer to --prompt, and the id on standard error")
	limit.addTo(command)
	return command
}

// checkAnswers refuses --wait where there would be no answer to print, before anything is started.
func checkAnswers(spec api.Spec) error {
	cli, err := settings.Open(settings.Folders().Config).Current().Catalog().Lookup(spec.Kind)
	switch {
	case spec.Kind == api.BrowserKind || err == nil && cli.Level < agents.Responder:
		return fmt.Errorf("--wait prints an answer, and the kind %s reports none. Use `quay wait` and then `quay read`.", spec.Kind)
	case err == nil && strings.TrimSpace(spec.Prompt) == "":
		return errors.New("--wait prints the answer to --prompt, so give one.")
	}
	return err
}

// warnOfUnused names the options that this kind has no use for. They are not refused, so
// that a script can pass the same ones to every kind.
func warnOfUnused(command *cobra.Command, kind agents.Kind) {
	var unused []string
	if kind != api.BrowserKind {
		unused = append(unused, "identity")
	}
	if kind != agents.CustomCommand {
		unused = append(unused, "command")
	}
	if cli, err := catalog.BuiltIn().Lookup(kind); err == nil && !cli.IsAgent() {
		if unused = append(unused, "prompt", "model", "skip-permissions"); !cli.TakesFlags() {
			unused = append(unused, "flags")
		}
	}
	for _, name := range unused {
		if command.Flags().Changed(name) {
			fmt.Fprintf(command.ErrOrStderr(), "The kind %s does not use --%s.\n", kind, name)
		}
	}
}

// explainWorktree says how --worktree is about to be resolved, as the window's
// dialog does. Standard output is kept for the id.
func explainWorktree(command *cobra.Command, spec api.Spec) error {
	if !spec.Worktree && spec.Base == "" {
		return nil
	}
	explanation, err := call(control.ExplainWorktree, spec)
	if err == nil {
		fmt.Fprintln(command.ErrOrStderr(), explanation)
	}
	return err
}
