package agents

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"quay/agents/status"
	"quay/agents/transcript"
)

// A Driver follows one running program: it turns the CLI's signals into calls on a status.Tracker,
// and carries the user's decisions back. A driver embeds DefaultDriver and replaces what it needs.
//
// Fields that a driver touches only while it has the tracker need no lock of their own. A Quay that
// takes over a live program makes a new driver, so what must outlast that belongs in the tracker.
type Driver interface {
	// Report takes an OSC 7501 record, and Title the window's title. Both are
	// called as if inside Panel.Update, and must not block.
	Report(*status.Tracker, status.Report)
	Title(*status.Tracker, string)
	// Post takes what the CLI sent to the bridge. It may block until ctx ends, as for an approval,
	// and several may run at once. An error means that the payload is malformed.
	Post(context.Context, Post) (Reply, error)
	// Run is called once, on a goroutine of its own. ctx ends with the program.
	Run(context.Context)
}

// A Forker is a Driver that has its running program copy a conversation.
type Forker interface {
	// Fork returns the id of a copy that works in dir, and can be resumed there. It blocks.
	Fork(ctx context.Context, session, dir string) (string, error)
}

// Program is a running CLI, as its driver is given it.
type Program struct {
	Panel
	Link Link
	// These are the options that it was started with.
	SkipPermissions, ApprovalHook bool
	Form                          Form
	// Args is its command line, unless an earlier Quay started it.
	Args []string
	// PID is the terminal's own process, which may be a wrapper. Started is when this Quay began to follow it.
	PID     int
	Started time.Time
	// Store is where the CLI keeps its conversations.
	Store transcript.Store
	// Stirred has a value once the program has drawn something or changed its state.
	Stirred <-chan struct{}
	// Screen gives the rows that the program shows. It is called outside Update.
	Screen func() []string
}

// Panel is what a driver may do to the panel that its program runs in.
type Panel interface {
	// Update calls change under the panel's lock and publishes the result. It does
	// nothing once the program has ended.
	Update(change func(*status.Tracker))

	// The next five are called inside Update.

	// Ask shows the user a request. await, which is called outside Update, blocks until they
	// decide. It gives Undecided if the request is withdrawn or its context ends.
	Ask(key string, request status.Request) (await func(context.Context) status.Verdict)
	// Withdraw takes away a request that was settled elsewhere.
	Withdraw(key string)
	// MovedTo says from which folder the agent now reads relative paths.
	MovedTo(dir string)
	// SetSkipsPermissions says whether the agent now runs commands without asking.
	SetSkipsPermissions(bool)
	// ConfirmSession says that the tracker's session is the CLI's own word, and need not be sought on disk.
	ConfirmSession()

	// The rest are called outside it.

	// Name is what the user calls the panel.
	Name() string
	// Folders gives the panel's folder, and those that it had before its project moved.
	Folders() (dir string, former []string)
	// MissedBrief is memory's brief, if the prompt that has just been given is the first of a session that lacks it.
	MissedBrief() string
	// Notice tells the user a sentence.
	Notice(text string)
}

// Post is one payload that a CLI sent to the bridge.
type Post struct {
	Payload []byte
	// PID is the CLI's process, or 0 if that is not known.
	PID int
}

// Reply answers a Post.
type Reply struct {
	// Body is sent as JSON. Nil is an empty object.
	Body any
	// AwaitTools holds the reply back until the CLI has listed Quay's tools, so that its first turn has them.
	AwaitTools bool
}

// Verb is a hidden verb of Quay's executable that posts one payload to the bridge.
type Verb struct {
	Name string
	// InArgument is set if the payload is the verb's one argument. Otherwise it is
	// the standard input, and the reply goes to the standard output.
	InArgument bool
	// Timeout is zero where the CLI sets the limit.
	Timeout time.Duration
	// PID, if set, finds the process of the CLI that ran the verb.
	PID func() int
	// Beside, if set, runs the command of the user's that the verb stands in for. The output is then its alone.
	Beside func(payload []byte, output io.Writer) error
	// Run, if set, is the whole of a verb that posts nothing.
	Run func(args []string) error
}

// DefaultDriver follows OSC 7501, which any program may send, and nothing else.
type DefaultDriver struct{}

func (DefaultDriver) Report(t *status.Tracker, report status.Report) { t.Report(report) }

func (DefaultDriver) Title(*status.Tracker, string) {}

func (DefaultDriver) Post(_ context.Context, post Post) (Reply, error) {
	return Reply{}, json.Unmarshal(post.Payload, &struct{}{})
}

func (DefaultDriver) Run(context.Context) {}

// NewDriver returns the CLI's driver for a program that has just started or been taken over.
func (c CLI) NewDriver(program Program) Driver {
	if c.Driver == nil {
		return DefaultDriver{}
	}
	return c.Driver(program)
}

// NewTracker returns the tracker of a program that is about to start.
func (c CLI) NewTracker() *status.Tracker {
	return status.NewTracker(c.Driver != nil && !c.MayBeSilent)
}
