package api

import (
	"context"

	"quay/agents"
	"quay/agents/status"
)

// FoundCLI is a kind of terminal, and whether it can be started here.
type FoundCLI struct {
	Kind  agents.Kind
	Title string
	Level agents.Level
	// Path is empty if the program was not found, and Install says how to get it.
	Path, Install string
}

// IsAgent reports whether the terminal would run an agent.
func (c FoundCLI) IsAgent() bool { return c.Level != agents.OffBus }

// CLIs are the kinds of terminal that can be started.
type CLIs interface {
	// Catalog lists them, with the user's own.
	Catalog() agents.Catalog
	// Search looks again for their programs, on the shown project's PATH, and puts the result in the snapshot. It blocks.
	Search()
	// Preview is the command line that spec would run in an open project.
	Preview(spec Spec, project string) string
}

// Keyboard reads a terminal and types into it. Its methods block.
type Keyboard interface {
	// Read returns a terminal's rows as displayed, after its history if that is asked for.
	Read(reference string, history bool) ([]string, error)
	// Type sends bytes as the user's keys. A script cannot see what it would
	// approve, so it is refused while the panel waits for the user. note says so if the keys have to wait.
	Type(reference string, keys []byte) (note string, err error)
}

// Terminals is what the window does to terminal panels, beside using their surfaces.
type Terminals interface {
	// Relaunch starts an exited panel's program again in the same place, afresh or
	// resuming its conversation. The launch prompt is not given again. It blocks.
	Relaunch(id string, resume bool) error
	// ReopenAsAgent ends the agent that was typed into a shell, and resumes its conversation in a panel of its own. It blocks.
	ReopenAsAgent(id string) error
	// DismissResumeWarning takes away the pane's word that its agent was not resumed.
	DismissResumeWarning(id string)
	// GoOnAtReset has an agent that a usage limit has stopped told to go on once that limit is reset, or no longer.
	GoOnAtReset(id string, wanted bool) error
	// AddApprovalHook takes the offer in one of the agent's Lacks. Its CLI then asks the user to trust the hook. It blocks.
	AddApprovalHook(id string) error
	// SuggestCommand opens a shell with a command that Quay offers at its prompt, such as
	// the one that installs an agent. The shell takes the keyboard. It blocks.
	SuggestCommand(dir, name, command string) error
	// TypeCommandNow is the user's word that a shell is at a prompt which Quay does not recognise.
	TypeCommandNow(id string)
	// DropTypedCommand keeps a waiting command from being typed.
	DropTypedCommand(id string)
}

// Typed describes a shell that an agent opened.
type Typed struct {
	// By is the name that the agent had. It is empty for any other panel.
	By      string
	Command string
	Stage   TypedStage
}

// TypedStage is how far an agent's command has got.
type TypedStage int

// The stages of a typed command.
const (
	// TypedSettled means that there was no command, or the user has dealt with it.
	TypedSettled TypedStage = iota
	TypedWaiting            // for the shell's prompt
	TypedOverdue            // the same, for long enough to offer TypeCommandNow
	TypedAtPrompt
)

// Approval is a request of an agent's that the user can answer in Quay.
type Approval struct {
	ID int
	status.Request
}

// Approvals is where the user answers them.
type Approvals interface {
	// Decide with Undecided leaves the request to the CLI's own dialog.
	Decide(id int, decision status.Decision) error
	// DenyBecause is for a request that TakesReason.
	DenyBecause(id int, reason string) error
}

// AgentShells puts commands in front of the user.
type AgentShells interface {
	// Open opens the user's shell beside the agent, without the keyboard, and leaves command at its
	// prompt. No line end is ever sent, so nothing can run until the user presses Return. It blocks
	// until the shell has started, but not for the prompt.
	Open(command string) (id string, err error)
}

// AgentSignals takes what an agent's CLI posts about itself.
type AgentSignals interface {
	// Post gives a signal to the CLI's driver. For an approval it blocks until
	// the user decides, here or in the terminal, or ctx ends.
	Post(context.Context, Signal) (SignalReply, error)
}

// Signal is JSON in the CLI's own form. PID is the process that it is from, or 0 if that is not known.
type Signal struct {
	Payload []byte
	PID     int
}

// SignalReply is JSON for the CLI. With AwaitTools, it is to be held back until the CLI has listed Quay's tools.
type SignalReply struct {
	Body       []byte
	AwaitTools bool
}
