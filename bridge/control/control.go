// Package control is the socket through which the command line reaches a
// running Quay. A connection carries one JSON request and one JSON response.
//
// The socket is the user's keyboard: only the user can open it, and a process
// that descends from an agent's panel is refused. On Windows it is a named pipe.
package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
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
}

// Call asks the Quay whose runtime folder is dir.
func (v Verb[In, Out]) Call(dir string, in In) (Out, error) {
	var out Out
	arguments, err := json.Marshal(in)
	if err != nil {
		return out, err
	}
	connection, err := dial(dir)
	if errors.Is(err, ErrNotRunning) {
		return out, ErrNotRunning
	} else if err != nil {
		return out, fmt.Errorf("Quay's control socket in %s cannot be opened: %w", dir, err)
	}
	defer connection.Close()
	// A refusal can close the connection before the request is read, and the
	// response then explains more than the failed write.
	_ = json.NewEncoder(connection).Encode(request{protocol, string(v), arguments})
	var answer response
	if err := json.NewDecoder(connection).Decode(&answer); err != nil {
		return out, errors.New("Quay stopped before it answered.")
	}
	if answer.Error != "" {
		return out, errors.New(answer.Error)
	}
	return out, json.Unmarshal(answer.Result, &out)
}

// Handle has server answer the verb with run. ctx ends if the caller hangs up.
func (v Verb[In, Out]) Handle(server *Server, run func(context.Context, In) (Out, error)) {
	server.handlers[string(v)] = func(ctx context.Context, arguments json.RawMessage) (json.RawMessage, error) {
		var in In
		if err := json.Unmarshal(arguments, &in); err != nil {
			return nil, fmt.Errorf("The arguments of %s are malformed: %w", v, err)
		}
		out, err := run(ctx, in)
		if err != nil {
			return nil, err
		}
		return json.Marshal(out)
	}
}
