// Package status works out what an agent is doing from the signals that its
// CLI gives: OSC 7501 reports, and whatever the CLI's driver makes of the rest.
// It knows no CLI, no terminal and no bus.
package status

import "strings"

// Status is what a panel's program is doing. The words are part of the command
// line's and the MCP tools' output.
type Status string

const (
	Starting Status = "starting"
	Idle     Status = "idle"
	Working  Status = "working"
	Waiting  Status = "waiting" // on the user
	Error    Status = "error"   // the last turn failed
	Exited   Status = "exited"
	Unknown  Status = "unknown" // the CLI gives no signal
)

// NeedsUser reports whether the agent cannot go on without the user.
func (s Status) NeedsUser() bool { return s == Waiting || s == Error }

// State is a status with what is known around it. States compare with ==.
type State struct {
	Status Status
	// Reason says what a Waiting agent waits for, or why a turn failed.
	Reason string
	// Presumed marks a Waiting that rests on silence at start-up, not on a report.
	Presumed bool
	// Finished tells an Idle that followed a complete turn from one that
	// followed start-up or an interrupt.
	Finished bool
	// Turns counts the turns begun, so that a reader who sees only the latest
	// State still notices a turn that came and went.
	Turns int
	// Task is the first line of the latest prompt, and Tool the tool in use.
	Task, Tool string
	// TaskBefore is set while Task is a message from Quay itself, such as the one after an undo.
	TaskBefore string `json:",omitempty"`
	// Doing says what the tool does: "Running make".
	Doing string
	// SessionID names the CLI's own conversation, for resuming it.
	SessionID string
}

// OwnTask is the latest task that did not come from Quay itself, or "" if that is not known.
func (s State) OwnTask() string {
	if s.isToldByQuay() {
		return s.TaskBefore
	}
	return s.Task
}

func (s State) isToldByQuay() bool { return strings.HasPrefix(s.Task, "[from Quay #") }

// Notice opens a message from Quay that asks for nothing.
const Notice = "Notice: "

// IsNotified reports whether the latest prompt is such a message, whose answer is only an acknowledgement.
func (s State) IsNotified() bool {
	_, text, _ := strings.Cut(s.Task, "] ")
	return s.isToldByQuay() && strings.HasPrefix(text, Notice)
}

// IsGuessed reports whether the status rests on no signal, so that only the screen can tell what the agent does.
func (s State) IsGuessed() bool { return s.Status == Unknown || s.Presumed }

// Approvals says why an agent runs any command without asking. The zero value asks.
type Approvals struct {
	// ByMode is a mode that answers every request, which the user may leave in the session.
	ByMode bool
	// ByRule is a rule that allows the shell. The agent may still ask for other things.
	ByRule bool
}

// Skipped reports whether there is any reason.
func (a Approvals) Skipped() bool { return a.ByMode || a.ByRule }

// Answer is an agent's last words in a turn.
type Answer struct {
	// Prompts are what the turn was asked. They tie an answer to its question.
	Prompts []string
	// Anonymous is set when the CLI does not say what was asked.
	Anonymous bool
	Text      string
	// Provisional is set when the turn has not had its last word: background
	// tasks still run, or it was cut short.
	Provisional bool
}

// Session is what was seen of one conversation.
type Session struct {
	ID string
	// Task is the conversation's first prompt, whole.
	Task       string
	LastAnswer string
	// Files were edited by the agent's own tools, in first-touched order.
	Files []string
}
