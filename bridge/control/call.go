package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"quay/panels/settings"
	"quay/term/exactjson"
	"quay/term/keeper/socket"
)

// ErrSilent means that a Quay has the socket and gives no sign of life.
var ErrSilent = errors.New("Quay does not answer. It may have been stopped, as by Ctrl+Z; `fg` or `kill -CONT` lets it go on.")

// Call asks the Quay of these folders. It waits for as long as that Quay shows that it is alive.
func (v Verb[In, Out]) Call(folders settings.Dirs, in In) (Out, error) {
	var out Out
	arguments, err := exactjson.Marshal(in)
	if err != nil {
		return out, err
	}
	asked := request{protocol, string(v), arguments}
	answer, err := exchangeWatched(folders.Data, asked)
	if errors.Is(err, ErrNotRunning) {
		answer, err = askFirstRelease(folders, asked)
	}
	if err != nil {
		return out, err
	} else if answer.Error != "" {
		return out, errors.New(answer.Error)
	}
	return out, exactjson.Unmarshal(answer.Result, &out)
}

// askFirstRelease reaches a Quay from before an upgrade, which `quay restart` has to. Its socket
// is in the runtime folder, where one with other data may be, and it has no heartbeat.
func askFirstRelease(folders settings.Dirs, asked request) (response, error) {
	if !isLocked(folders.Runtime, formerLockName) || !isLocked(folders.Data, lockName) {
		return response{}, ErrNotRunning
	}
	if _, err := exchangeWatched(folders.Runtime, request{Protocol: protocol, Verb: "version"}); errors.Is(err, ErrSilent) {
		return response{}, err
	} else if err != nil {
		return response{}, ErrNotRunning
	}
	return exchange(context.Background(), folders.Runtime, asked, func() {})
}

func exchangeWatched(dir string, asked request) (response, error) {
	watchdog := socket.Watch()
	defer watchdog.Stop()
	var answer response
	var begun atomic.Bool
	ended := make(chan error, 1)
	// On Windows neither opening a pipe nor reading it can be cut short.
	go func() {
		var err error
		answer, err = exchange(watchdog, dir, asked, func() { begun.Store(true); watchdog.Heard() })
		ended <- err
	}()
	select {
	case err := <-ended:
		if err == nil || watchdog.Err() == nil {
			return answer, err
		}
	case <-watchdog.Done():
	}
	if begun.Load() {
		return response{}, fmt.Errorf("%w It had taken this command, and may then finish it.", ErrSilent)
	}
	return response{}, fmt.Errorf("%w Nothing was done.", ErrSilent)
}

func exchange(ctx context.Context, dir string, asked request, heard func()) (answer response, err error) {
	connection, err := open(dir)
	if err != nil {
		return answer, err
	}
	defer connection.Close()
	defer context.AfterFunc(ctx, func() { connection.Close() })()
	// A refusal can close the connection before the request is read, and the
	// response then explains more than the failed write.
	_ = json.NewEncoder(connection).Encode(asked)
	if err := json.NewDecoder(io.TeeReader(connection, onWrite(heard))).Decode(&answer); err != nil {
		return answer, errCut
	}
	return answer, nil
}

func open(dir string) (io.ReadWriteCloser, error) {
	connection, err := dial(dir)
	if errors.Is(err, ErrNotRunning) {
		return nil, ErrNotRunning
	} else if err != nil {
		return nil, fmt.Errorf("Quay's control socket in %s cannot be opened: %w", dir, err)
	}
	return connection, nil
}

type onWrite func()

func (f onWrite) Write(data []byte) (int, error) {
	f()
	return len(data), nil
}
