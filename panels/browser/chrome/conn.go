package chrome

import (
	"context"
	"errors"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// sessionNotFound is the code of Chrome's reply to a command for a session that
// has just ended. That reply names no session, so it would otherwise be taken
// for the answer to a command of the root session with the same id.
const sessionNotFound = -32001

// Receiver takes the messages of one session. Its methods run on the pipe's
// reader and must not block.
type Receiver interface {
	Receive(*cdproto.Message)
	// Detached says that the session has ended and nothing more will arrive.
	Detached(target.SessionID)
}

// Conn shares one pipe between sessions. Command ids are private to a session
// in Chrome, so routing by session id is all it takes for Quay's sessions and
// an agent's never to see each other's messages.
type Conn struct {
	outgoing *Queue[*cdproto.Message]

	mu     sync.Mutex
	routes map[target.SessionID]route // nil once the pipe has closed
}

type route struct {
	receiver Receiver
	parent   target.SessionID
}

// connect starts reading the pipe and returns its root session.
func connect(pipe chromedp.Transport) *Session {
	c := &Conn{routes: map[target.SessionID]route{}}
	c.outgoing = NewQueue(func(msg *cdproto.Message) {
		// A write fails only once Chrome has gone, which the reader reports.
		_ = pipe.Write(context.Background(), msg)
	})
	root := c.Session("")
	go c.read(pipe)
	return root
}

// Send queues a command. Commands reach Chrome in the order they were sent.
func (c *Conn) Send(msg *cdproto.Message) { c.outgoing.Push(msg) }

// Route gives a session's messages to r. A session attached below it goes to r
// too, until that one is routed elsewhere.
func (c *Conn) Route(id target.SessionID, r Receiver) {
	c.mu.Lock()
	old, attached := c.routes[id]
	attached = attached || id == "" && c.routes != nil
	if attached {
		c.routes[id] = route{receiver: r, parent: old.parent}
	}
	c.mu.Unlock()
	if !attached {
		r.Detached(id)
	}
}

func (c *Conn) read(pipe chromedp.Transport) {
	for {
		msg := new(cdproto.Message)
		err := pipe.Read(context.Background(), msg)
		// A page can have Chrome send what strict JSON refuses. That costs one message.
		if _, malformed := errors.AsType[*jsonv2.SyntacticError](err); malformed {
			continue
		}
		if err != nil {
			break
		}
		if msg.SessionID != "" || msg.Error == nil || msg.Error.Code != sessionNotFound {
			c.deliver(msg)
		}
	}
	c.mu.Lock()
	routes := c.routes
	c.routes = nil
	c.mu.Unlock()
	for id, r := range routes {
		r.receiver.Detached(id)
	}
}

func (c *Conn) deliver(msg *cdproto.Message) {
	c.mu.Lock()
	r, ok := c.routes[msg.SessionID]
	if ok && msg.Method == cdproto.EventTargetAttachedToTarget {
		c.routes[subject(msg)] = route{receiver: r.receiver, parent: msg.SessionID}
	}
	c.mu.Unlock()
	if !ok {
		return
	}
	r.receiver.Receive(msg)
	if msg.Method == cdproto.EventTargetDetachedFromTarget {
		c.detach(subject(msg))
	}
}

// detach ends a session and those below it, which Chrome may not announce.
func (c *Conn) detach(id target.SessionID) {
	c.mu.Lock()
	r, ok := c.routes[id]
	if !ok || id == "" {
		c.mu.Unlock()
		return
	}
	delete(c.routes, id)
	var children []target.SessionID
	for child, below := range c.routes {
		if below.parent == id {
			children = append(children, child)
		}
	}
	c.mu.Unlock()
	for _, child := range children {
		c.detach(child)
	}
	r.receiver.Detached(id)
}

// subject is the session that an attach or detach event is about.
func subject(msg *cdproto.Message) target.SessionID {
	event, _ := Decode[target.EventDetachedFromTarget](msg.Params)
	return event.SessionID
}

// Decode reads a message's parameters. Names are matched exactly and a repeated
// name is an error, so Quay and Chrome cannot read one message two ways.
func Decode[T any](params jsonv2.Value) (T, error) {
	var value T
	if len(params) == 0 {
		return value, nil
	}
	err := jsonv2.Unmarshal(params, &value, chromedp.DefaultUnmarshalOptions)
	return value, err
}

// Encode writes one of the protocol's own types, which cannot fail.
func Encode(value any) jsonv2.Value {
	data, _ := jsonv2.Marshal(value, chromedp.DefaultMarshalOptions)
	return data
}
