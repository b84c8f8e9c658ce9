package api

import (
	"time"

	"quay/agents"
)

// Activity is what a terminal's program has lately said and done. Its texts are masked.
type Activity struct {
	// Answer is an agent's last answer. It is cut short past MaxAnswerBytes.
	Answer string
	// AnswerIsOld is set once another turn has begun.
	AnswerIsOld bool
	// Completed is set from the end of a whole turn until the next begins. Unlike Finished, it outlasts a quit.
	Completed bool
	// Request is the oldest open approval in one line: "Run go test ./...".
	Request string
	// QuietSince is set while a working agent has shown nothing new for some minutes. It is when it last did.
	QuietSince time.Time
	// ExitCode is nil while the program runs, and if its status is not known.
	ExitCode *int
	// Running is the command that a shell has in the foreground.
	Running string
	// TypedAgent stands in place of Running if that command is an agent.
	TypedAgent agents.Kind
	// Failure is how a shell's last command ended, if it failed and no other has begun.
	Failure CommandFailure
}

// CommandFailure is a shell's command that ended with a status other than 0. Command is empty if it was too brief to be seen.
type CommandFailure struct {
	Command string `json:"command,omitempty"`
	Code    int    `json:"code"`
}

// MaxAnswerBytes bounds what one agent adds to each snapshot and to the workspace's file.
const MaxAnswerBytes = 64 << 10

// LatestAnswer is the answer to the latest turn, or "" if that has none.
func (a *Activity) LatestAnswer() string {
	if a.AnswerIsOld {
		return ""
	}
	return a.Answer
}
