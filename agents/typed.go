package agents

import (
	"path"
	"slices"
	"strings"
)

// interpreters stand before a CLI's script in its process's command line.
var interpreters = []string{"node", "bun", "deno", "python", "python3", "sh", "bash"}

// RunBy finds the agent that a process with this command line is, and gives its arguments.
// An account of the user's is never the answer: its variables are not on a command line.
func (c Catalog) RunBy(argv []string) (cli CLI, args []string, found bool) {
	if len(argv) > 0 && slices.Contains(interpreters, path.Base(argv[0])) {
		argv = argv[1:]
		for len(argv) > 0 && strings.HasPrefix(argv[0], "--") {
			argv = argv[1:]
		}
	}
	for _, cli := range c {
		own := slices.Concat(cli.leading, cli.Subcommand)
		if cli.IsAgent() && len(cli.Variables) == 0 && len(argv) > len(own) && path.Base(argv[0]) == path.Base(cli.Program) &&
			(cli.Locate != nil || slices.Equal(argv[1:1+len(own)], own)) {
			return cli, argv[1+len(own):], true
		}
	}
	return CLI{}, nil, false
}

// ResumeLine is what a user would type into a Unix shell to reopen a conversation.
func (c CLI) ResumeLine(id string) string {
	l := Launch{CLI: c, Options: Options{Resume: id}}
	return quoteAll(slices.Concat([]string{c.Program}, c.leading, c.Subcommand, l.SessionArguments()), "linux")
}
