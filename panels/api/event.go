package api

import "time"

// Event is something that happened to a panel. A snapshot shows only how things
// stand, so a reader of snapshots can miss a short turn; a reader of events cannot.
type Event struct {
	Time    time.Time `json:"time"`
	Type    EventType `json:"type"`
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Project string    `json:"project"`
	Host    string    `json:"host"`
	// Text is the task, the question, the error or the way that the program ended.
	Text string `json:"text"`
}

// EventType is what happened.
type EventType string

// The types of event.
const (
	EventOpened   EventType = "opened"
	EventWorking  EventType = "working"
	EventNeedsYou EventType = "needs_you"
	EventDone     EventType = "done"
	EventFailed   EventType = "failed"
	EventExited   EventType = "exited"
	EventClosed   EventType = "closed"
)

// MaxUnreadEvents is how far a reader of events may fall behind before it is dropped.
const MaxUnreadEvents = 4096
