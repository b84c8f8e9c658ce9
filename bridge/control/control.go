// Package control is the socket through which the command line reaches a
// running Quay. A connection carries one JSON request and one JSON response. Until the
// response, Quay sends blank lines as a heartbeat. A Stream has several responses instead.
//
// The socket is the user's keyboard: only the user can open it, and a process
// that descends from an agent's panel is refused. On Windows it is a named pipe.
package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"quay/term/exactjson"
)

// protocol changes when a request or response changes its meaning.
const protocol = 1

// ErrNotRunning means that no Quay has the socket.
var ErrNotRunning = errors.New("Quay is not running. Start it with `quay`, or without a window with `quay serve`.")

// Verb is a request with arguments In and result Out. Both ends use the same
// value, so they cannot disagree on the types.
type Verb[In, Out any] string

// None is the arguments or result of a verb that has none.
type None struct{}

type request struct {
	Protocol  int             `json:"protocol"`
	Verb      string          `json:"verb"`
	Arguments json.RawMessage `json:"arguments"`
}

type response struct {
	Error  string          `json:"error,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	// A stream's first response has Begun, and those before its last have an Item.
	Begun bool            `json:"begun,omitempty"`
	Item  json.RawMessage `json:"item,omitempty"`
}

// Handle has server answer the verb with run. ctx ends if the caller hangs up.
func (v Verb[In, Out]) Handle(server *Server, run func(context.Context, In) (Out, error)) {
	server.handlers[string(v)] = func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		var in In
		if err := exactjson.Unmarshal(arguments, &in); err != nil {
			return nil, fmt.Errorf("The arguments of %s are malformed: %w", v, err)
		}
		out, err := run(ctx, in)
		if err != nil {
			return nil, err
		}
		return exactjson.Marshal(out)
	}
}
