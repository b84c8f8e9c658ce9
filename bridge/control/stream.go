package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"quay/panels/settings"
	"quay/term/exactjson"
	"quay/term/keeper/socket"
)

// restartPatience is how long a stream waits for the Quay that follows a restart or a crash.
const restartPatience = 30 * time.Second

// Stream is a verb that sends items before its result, and may last for days. Once it has
// begun it has no heartbeat, so it costs nothing while it waits.
type Stream[In, Item, Out any] string

// errCut is what a caller makes of a connection that ends with no result.
var errCut = errors.New("Quay stopped before it answered.")

// Handle has server answer the verb with run. ctx ends if the caller hangs up or Quay is being replaced.
func (s Stream[In, Item, Out]) Handle(server *Server, run func(ctx context.Context, in In, send func(Item) error) (Out, error)) {
	server.streams[string(s)] = true
	Verb[In, Out](s).Handle(server, func(ctx context.Context, in In) (Out, error) {
		caller := ctx.Value(callerKey{}).(*json.Encoder)
		return run(ctx, in, func(item Item) error {
			data, err := exactjson.Marshal(item)
			if err != nil {
				return err
			}
			return caller.Encode(response{Item: data})
		})
	})
}

type callerKey struct{}

// Call gives take each item, and returns the result. If Quay is replaced meanwhile it asks the
// next one, with what arguments then returns. It ends with ctx, and if take fails.
func (s Stream[In, Item, Out]) Call(ctx context.Context, folders settings.Dirs, arguments func() In, take func(Item) error) (Out, error) {
	var cutAt time.Time
	for {
		out, begun, err := s.callOnce(ctx, folders.Data, arguments(), take)
		if begun {
			cutAt = time.Now()
		}
		if ctx.Err() != nil {
			return out, ctx.Err()
		} else if !errors.Is(err, errCut) && !errors.Is(err, ErrNotRunning) || time.Since(cutAt) > restartPatience {
			return out, err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (s Stream[In, Item, Out]) callOnce(ctx context.Context, dir string, in In, take func(Item) error) (out Out, begun bool, err error) {
	arguments, err := exactjson.Marshal(in)
	if err != nil {
		return out, false, err
	}
	connection, err := open(dir)
	if err != nil {
		return out, false, err
	}
	defer connection.Close()
	_ = json.NewEncoder(connection).Encode(request{protocol, string(s), arguments}) // The response explains a refusal.
	responses, over := make(chan response), make(chan struct{})
	defer close(over)
	// On Windows reading a pipe cannot be cut short.
	go func() {
		defer close(responses)
		for decoder := json.NewDecoder(connection); ; {
			var answer response
			if decoder.Decode(&answer) != nil {
				return
			}
			select {
			case responses <- answer:
			case <-over:
				return
			}
		}
	}()
	for silence := time.After(socket.Patience); ; silence = nil {
		select {
		case <-ctx.Done():
			return out, begun, ctx.Err()
		case <-silence:
			return out, false, fmt.Errorf("%w Nothing was done.", ErrSilent)
		case answer, open := <-responses:
			var item Item
			switch {
			case !open:
				return out, begun, errCut
			case answer.Begun:
				begun = true
			case answer.Error != "":
				return out, begun, errors.New(answer.Error)
			case answer.Item == nil:
				return out, begun, exactjson.Unmarshal(answer.Result, &out)
			default:
				if err = exactjson.Unmarshal(answer.Item, &item); err == nil {
					err = take(item)
				}
				if err != nil {
					return out, begun, err
				}
			}
		}
	}
}
