package main

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"quay/agents"
	"quay/bridge/control"
	"quay/panels/api"
	"quay/panels/folder"
	"quay/panels/settings"
	"quay/panels/swarms"
)

// choices lists what a word may be. With no Quay running, or on any other failure, there is nothing to offer.
type choices func(*cobra.Command) []cobra.Completion

// addCompletions tells shells what each argument and option is. Whatever is not named here is free text.
func addCompletions(root *cobra.Command) {
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	files := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	isTerminal := func(e control.Entry) bool {
		return !slices.Contains([]agents.Kind{api.BrowserKind, api.ChangesKind, api.ReaderKind}, agents.Kind(e.Kind))
	}
	arguments := map[string]cobra.CompletionFunc{
		"serve": folders, "replay": files, "memory import": files,
		"memory read": firstArgument(latestCards), "memory delete": firstArgument(latestCards), "memory resume": firstArgument(latestCards),
		"hosts install": firstArgument(completeHosts), "hosts remove": firstArgument(completeHosts),
		"new":   firstArgument(kinds),
		"swarm": firstArgument(swarmNames),
		"read":  firstArgument(panelsThat(isTerminal)), "type": firstArgument(panelsThat(isTerminal)),
		"send":   firstArgument(panelsThat(func(e control.Entry) bool { return e.Level != "" })),
		"attach": firstArgument(panelsThat(isTerminal)), "answer": firstArgument(panelsThat(func(e control.Entry) bool { return e.Level != "" })),
		"show": firstArgument(panelsThat(func(control.Entry) bool { return true })),
		"wait": func(command *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return panelsThat(isTerminal)(command), cobra.ShellCompDirectiveNoFileComp
		},
		"close": firstArgument(panelsThat(func(control.Entry) bool { return true })),
	}
	for _, verb := range []string{"turns", "undo", "redo"} {
		arguments[verb] = arguments["send"]
	}
	for _, verb := range []string{"run", "done", "edit", "move", "delete"} {
		arguments["next "+verb] = firstArgument(nextItems)
	}
	options := map[string]cobra.CompletionFunc{
		"project": folders,
		"agent": func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return kindsThat(agents.CLI.IsAgent), cobra.ShellCompDirectiveNoFileComp
		},
	}
	var walk func(*cobra.Command)
	walk = func(command *cobra.Command) {
		command.ValidArgsFunction = arguments[strings.TrimPrefix(command.CommandPath(), root.Name()+" ")]
		for name, complete := range options {
			_ = command.RegisterFlagCompletionFunc(name, complete) // It fails where there is no such option.
		}
		for _, below := range command.Commands() {
			walk(below)
		}
	}
	walk(root)
	// Cobra would answer an unknown shell with its help and status 0, and that text would be sourced.
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.RunE = func(*cobra.Command, []string) error {
			return errors.New("The usage is `quay completion SHELL`, for bash, zsh, fish or powershell.")
		}
		completion.Args = cobra.ArbitraryArgs
	}
	// Shells offer files only if no verb matches.
	root.ValidArgsFunction = files
}

func firstArgument(list choices) cobra.CompletionFunc {
	return func(command *cobra.Command, before []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(before) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return list(command), cobra.ShellCompDirectiveNoFileComp
	}
}

// Agents choose names and titles, and cobra's scripts hand words and descriptions to eval and compgen.
var (
	plainWord = regexp.MustCompile(`^[\pL\pN][\pL\pN._-]*$`)
	notPlain  = regexp.MustCompile(`[^\pL\pN.,/_-]+`)
)

func described(word, description string) cobra.Completion {
	return cobra.CompletionWithDesc(word, strings.TrimSpace(notPlain.ReplaceAllString(description, " ")))
}

func panelsThat(fits func(control.Entry) bool) choices {
	return func(*cobra.Command) (offered []cobra.Completion) {
		entries, _ := call(control.List, control.None{})
		for _, e := range entries {
			if !fits(e) {
				continue
			}
			offered = append(offered, described(e.ID, e.Name+", "+e.Status))
			shared := slices.ContainsFunc(entries, func(other control.Entry) bool { return other.ID != e.ID && strings.EqualFold(other.Name, e.Name) })
			if !shared && plainWord.MatchString(e.Name) {
				offered = append(offered, described(e.Name, e.Kind+", "+e.Status))
			}
		}
		return offered
	}
}

func kinds(*cobra.Command) []cobra.Completion {
	return append(kindsThat(func(agents.CLI) bool { return true }), described(string(api.BrowserKind), "A Chrome panel"))
}

func kindsThat(fits func(agents.CLI) bool) (offered []cobra.Completion) {
	for _, cli := range settings.Open(settings.Folders().Config).Current().Catalog() {
		if fits(cli) && plainWord.MatchString(string(cli.Kind)) {
			offered = append(offered, described(string(cli.Kind), cli.Title))
		}
	}
	return offered
}

func swarmNames(*cobra.Command) (offered []cobra.Completion) {
	for _, s := range swarms.Saved(settings.Folders().Config).List() {
		if s.Problem == "" && plainWord.MatchString(s.Name) {
			offered = append(offered, described(s.Name, s.Description))
		}
	}
	return offered
}

func nextItems(command *cobra.Command) (offered []cobra.Completion) {
	dir, _ := folder.Existing(command.Flag("project").Value.String())
	items, _ := call(control.NextList, control.NextArguments{Spec: api.Spec{Dir: dir}})
	for i, item := range items {
		offered = append(offered, described(strconv.Itoa(i+1), item.Title))
	}
	return offered
}
