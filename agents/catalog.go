package agents

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Catalog lists the kinds of terminal in the order that the dialog offers them.
type Catalog []CLI

// Lookup returns the description of a kind.
func (c Catalog) Lookup(kind Kind) (CLI, error) {
	kinds := make([]string, len(c))
	for i, cli := range c {
		if cli.Kind == kind {
			return cli, nil
		}
		kinds[i] = string(cli.Kind)
	}
	return CLI{}, fmt.Errorf("there is no kind of terminal called %q; choose one of %s", kind, strings.Join(kinds, ", "))
}

// NewCatalog lists the built-in agents, the user's own, the shells, and then the built-in programs
// that are no agents. It leaves out a description of the user's that is wrong, and says why.
func NewCatalog(builtIn []CLI, custom []Custom) (Catalog, error) {
	var cleaners []func(*Environment)
	catalog := Catalog{{Kind: Shell, Title: "Shell"}, {Kind: PowerShell, Title: "PowerShell Console"}, {Kind: CustomCommand, Title: "Custom Command"}}
	for _, cli := range builtIn {
		catalog = catalog.with(cli)
		if cli.CleanInherited != nil {
			cleaners = append(cleaners, cli.CleanInherited)
		}
	}
	var problems []error
	for _, c := range custom {
		if err := c.check(catalog, builtIn); err != nil {
			problems = append(problems, err)
			continue
		}
		catalog = catalog.with(c.describe(builtIn))
	}
	for i := range catalog {
		catalog[i].cleaners = cleaners
	}
	return catalog, errors.Join(problems...)
}

// with puts an agent after the agents, and anything else last.
func (c Catalog) with(cli CLI) Catalog {
	if !cli.IsAgent() {
		return append(c, cli)
	}
	return slices.Insert(c, slices.IndexFunc(c, func(other CLI) bool { return !other.IsAgent() }), cli)
}
