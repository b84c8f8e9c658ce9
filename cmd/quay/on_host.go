package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"quay/bridge/control"
	"quay/bridge/remote"
	"quay/bridge/remote/link"
	"quay/bridge/remote/link/onhost"
	"quay/cmd/quay/instance"
	"quay/panels/paths"
)

const (
	// arrivedFlag marks a command line that has reached its host, where --host has nothing more to do.
	arrivedFlag = "--on-host"
	// unreachedStatus is ssh's own for a failure of the connection, and no verb has it.
	unreachedStatus = 255
)

// addHostOption makes `--host HOST` send the whole command line to the same program on that host, so a
// verb needs no code for hosts. It has only to read its input from command.InOrStdin, or name it with `-`.
func addHostOption(root *cobra.Command, args []string) {
	options := root.PersistentFlags()
	options.String("host", "", "do it on `HOST`, which is reached with ssh")
	options.Bool(arrivedFlag[2:], false, "")
	options.Lookup(arrivedFlag[2:]).Hidden = true
	root.SetIn(onhost.Input(os.Stdin))

	cobra.EnableTraverseRunHooks = true
	root.PersistentPreRunE = func(command *cobra.Command, arguments []string) error {
		host, given := hostOf(command)
		if !given {
			return nil
		} else if err := link.CheckName(host); err != nil {
			return err
		} else if err := refuseAgents(); err != nil || command == root {
			return err
		}
		if command.Name() == "show" { // The window is on this machine.
			instance.Exit(instance.Show(paths.On(remote.NameFor(host), arguments[0])))
		}
		// These three are about whether Quay runs, so they get the host as it is.
		needsQuay := !slices.Contains([]string{"serve", "quit", "doctor"}, command.Name())
		status, err := runOnHost(command.Context(), host, append([]string{arrivedFlag}, args...), needsQuay)
		if err != nil {
			fmt.Fprintf(os.Stderr, "quay: %s: %v\n", host, err)
			status = unreachedStatus
		}
		os.Exit(status)
		return nil
	}
	addHostCompletions(root, args)
}

// hostOf is the host that a command is for. An empty name counts as given: a script's unset variable must not mean this machine.
func hostOf(command *cobra.Command) (host string, given bool) {
	options := command.Root().PersistentFlags()
	return options.Lookup("host").Value.String(), options.Changed("host") && !options.Changed(arrivedFlag[2:])
}

// refuseAgents asks this machine's Quay, since a host cannot see who started ssh.
func refuseAgents() error {
	if _, err := call(instance.VersionVerb, control.None{}); control.IsRefusal(err) {
		return err
	}
	return nil
}

func runOnHost(ctx context.Context, host string, args []string, needsQuay bool) (int, error) {
	command := link.Command{Args: args, NeedsQuay: needsQuay, Input: func() io.Reader { return os.Stdin }, Output: os.Stdout, Errors: os.Stderr}
	cols, rows, err := term.GetSize(os.Stdout.Fd())
	if err != nil || !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(os.Stderr.Fd()) {
		return terminalLogin(host).Run(ctx, command)
	}
	var before *term.State
	resized := make(chan link.Size)
	command.Size, command.Term, command.Resized = &link.Size{Cols: cols, Rows: rows}, os.Getenv("TERM"), resized
	command.Input = func() io.Reader {
		before, _ = term.MakeRaw(os.Stdin.Fd()) // If it fails, keys arrive a line at a time.
		go followSize(*command.Size, resized)
		return os.Stdin
	}
	status, err := terminalLogin(host).Run(ctx, command)
	if before != nil {
		if err != nil {
			// The verb had no chance to undo its screen, cursor, colours, mouse and keyboard modes.
			fmt.Print("\x1b[?1049;1000;1002;1003;1004;1006;2004;1l\x1b[?25h\x1b[<u\x1b[m\r\n")
		}
		err = errors.Join(err, term.Restore(os.Stdin.Fd(), before))
	}
	return status, err
}

// followSize polls, because Windows has no signal for it.
func followSize(last link.Size, resized chan<- link.Size) {
	for range time.Tick(100 * time.Millisecond) {
		if cols, rows, err := term.GetSize(os.Stdout.Fd()); err == nil && last != (link.Size{Cols: cols, Rows: rows}) {
			last = link.Size{Cols: cols, Rows: rows}
			resized <- last
		}
	}
}

// terminalLogin leaves ssh's questions to the terminal. Naming a host is the consent to install there.
func terminalLogin(host string) link.Login {
	return link.Login{
		Host: host,
		Consent: func(_ context.Context, install link.Install) bool {
			fmt.Fprintln(os.Stderr, install.Sentence())
			return true
		},
		Report: func(state link.State) {
			if state.Phase != link.Uploading || !term.IsTerminal(os.Stderr.Fd()) {
				return
			}
			fmt.Fprintf(os.Stderr, "\rCopying Quay to %s: %d%%", host, 100*state.Sent/max(state.Total, 1))
			if state.Sent == state.Total {
				fmt.Fprintln(os.Stderr)
			}
		},
	}
}

func completeHosts(*cobra.Command) []cobra.Completion {
	return slices.DeleteFunc(link.Names(), func(name string) bool { return !plainWord.MatchString(name) })
}

// addHostCompletions has a host complete the arguments of the verbs that are for it.
func addHostCompletions(root *cobra.Command, args []string) {
	_ = root.RegisterFlagCompletionFunc("host", func(command *cobra.Command, _ []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return completeHosts(command), cobra.ShellCompDirectiveNoFileComp
	}) // The option exists.
	if len(args) == 0 || !strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		return
	}
	var walk func(*cobra.Command)
	walk = func(command *cobra.Command) {
		if local := command.ValidArgsFunction; local != nil {
			command.ValidArgsFunction = func(command *cobra.Command, before []string, word string) ([]cobra.Completion, cobra.ShellCompDirective) {
				host, given := hostOf(command)
				if !given {
					return local(command, before, word)
				} else if command == root || refuseAgents() != nil {
					return nil, cobra.ShellCompDirectiveNoFileComp
				}
				return askHostToComplete(host, slices.Insert(slices.Clone(args), 1, arrivedFlag)), cobra.ShellCompDirectiveNoFileComp
			}
		}
		for _, below := range command.Commands() {
			walk(below)
		}
	}
	walk(root)
}

// askHostToComplete never asks for a password, installs or starts anything.
func askHostToComplete(host string, args []string) []cobra.Completion {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	answers, output := io.Pipe()
	defer answers.Close()
	go func() {
		login := link.Login{Host: host, Unattended: true, Consent: func(context.Context, link.Install) bool { return false }}
		_, err := login.Run(ctx, link.Command{Args: args, Input: func() io.Reader { return strings.NewReader("") }, Output: output, Errors: io.Discard})
		output.CloseWithError(err)
	}()
	said, _ := io.ReadAll(io.LimitReader(answers, 64<<10)) // What came before a failure is as good.
	return plainCompletions(string(said))
}

// plainCompletions keeps what is safe in a shell's eval.
func plainCompletions(said string) (offered []cobra.Completion) {
	for line := range strings.SplitSeq(said, "\n") {
		if word, description, _ := strings.Cut(line, "\t"); plainWord.MatchString(word) {
			offered = append(offered, described(word, description))
		}
	}
	return offered
}
