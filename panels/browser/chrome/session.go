package chrome

import (
	"context"
	"io"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// firstPostID keeps the ids of posted commands clear of chromedp's, which count
// from one. Chrome takes 32-bit ids.
const firstPostID = 1 << 30

// Session is one of Quay's own sessions, for use with cdp.Call.
//
// Each is a chromedp client over its share of the pipe. chromedp's tab contexts
// are not used: they attach after a page has started, too late to guard a popup,
// and mirror the whole DOM of every page.
type Session struct {
	*chromedp.Browser
	ID   target.SessionID
	Conn *Conn

	replies chan *cdproto.Message
	events  *Queue[*cdproto.Message]
	done    chan struct{}

	mu       sync.Mutex
	handlers map[string]func(jsonv2.Value)
	posted   int64
}

// Session takes over an attached session.
func (c *Conn) Session(id target.SessionID) *Session {
	s := &Session{
		ID: id, Conn: c,
		replies:  make(chan *cdproto.Message, 16),
		done:     make(chan struct{}),
		handlers: map[string]func(jsonv2.Value){},
	}
	s.events = NewQueue(s.handle)
	// With a transport given, chromedp has nothing to fail at.
	s.Browser, _ = chromedp.NewBrowserTransport(context.Background(), link{s})
	c.Route(id, link{s})
	return s
}

// PageParts selects the targets that belong to one page alone, which service and
// shared workers do not. It must name every kind that Chrome pauses for a client
// that waits on new targets: one left out would stay paused.
func PageParts() target.Filter {
	return target.Filter{{Type: "iframe"}, {Type: "worker"}, {Type: "worklet"}}
}

// Done is closed when the session has ended.
func (s *Session) Done() <-chan struct{} { return s.done }

// On sets the handler of an event. A session's handlers run one at a time, in
// Chrome's order. They must not wait for the page: it stands still while it
// shows a dialog, and the dialog is itself an event.
func On[E any](s *Session, event cdp.Event[E], handler func(E)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[event.Method] = func(params jsonv2.Value) {
		if value, err := Decode[E](params); err == nil {
			handler(value)
		}
	}
}

// Post sends a command without waiting, and discards its reply. It never blocks.
func Post[P, R any](s *Session, command cdp.Command[P, R], params P) {
	s.mu.Lock()
	s.posted++
	id := firstPostID + s.posted%firstPostID
	s.mu.Unlock()
	s.Conn.Send(&cdproto.Message{ID: id, SessionID: s.ID, Method: cdproto.MethodType(command.Method), Params: Encode(params)})
}

func (s *Session) handle(event *cdproto.Message) {
	s.mu.Lock()
	handler := s.handlers[string(event.Method)]
	s.mu.Unlock()
	if handler != nil {
		handler(event.Params)
	}
}

// link joins a session to the pipe (as a Receiver) and to chromedp (as a Transport).
type link struct{ *Session }

func (l link) Receive(msg *cdproto.Message) {
	switch {
	case msg.SessionID != l.ID: // a child that nobody has taken over
	case msg.Method != "":
		l.events.Push(msg)
	case msg.ID < firstPostID:
		msg.SessionID = ""
		l.replies <- msg
	}
}

func (l link) Detached(id target.SessionID) {
	if id == l.ID {
		close(l.done)
		close(l.replies)
	}
}

func (l link) Read(_ context.Context, msg *cdproto.Message) error {
	reply, ok := <-l.replies
	if !ok {
		return io.EOF
	}
	*msg = *reply
	return nil
}

func (l link) Write(_ context.Context, msg *cdproto.Message) error {
	msg.SessionID = l.ID
	l.Conn.Send(msg)
	return nil
}

func (link) Close() error { return nil }
