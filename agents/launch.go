package agents

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"quay/agents/status"
	"quay/agents/transcript"
)

// Options are the user's choices for one terminal.
type Options struct {
	// Dir is the folder that the program starts in.
	Dir             string
	SkipPermissions bool
	Model           string
	// Flags are split on white space; quotes are passed on as they are.
	Flags string
	// DefaultClaudeFlags go to any agent that has no model, no flags and no
	// entry in DefaultFlags. An empty entry there means no flags at all.
	DefaultClaudeFlags string
	DefaultFlags       map[Kind]string
	Prompt             string
	// Resume is the id of a session to reopen.
	Resume string
	// Moved is set if Dir may not be the folder in which that conversation began.
	Moved bool
	// LeftBehind is the conversation's file, if it surely began in another folder.
	LeftBehind string
	// NewSession is an unused id, for a CLI whose sessions Quay names.
	NewSession string
	// Command is the shell text that a Custom Command terminal runs.
	Command string
	// Argv, in place of Command, is a program that is run with no shell.
	Argv []string
	// Variables are the workspace's. They replace inherited ones, PATH too.
	Variables map[string]string
	// QuayVariables, such as QUAY_PORT, replace the workspace's.
	QuayVariables map[string]string
}

// Server is one of the bridge's MCP servers.
type Server struct {
	Name string // "quay"
	Path string // "/mcp"
}

// Link is how one terminal reaches the bridge. With no BridgePort, an agent
// starts without Quay's tools and hooks.
type Link struct {
	TerminalID string
	Token      string
	BridgePort int
	Servers    []Server
	// OpenCodePort and OpenCodePassword are for a CLI with OpenCodeEvents.
	OpenCodePort     int
	OpenCodePassword string
}

func (k Link) connected() bool { return k.BridgePort != 0 }

func (k Link) url(path string) string {
	return fmt.Sprintf("http://%s:%d%s", bridgeHost, k.BridgePort, path)
}

// Command is a process ready to start, with the fields of an exec.Cmd.
type Command struct {
	Path string
	Args []string // Args[0] is the program's name
	Env  []string
	// UnsentPrompt is a launch prompt that the command line could not carry.
	// The caller delivers it as a message once the agent is ready.
	UnsentPrompt string
	// Notice tells the user of a setting that the launch had to leave out.
	Notice string
	// Transcripts is where the agent's session can be found. Failing that, Session is its id if Quay named it.
	Transcripts transcript.Store
	Session     string
	// Approvals says whether the agent will ask before it acts.
	Approvals status.Approvals
	// Loaded, if set, must hold of the screen before the agent's word that it is ready counts.
	Loaded func(rows []string) bool
}

// launch is the working state of one call to Launch.
type launch struct {
	cli CLI
	Options
	host    Host
	link    Link
	env     *environment
	notice  string
	wrapper wrapper
	// relayed is set if the CLI gets the bridge's servers through RelayVerb.
	relayed bool
}

// Launch returns the process that starts a terminal of this kind.
func (c CLI) Launch(options Options, host Host, link Link) (Command, error) {
	if err := c.check(options); err != nil {
		return Command{}, err
	}
	l := c.prepare(options, host, link)
	command, err := l.command()
	if err != nil {
		return Command{}, err
	}
	command.Env, command.Notice, command.Approvals = l.env.list(), l.notice, l.approvals()
	if c.IsAgent() && l.Prompt == "" {
		command.UnsentPrompt = options.Prompt
	}
	if slices.ContainsFunc(command.Args, c.resume.isLoader) {
		command.Loaded = c.resume.loaded
	}
	if c.resume.store != nil {
		command.Transcripts = c.resume.store(l)
	} else if c.resume.begin != nil {
		command.Session = cmp.Or(options.Resume, options.NewSession)
	}
	return command, checkLimits(command, host.OS)
}

func (c CLI) check(o Options) error {
	switch {
	case o.Resume != "" && !c.CanResume():
		return fmt.Errorf("%s cannot resume a session; start a new one", c.Title)
	case strings.HasPrefix(o.Resume, "-"):
		return fmt.Errorf("%q is not a session id", o.Resume)
	case c.Kind == CustomCommand && strings.TrimSpace(o.Command) == "" && len(o.Argv) == 0:
		return errors.New("a Custom Command terminal needs a command to run")
	}
	return errors.Join(CheckVariables(o.Variables), CheckVariables(o.QuayVariables))
}

func (c CLI) prepare(options Options, host Host, link Link) *launch {
	l := &launch{cli: c, Options: options, host: host, link: link}
	// OpenCode does not submit --prompt when it reopens a session.
	if !c.TakesPrompt() || c.Kind == OpenCode && l.Resume != "" {
		l.Prompt = ""
	}
	l.setEnvironment()
	return l
}

func (l *launch) command() (Command, error) {
	if l.cli.program == "" {
		return l.shellCommand()
	}
	program, err := l.executable()
	if err != nil {
		return Command{}, err
	}
	l.wrapper = l.readWrapper(program)
	l.relayed = l.cli.needsRelay != nil && (l.wrapper.mentionsExemptions() || l.cli.needsRelay(l))
	if program.withoutSkipFlag {
		l.SkipPermissions = false
	}
	if l.cli.throughCmd && l.host.windows() {
		return l.npmShimCommand(program)
	}
	return l.direct(program, l.arguments())
}

// arguments gives everything after the program, in the specified order.
func (l *launch) arguments() []string {
	if l.cli.arguments != nil {
		return l.cli.arguments(l)
	}
	return slices.Concat(l.cli.subcommand, l.skipFlag(), l.customFlags(), l.sessionArguments(), l.promptArguments())
}

func (l *launch) skipFlag() []string {
	if !l.SkipPermissions || l.cli.SkipFlag == "" {
		return nil
	}
	return []string{l.cli.SkipFlag}
}

func (l *launch) customFlags() []string {
	if l.Resume != "" {
		return l.cli.resume.withoutPickers(l.chosenFlags())
	}
	return l.chosenFlags()
}

// chosenFlags are the model and the user's flags, or else the project's defaults.
func (l *launch) chosenFlags() []string {
	flags := strings.Fields(l.Flags)
	if model := strings.TrimSpace(l.Model); model != "" && l.cli.IsAgent() {
		flags = slices.Insert(flags, 0, "--model", model)
	}
	if len(flags) > 0 {
		return flags
	}
	if own, ok := l.DefaultFlags[l.cli.Kind]; ok || !l.cli.IsAgent() {
		return strings.Fields(own)
	}
	return strings.Fields(l.DefaultClaudeFlags)
}

func (l *launch) promptArguments() []string {
	if l.Prompt == "" {
		return nil
	}
	return l.cli.prompt(l.Prompt)
}
