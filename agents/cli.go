// Package agents describes the programs that Quay starts in a terminal and
// turns a choice of one into a command line and an environment.
//
// A launch is a pure function of its arguments, so that one system's tests
// cover the command lines of all three.
package agents

import "quay/agents/status"

// Kind names a sort of terminal, as `quay new KIND` takes it.
type Kind string

// The built-in kinds.
const (
	Claude        Kind = "claude"
	Codex         Kind = "codex"
	OpenCode      Kind = "opencode"
	Antigravity   Kind = "antigravity"
	Pi            Kind = "pi"
	Gemini        Kind = "gemini"
	Grok          Kind = "grok"
	Aider         Kind = "aider"
	Kiro          Kind = "kiro"
	Copilot       Kind = "copilot"
	Shell         Kind = "shell"
	PowerShell    Kind = "powershell"
	CustomCommand Kind = "command"
	Archon        Kind = "archon"
)

// Level is how far a terminal takes part in the bus.
type Level int

// Each level can do all that the ones before it can.
const (
	OffBus    Level = iota // never a target: shells, commands and Archon
	Listener               // receives messages
	Responder              // also replies
	FullPeer               // also has Quay's tools
)

// String gives the level's name, which is empty off the bus.
func (l Level) String() string {
	return [...]string{"", "listener", "responder", "full peer"}[l]
}

// Signals is the set of sources that a CLI's status comes from.
type Signals uint

// The sources of status.
const (
	// OSC7501 means that the CLI always reports through OSC 7501, so silence
	// after launch means that it is not ready. Any terminal may send a report.
	OSC7501 Signals = 1 << iota
	// ClaudeHooks are posted by Quay's Claude Code plugin.
	ClaudeHooks
	// CodexNotify is the turn-end call to the quay-codex-notify verb.
	CodexNotify
	// OpenCodeEvents is the event stream of the server on Link.OpenCodePort.
	OpenCodeEvents
	// GeminiTitle is the state that Gemini CLI puts in the window title.
	GeminiTitle
	// AnswerInOSC7501 means that the msg of a done report is the turn's answer.
	AnswerInOSC7501
)

// Has reports whether s holds every signal of other.
func (s Signals) Has(other Signals) bool { return s&other == other }

// Model is one choice of model in the New Terminal dialog.
type Model struct {
	ID    string // the value of --model
	Title string
}

// CLI describes one kind of terminal.
type CLI struct {
	Kind    Kind
	Title   string
	Level   Level
	Signals Signals
	// Models are suggestions: any other id is passed on too.
	Models []Model
	// SkipFlag is what Skip Permissions adds; empty when the CLI has none.
	SkipFlag string
	// Install is a sentence on how to get the program.
	Install string

	// Busy, for a CLI that gives no signals, reads from its screen that a turn is running.
	Busy func(rows []string) bool
	// StoredAnswer, if set, reads an answer that was not reported from the conversation's file.
	StoredAnswer status.AnswerReader

	// program is the executable's name without ".exe". It is empty for the
	// shells, whose program depends on the system.
	program string
	// locate finds a program that is not simply looked up on PATH.
	locate func(*launch) (executable, bool)
	// subcommand comes straight after the program.
	subcommand []string
	// prompt places the launch prompt; nil when the CLI takes none.
	prompt promptForm
	resume resumption
	// arguments replaces the usual order of the command line.
	arguments func(*launch) []string
	// environment sets the variables that only this CLI gets.
	environment func(*launch)
	// approvals reads from the flags, the variables and the CLI's own files whether it will ask.
	approvals func(*launch) status.Approvals
	// needsRelay reports that the CLI would reach the bridge through a proxy, whatever it inherits.
	needsRelay func(*launch) bool
	// throughCmd marks the npm shims that Windows starts through cmd.exe.
	throughCmd bool
}

// IsAgent reports whether the terminal runs an agent, and so is on the bus.
func (c CLI) IsAgent() bool { return c.Level != OffBus }

// TakesPrompt reports whether a launch prompt can go on the command line.
func (c CLI) TakesPrompt() bool { return c.prompt != nil }
