package term

import "time"

// Event is something that the program told the terminal, or that the user typed.
// Anything that can print can forge the program's events, so none may grant anything.
type Event interface{ event() }

// State is what a program says it is doing.
type State string

// The states of OSC 7501.
const (
	StateIdle    State = "idle"
	StateWorking State = "working"
	StateDone    State = "done"
	StateBlocked State = "blocked"
	StateError   State = "error"
	StateClear   State = "clear"
)

// StatusEvent is a program status report (OSC 7501). It replaces the last one with its ID.
type StatusEvent struct {
	State State
	// ID is empty for the program itself, and else names one of its subtasks.
	ID  string
	App string
	// Kind is what a blocked program waits for: "permission", "question", "auth" or "".
	Kind     string
	Title    string
	Message  string
	Progress int // 0 to 100, or -1 if none was given
}

// TitleEvent is a new window title (OSC 0 and 2).
type TitleEvent struct{ Title string }

// BellEvent is the bell. One write rings it at most once.
type BellEvent struct{}

// NotificationEvent asks for a desktop notification (OSC 9 and 777).
type NotificationEvent struct{ Title, Body string }

// DirectoryEvent is the program's working directory (OSC 7). Host may be another machine's.
type DirectoryEvent struct{ Host, Path string }

// ClipboardEvent asks to put text on the clipboard (OSC 52).
type ClipboardEvent struct{ Text string }

// PromptMark is a point in a shell's cycle.
type PromptMark byte

// The marks of OSC 133.
const (
	PromptStart  PromptMark = 'A'
	CommandStart PromptMark = 'B'
	OutputStart  PromptMark = 'C'
	CommandEnd   PromptMark = 'D'
)

// PromptEvent is a shell's mark (OSC 133).
type PromptEvent struct {
	Mark     PromptMark
	ExitCode int // with CommandEnd; -1 if none was given
}

// InputKind says how the user's input was made.
type InputKind uint8

// The kinds of input, one for each of Terminal's Key, Text, Paste and Type.
const (
	InputKey InputKind = iota
	InputText
	InputPaste
	InputRaw
)

// InputEvent is input from the user. It is raised before its bytes are queued.
type InputEvent struct {
	Kind InputKind
	Key  KeyEvent // for InputKey; never a release
	Text string   // for the other kinds
	// Queue queues the bytes at once, for a listener that orders them among its own Sends.
	// Otherwise they are queued when it returns.
	Queue func() error
	// Withhold keeps the bytes from the program, for a listener that takes them over. It may call Queue later.
	Withhold func()
	// HeldSince is set for input that was held back, and so was typed at some time since then.
	HeldSince time.Time
}

func (StatusEvent) event()       {}
func (TitleEvent) event()        {}
func (BellEvent) event()         {}
func (NotificationEvent) event() {}
func (DirectoryEvent) event()    {}
func (ClipboardEvent) event()    {}
func (PromptEvent) event()       {}
func (InputEvent) event()        {}
