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
)

const (
	socketName = "control.sock"
	// maxRequestBytes is far above any command line.
	maxRequestBytes = 64 << 20
	// maxAncestors ends a walk that reused process ids have made circular.
	maxAncestors = 1024
)

// ErrRunning means that another Quay owns the runtime folder.
var ErrRunning = errors.New("Quay is already running. Use `quay` to open its window, or `quay quit` to stop it.")

// connection is the server's end of one call.
type connection interface {
	io.ReadWriteCloser
	syscall.Conn
}

// Server owns a runtime folder: holding one is what makes a process the Quay.
type Server struct {
	dir      string
	lock     *flock.Flock
	listener *listener
	handlers map[string]func(context.Context, json.RawMessage) (json.RawMessage, error)
	calls    sync.WaitGroup
	closed   chan struct{}
}

// Listen claims dir, or returns ErrRunning. Callers wait until Serve.
func Listen(dir string) (*Server, error) {
	// The folder's mode protects the socket from the moment that it exists.
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return nil, fmt.Errorf("Quay cannot use the folder %s (%w). Set QUAY_HOME to one that you can write to.", dir, err)
	}
	s := &Server{dir: dir, lock: flock.New(filepath.Join(dir, "quay.lock")), closed: make(chan struct{})}
	s.handlers = map[string]func(context.Context, json.RawMessage) (json.RawMessage, error){}
	if locked, err := s.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("Quay cannot lock %s: %w", s.lock.Path(), err)
	} else if !locked {
		return nil, ErrRunning
	}
	var err error
	if s.listener, err = listen(dir); err != nil {
		return nil, errors.Join(fmt.Errorf("Quay cannot open its control socket in %s: %w", dir, err), s.lock.Unlock())
	}
	return s, nil
}

// Serve answers in the background until Close. isAgent says whether a process
// is the program of an agent's panel.
func (s *Server) Serve(isAgent func(pid int) bool) {
	s.calls.Go(func() {
		for {
			connection, err := s.listener.accept()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil {
				slog.Warn("the control socket cannot accept", "error", err)
				time.Sleep(100 * time.Millisecond)
				continue
			}
			s.calls.Go(func() { s.answer(connection, isAgent) })
		}
	})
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

func (s *Server) answer(connection connection, isAgent func(int) bool) {
	defer connection.Close()
	var answer response
	var err error
	if answer.Result, err = s.run(connection, isAgent); err != nil {
		answer.Error = err.Error()
	}
	_ = json.NewEncoder(connection).Encode(answer) // A caller that has gone needs no answer.
}

func (s *Server) run(connection connection, isAgent func(int) bool) (json.RawMessage, error) {
	if err := admit(connection, isAgent); err != nil {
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
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, connection) // It returns when either end hangs up.
		cancel()
	}()
	return handler(ctx, asked.Arguments)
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
