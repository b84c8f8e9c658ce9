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
	// ApprovalHook is set once the user has agreed to a hook that the CLI will ask them to trust.
	ApprovalHook bool
	Form         Form
	Model        string
	// Flags are split on white space; quotes are passed on as they are.
	Flags string
	// SharedFlags go to any agent that has no model, no flags and no
	// entry in DefaultFlags. An empty entry there means no flags at all.
	SharedFlags  string
	DefaultFlags map[Kind]string
	Prompt       string
	// Images are files that go with Prompt, which has their paths.
	Images []string
	// Resume is the id of a session to reopen, or with Fork to go on from a copy of.
	Resume string
	Fork   bool
	// Moved is set if Dir may not be the folder in which that conversation began.
	Moved bool
	// InOwnWorktree is set if Dir is a worktree that the agent went to during that conversation.
	InOwnWorktree bool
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
	// ServerPort and ServerPassword are for a CLI that RunsServer. Their stored names are the keeper's protocol.
	ServerPort     int    `json:"OpenCodePort"`
	ServerPassword string `json:"OpenCodePassword"`
}

func (k Link) Connected() bool { return k.BridgePort != 0 }

func (k Link) URL(path string) string {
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
	Lacks     []status.Lack
	// Loaded, if set, must hold of the screen before the agent's word that it is ready counts.
	Loaded func(rows []string) bool
}

// Launch is the working state of one call to CLI.Launch. A CLI's functions read the machine through it alone.
type Launch struct {
	CLI CLI
	Options
	Host Host
	Link Link
	Env  *Environment
	// Notice becomes the Command's.
	Notice string
	// Relayed is set if the CLI gets the bridge's servers through RelayVerb.
	Relayed bool

	// alias is the command that the user's shell has for the CLI's program.
	alias      []string
	wrapper    wrapper
	previewing bool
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
	command.Env, command.Notice, command.Approvals = l.Env.list(), l.Notice, l.approvals()
	if c.Lacks != nil {
		command.Lacks = c.Lacks(l)
	}
	if c.Through != nil {
		if before := c.Through(l); before != nil {
			command.Path, command.Args = before[0], slices.Concat(before, []string{command.Path}, command.Args[1:])
		}
	}
	if c.IsAgent() && l.Prompt == "" {
		command.UnsentPrompt = options.Prompt
	}
	if slices.ContainsFunc(command.Args, c.Resume.isLoader) {
		command.Loaded = c.Resume.Loaded
	}
	if c.Resume.Store != nil {
		command.Transcripts = c.Resume.Store(l)
	} else if c.Resume.Begin != nil {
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

func (c CLI) prepare(options Options, host Host, link Link) *Launch {
	l := &Launch{CLI: c, Options: options, Host: host, Link: link}
	// A CLI that loads a conversation late would send the prompt without it.
	if !c.TakesPrompt() || (c.Resume.DropsPrompt || c.Resume.Loaded != nil && l.Fork) && l.Resume != "" {
		l.Prompt = ""
	}
	l.setEnvironment()
	return l
}

func (l *Launch) command() (Command, error) {
	if l.CLI.Program == "" {
		return l.shellCommand()
	}
	program, err := l.starter()
	if err != nil {
		return Command{}, err
	}
	l.Relayed = l.CLI.NeedsRelay != nil && (l.wrapper.mentionsExemptions() || l.CLI.NeedsRelay(l))
	if program.WithoutSkipFlag {
		l.SkipPermissions = false
	}
	if l.CLI.ThroughCmd && l.Host.Windows() {
		return l.npmShimCommand(program)
	}
	return l.direct(program, l.arguments())
}

// arguments gives everything after the program, in the specified order.
func (l *Launch) arguments() []string {
	if l.CLI.Arguments != nil {
		return slices.Concat(l.CLI.leading, l.CLI.Arguments(l))
	}
	return slices.Concat(l.CLI.leading, l.CLI.Subcommand, l.SkipFlag(), l.CustomFlags(), l.SessionArguments(), l.PromptArguments())
}

func (l *Launch) SkipFlag() []string {
	if !l.SkipPermissions || l.CLI.SkipFlag == "" {
		return nil
	}
	return []string{l.CLI.SkipFlag}
}

func (l *Launch) CustomFlags() []string {
	if l.Resume != "" {
		resumption := l.CLI.Resume
		if l.InOwnWorktree {
			resumption.Pickers = slices.Concat(resumption.Pickers, resumption.WorktreeFlags)
		}
		return resumption.withoutPickers(l.chosenFlags())
	}
	return l.chosenFlags()
}

// chosenFlags are the model and the user's flags, or else the project's defaults.
func (l *Launch) chosenFlags() []string {
	flags := strings.Fields(l.Flags)
	if model := strings.TrimSpace(l.Model); model != "" && l.CLI.IsAgent() {
		flags = slices.Insert(flags, 0, "--model", model)
	}
	if len(flags) > 0 {
		return flags
	}
	if own, ok := l.DefaultFlags[l.CLI.Kind]; ok || !l.CLI.IsAgent() {
		return strings.Fields(own)
	}
	return strings.Fields(l.SharedFlags)
}

func (l *Launch) PromptArguments() []string {
	if l.Prompt == "" {
		return nil
	}
	var flags []string
	prompt := l.Prompt
	for _, path := range l.Images {
		if l.CLI.ImageFlag != "" {
			flags = append(flags, l.CLI.ImageFlag+"="+path)
		} else if l.CLI.MentionsImages {
			prompt += "\n@\"" + path + `"`
		}
	}
	if flags != nil { // The flag may take several values, and the prompt for one of them.
		return append(flags, "--", prompt)
	}
	return l.CLI.Prompt(prompt)
}
