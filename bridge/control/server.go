package control

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"quay/term/keeper/socket"
)

const (
	socketName = "control.sock"
	// maxRequestBytes is far above any command line.
	maxRequestBytes = 64 << 20
	// maxAncestors ends a walk that reused process ids have made circular.
	maxAncestors = 1024
)

// connection is the server's end of one call.
type connection interface {
	io.ReadWriteCloser
	syscall.Conn
}

// Server owns a data folder: holding one is what makes a process the Quay.
type Server struct {
	dir      string
	lock     *flock.Flock
	listener *listener
	handlers map[string]func(context.Context, json.RawMessage) (json.RawMessage, error)
	// streams says which of the handlers are a Stream's.
	streams map[string]bool
	calls   sync.WaitGroup
	// isAgent is set, and the handlers are complete, once serving is closed.
	isAgent         func(pid int) bool
	serving, closed chan struct{}
}

// Listen claims the data folder dir, or returns ErrRunning. Callers wait until Serve.
//
// The lock and the socket are in that folder, and not in the runtime folder, which a logout
// deletes and another login may not share.
func Listen(dir string) (*Server, error) {
	lock, err := own(dir)
	if err != nil {
		return nil, err
	}
	s := &Server{dir: dir, lock: lock, streams: map[string]bool{}, serving: make(chan struct{}), closed: make(chan struct{})}
	s.handlers = map[string]func(context.Context, json.RawMessage) (json.RawMessage, error){}
	if s.listener, err = listen(dir); err != nil {
		return nil, errors.Join(fmt.Errorf("Quay cannot open its control socket in %s (%w). Set QUAY_HOME to a folder on a local disk.", dir, err), lock.Unlock())
	}
	s.calls.Go(s.accept)
	return s, nil
}

// Serve answers in the background until Close. isAgent says whether a process
// is the program of an agent's panel.
func (s *Server) Serve(isAgent func(pid int) bool) {
	s.isAgent = isAgent
	close(s.serving)
}

func (s *Server) accept() {
	for {
		connection, err := s.listener.accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			slog.Warn("the control socket cannot accept", "error", err)
			time.Sleep(100 * time.Millisecond)
			continue
		}
		s.calls.Go(func() { s.answer(connection) })
	}
}

// Close gives up the folder, and then lets calls that are under way answer, so
// that Quay can be started again as soon as `quay quit` returns.
func (s *Server) Close() error {
	os.Remove(filepath.Join(s.dir, socketName))
	err := errors.Join(s.listener.Close(), s.lock.Unlock())
	close(s.closed)
	answered := make(chan struct{})
	go func() {
		s.calls.Wait()
		close(answered)
	}()
	select {
	case <-answered:
	case <-time.After(time.Second):
	}
	return err
}

// Closed is closed once the folder has been given up.
func (s *Server) Closed() <-chan struct{} { return s.closed }

func (s *Server) answer(connection connection) {
	defer connection.Close()
	var answer response
	var err error
	stop := sync.OnceFunc(beat(connection))
	answer.Result, err = s.run(connection, stop)
	if stop(); errors.Is(err, errAskAgain) {
		return
	} else if err != nil {
		answer.Error = err.Error()
	}
	_ = json.NewEncoder(connection).Encode(answer) // A caller that has gone needs no answer.
}

// errAskAgain ends a stream with no result, so that its caller asks the next Quay.
var errAskAgain = errors.New("Quay is being replaced")

var heartbeat = []byte("\n")

// beat shows a caller that Quay is alive, however long its verb takes, until stop returns.
func beat(caller io.Writer) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(socket.Patience / 6):
				_, _ = caller.Write(heartbeat) // The verb's context tells of a caller that has gone.
			}
		}
	}()
	return func() { stopped <- struct{}{} }
}

func (s *Server) run(connection connection, stopHeartbeat func()) (json.RawMessage, error) {
	select {
	case <-s.serving:
	case <-s.closed:
		return nil, errAskAgain
	}
	if err := admit(connection, s.isAgent); err != nil {
		return nil, err
	}
	var asked request
	if err := json.NewDecoder(io.LimitReader(connection, maxRequestBytes)).Decode(&asked); err != nil {
		return nil, fmt.Errorf("The request is not JSON of at most %d MB: %w", maxRequestBytes>>20, err)
	}
	handler := s.handlers[asked.Verb]
	// These two are the way out of a mismatch, so they never change.
	if timeless := asked.Verb == "restart" || asked.Verb == "quit"; handler == nil || asked.Protocol != protocol && !timeless {
		return nil, errors.New("The running Quay is another version than this command. Run `quay restart`, which keeps your agents.")
	}
	// A caller that gave up while Quay was stopped has told the user that nothing was done.
	if _, err := connection.Write(heartbeat); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, connection) // It returns when either end hangs up.
		cancel()
	}()
	if !s.streams[asked.Verb] {
		return handler(ctx, asked.Arguments)
	}
	stopHeartbeat()
	caller := json.NewEncoder(connection)
	if err := caller.Encode(response{Begun: true}); err != nil {
		return nil, err
	}
	go func() {
		select {
		case <-s.closed:
			cancel()
		case <-ctx.Done():
		}
	}()
	result, err := handler(context.WithValue(ctx, callerKey{}, caller), asked.Arguments)
	if errors.Is(err, context.Canceled) {
		return nil, errAskAgain
	}
	return result, err
}

var errAgent = errors.New("The quay command is the user's, and is refused inside an agent's panel. Use the quay_* and panel_* MCP tools instead.")

func admit(connection connection, isAgent func(int) bool) error {
	raw, err := connection.SyscallConn()
	if err != nil {
		return err
	}
	var pid int
	if controlErr := raw.Control(func(fd uintptr) { pid, err = peerProcess(fd) }); err != nil || controlErr != nil {
		return fmt.Errorf("Quay cannot tell who is calling: %w", errors.Join(err, controlErr))
	}
	for range maxAncestors {
		if pid <= 1 || pid == os.Getpid() {
			break
		}
		if isAgent(pid) || isMarked(pid, isAgent) {
			return errAgent
		}
		pid = parentProcess(pid)
	}
	return nil
}
