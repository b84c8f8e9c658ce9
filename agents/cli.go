// Package agents describes the programs that Quay starts in a terminal and
// turns a choice of one into a command line and an environment. A Driver follows
// the program once it runs. What is known of each CLI is in a package below this
// one, and package catalog lists them.
//
// A launch is a pure function of its arguments, so that one system's tests
// cover the command lines of all three.
package agents

import (
	"quay/agents/status"
	"quay/agents/transcript"
)

// Kind names a sort of terminal, as `quay new KIND` takes it.
type Kind string

// The kinds that run a shell. Every other is named by its own package.
const (
	Shell         Kind = "shell"
	PowerShell    Kind = "powershell"
	CustomCommand Kind = "command"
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
	if l < OffBus || l > FullPeer { // A host may be of a later version.
		return ""
	}
	return [...]string{"", "listener", "responder", "full peer"}[l]
}

// Model is one choice of model in the New Terminal dialog.
type Model struct {
	ID    string // the value of --model
	Title string
}

// CLI describes one kind of terminal. Only Kind, Title and Program are needed.
type CLI struct {
	Kind  Kind
	Title string
	Level Level
	// Models are suggestions: any other id is passed on too.
	Models []Model
	// SkipFlag is what Skip Permissions adds; empty when the CLI has none.
	SkipFlag string
	// Install is a sentence on how to get the program.
	Install string

	// Program is the executable's name without ".exe". It is empty for the
	// shells, whose program depends on the system.
	Program string
	// Locate finds a program that is not simply looked up on PATH.
	Locate func(*Launch) (Executable, bool)
	// ThroughCmd marks the npm shims that Windows starts through cmd.exe.
	ThroughCmd bool
	// Subcommand comes straight after the program.
	Subcommand []string
	// Prompt places the launch prompt; nil when the CLI takes none.
	Prompt PromptForm
	// ImageFlag, for a CLI that has one, is joined to the path of each image that goes with the prompt.
	// MentionsImages is set for one that attaches an image which the prompt names after an @.
	ImageFlag      string
	MentionsImages bool
	Resume         Resumption
	// Arguments replaces the usual order of the command line.
	Arguments func(*Launch) []string
	// Environment sets the variables that only this CLI gets.
	Environment func(*Launch)
	// CleanInherited removes, for every kind of terminal, what Quay inherits when it is started from inside this CLI.
	CleanInherited func(*Environment)
	// Approvals reads from the flags, the variables and the CLI's own files whether it will ask.
	Approvals func(*Launch) status.Approvals
	// NeedsRelay reports that the CLI would reach the bridge through a proxy, whatever it inherits.
	NeedsRelay func(*Launch) bool
	// WritePlugin writes the files that the CLI loads into a folder under parent, and returns
	// that folder for Host.PluginDir. It comes before each launch that has a bridge.
	WritePlugin func(parent, executable string) (string, error)
	// RunsServer asks for a Link.ServerPort and a Link.ServerPassword.
	RunsServer bool
	// Through gives a command that goes before the program's own, if the launch needs one.
	Through func(*Launch) []string
	// Refused chooses another form for a program that exited before its first turn. Its status may be 0.
	// lastWords is its screen without white space, so that no wrapping hides a word.
	Refused func(lastWords string, form Form) (Retry, bool)
	// Lacks reads from the flags and the CLI's own files which abilities it will be without.
	Lacks func(*Launch) []status.Lack
	// Oldest is the oldest version that is known to give signals. Only `quay doctor` goes by it.
	Oldest string

	// Driver makes what follows one running program. It is nil for a CLI that gives no signals.
	// One that has a driver is not ready until it has signalled.
	Driver func(Program) Driver
	// MayBeSilent is set if that does not hold: the CLI is unknown until it signals, which it may never do.
	MayBeSilent bool
	// Verbs are those of Quay's executable that the CLI runs to post to its driver.
	Verbs []Verb
	// AnnouncesPrompts is set if the driver learns each prompt, and its conversation, as the turn
	// starts. For any other CLI, Quay goes by what was typed and by the conversations' files.
	AnnouncesPrompts bool
	// NamesSessionInCalls is set if the CLI's calls to Quay's tools carry the id of their conversation.
	NamesSessionInCalls bool
	// ShortPastes is set for a CLI that tells its model to distrust a long paste.
	ShortPastes bool
	// AttachesEscaped is set for a CLI that attaches the file of a mention even after a backslash.
	AttachesEscaped bool
	// DropsEarlyEnter is set for a CLI that takes text, and ignores Enter, until it has loaded.
	DropsEarlyEnter bool
	// StaysInFolder is set for a CLI that works only in the folder where a conversation began, even once that is gone.
	StaysInFolder bool
	// HeldByServer is set for a CLI that, started by hand, leaves its conversation open in a server that outlives it.
	HeldByServer bool
	// Busy, for a CLI that gives no signals, reads from its screen that a turn is running.
	Busy func(rows []string) bool
	// StoredAnswer reads an answer that was not reported from the conversation's file.
	StoredAnswer status.AnswerReader
	// Archive reads the prompts and answers in Resume.Store, for memory.
	Archive transcript.Archive
	// StoredFiles reads which files a conversation changed, for a CLI that does not report them.
	StoredFiles func(store transcript.Store, conversation string) []string

	// Variables are those of a [[cli]] in the settings, and likeProgram is the Program of the CLI that it is like.
	Variables   map[string]string
	likeProgram string
	// leading are the arguments of such a CLI's command. They go before all others.
	leading []string
	// cleaners are the CleanInherited of every CLI in the catalog.
	cleaners []func(*Environment)
}

// Form names one of a CLI's command lines. The zero Form is the usual one.
type Form string

// Retry is the form to try next. Lasting is set if it holds for the CLI's later launches too.
type Retry struct {
	Form    Form
	Lasting bool
}

// IsAgent reports whether the terminal runs an agent, and so is on the bus.
func (c CLI) IsAgent() bool { return c.Level != OffBus }

// TakesPrompt reports whether a launch prompt can go on the command line.
func (c CLI) TakesPrompt() bool { return c.Prompt != nil }

// TakesFlags reports whether the user's flags go on the command line. A shell takes none.
func (c CLI) TakesFlags() bool { return c.Program != "" }
