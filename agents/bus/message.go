package bus

import (
	"fmt"
	"time"
)

// Limits of the bus.
const (
	MaxMessageBytes = 100 << 10
	MaxQueued       = 200 // messages waiting for one agent
	// MaxChain is how many messages may follow one another, each sent from the
	// turn that the one before began, before the user is asked.
	MaxChain = 20
)

// Stage is how far a message has come.
type Stage string

const (
	Queued    Stage = "queued"
	Delivered Stage = "delivered"
	Answered  Stage = "answered"
	Failed    Stage = "failed"
)

// Gate is a question to the user that keeps a message queued.
type Gate int

const (
	NoGate Gate = iota
	// Escalation: an agent that must ask permission wrote to one that need not.
	Escalation
	// LongChain: the message is past MaxChain.
	LongChain
	// Forgotten: the message was written for a conversation that its agent could not resume.
	Forgotten
	// Unfinished: the user typed it while its agent started, and Quay quit before their Enter.
	Unfinished
)

// Party is a sender or a target. The user and Quay have a name and no ID.
type Party struct{ ID, Name string }

// The senders that are not agents.
var (
	User = Party{Name: "the user"}
	Quay = Party{Name: "Quay"}
)

// Message is one entry of the trail.
type Message struct {
	Number   int
	Project  string
	From, To Party
	Text     string
	Sent     time.Time
	// ReplyTo is the number of the message that this one answers, or 0.
	ReplyTo int
	Stage   Stage
	// Note says why a queued message is held, why one failed, or why a
	// delivered one will get no answer.
	Note  string
	Gate  Gate
	Reply string
	// Stranded is set on a message that failed only because its agent stopped before it was typed.
	Stranded bool `json:",omitempty"`
}

// queuedMessage is a Message with what the bus needs to see it through.
type queuedMessage struct {
	Message
	depth int
	// settled is closed when nothing more will happen to the message.
	settled chan struct{}
	// replyPromised is set once the sender has been told that the reply will come later.
	replyPromised bool
	// forced is set when the user asks for delivery despite a draft or an error.
	forced bool
	// escaped, once it is set, is Text with the mentions that lead out through a link made text.
	escaped string
	// awaited is set if its sender waited to hear what became of it.
	awaited bool
	// requeued is the record that would undo its failure, should its agent's end prove part of a shutdown.
	requeued *Record
	// recovered is set on a message of an earlier bus.
	recovered bool
	// These are as in Record.
	step                       Step
	wanted, senderSkips, stale bool
}

func (msg *queuedMessage) isSettled() bool {
	select {
	case <-msg.settled:
		return true
	default:
		return false
	}
}

// Result is how a Send ended.
type Result struct {
	Message
	// Pending is set when the reply will reach the sender later, as a message.
	Pending bool
}

// Sentence tells the sender what became of its message.
func (r Result) Sentence() string {
	var sentence string
	switch r.Stage {
	case Answered:
		return fmt.Sprintf("%s answered message #%d:\n\n%s", r.To.Name, r.Number, r.Reply)
	case Failed:
		return fmt.Sprintf("Message #%d to %s failed: %s.", r.Number, r.To.Name, r.Note)
	case Queued:
		sentence = fmt.Sprintf("Message #%d to %s is queued", r.Number, r.To.Name)
	case Delivered:
		sentence = fmt.Sprintf("Message #%d was delivered to %s", r.Number, r.To.Name)
	}
	if r.Note != "" {
		sentence += ": " + r.Note
	}
	if r.Pending {
		return sentence + ". The reply is pending, and will reach you as a message after your turn ends. Do not send this again or poll for it."
	}
	return sentence + "."
}
