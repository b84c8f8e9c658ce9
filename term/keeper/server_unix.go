//go:build unix

package keeper

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"quay/term/pty"
)

// server is the keeper process. It serves one Quay at a time.
type server struct {
	reviver

	// mu is also held across each fork, so that the reaper knows every child.
	mu          sync.Mutex
	programs    map[string]*held
	bridge      *os.File
	note        []byte
	tagPrefixes []string
	quay        *wire // nil while Quay is away
}

// held is a program in the keeper's care.
type held struct {
	process *pty.Process
	ring    *os.File
	note    []byte
}

func (h *held) exited() bool {
	select {
	case <-h.process.Done():
		return true
	default:
		return false
	}
}

// Serve is the keeper process. Descriptor 3 is its listening socket. It returns
// when Quay has dismissed it, or when Quay cannot be revived and there is nothing to keep.
func Serve() error {
	file := os.NewFile(3, socketName)
	listener, err := net.FileListener(file)
	file.Close()
	if _, isUnix := listener.(*net.UnixListener); err != nil || !isUnix {
		return fmt.Errorf("The keeper is started by Quay, not by hand: %w", errors.Join(err, errors.ErrUnsupported))
	}
	if err := adoptOrphans(); err != nil {
		return err
	}
	// Caught, not ignored: the programs would inherit that.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGINT)
	s := &server{programs: map[string]*held{}}
	go s.reapOrphans()
	callers := make(chan *wire)
	go func() {
		for {
			if connection, err := listener.Accept(); err == nil {
				callers <- &wire{UnixConn: connection.(*net.UnixConn)}
			} else {
				time.Sleep(100 * time.Millisecond)
			}
		}
	}()
	// The Quay that starts a keeper has dialled it first.
	for quay := <-callers; quay != nil; quay = s.awaitQuay(callers) {
		if dismissed := s.serve(quay); dismissed {
			break
		}
	}
	var ending sync.WaitGroup
	for _, h := range s.programs {
		ending.Go(func() { h.process.Close() })
	}
	ending.Wait()
	return nil
}

// serve reports whether Quay left without wanting to be revived.
func (s *server) serve(quay *wire) (dismissed bool) {
	s.attend(quay)
	for {
		m, err := quay.receive()
		if errors.Is(err, errDescriptors) {
			_ = quay.send(message{Kind: kindFailed, Name: m.Name, Error: err.Error()}) // The next receive notices a Quay that has gone.
			continue
		} else if err != nil {
			break
		}
		if m.Kind == kindRevival {
			dismissed = m.Revival == nil
		}
		s.handle(m)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quay = nil
	if !dismissed {
		// A dismissing Quay takes the connection's end for the keeper's exit.
		quay.Close()
	}
	return dismissed
}

// attend hands a new Quay everything that is held.
func (s *server) attend(quay *wire) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quay = quay
	s.attached()
	s.tell(message{Kind: kindHello, Protocol: protocol, Pid: os.Getpid(), TagPrefixes: s.tagPrefixes})
	if s.bridge != nil {
		s.tell(message{Kind: kindListener}, s.bridge)
	}
	for name, h := range s.programs {
		s.offer(name, h)
		if h.exited() {
			s.tell(message{Kind: kindExited, Name: name, ExitCode: h.process.Wait()})
		}
	}
	s.tell(message{Kind: kindReady, Note: s.note})
}

func (s *server) tell(m message, files ...*os.File) {
	if s.quay != nil {
		_ = s.quay.send(m, files...) // serve notices a Quay that has gone.
	}
}

func (s *server) offer(name string, h *held) {
	master, handle := h.process.Handover()
	s.tell(message{Kind: kindProgram, Name: name, Handle: handle, Note: h.note}, master, h.ring)
}

func (s *server) handle(m message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch h := s.programs[m.Name]; {
	case m.Kind == kindPing:
		s.tell(m)
	case m.Kind == kindTags:
		s.tagPrefixes = m.TagPrefixes
	case m.Kind == kindStart && !m.Expires.IsZero() && time.Now().After(m.Expires):
		m.closeFiles()
		s.tell(message{Kind: kindFailed, Name: m.Name, Error: "Quay's keeper was held up, so nothing was started. Try again."})
	case m.Kind == kindEnd && h != nil:
		delete(s.programs, m.Name)
		h.ring.Close()
		go h.process.Close()
	case m.Kind == kindStart:
		process, err := pty.Start(*m.Command, m.Columns, m.Rows)
		if err != nil {
			m.closeFiles()
			s.tell(message{Kind: kindFailed, Name: m.Name, Error: err.Error()})
			return
		}
		s.offer(m.Name, s.hold(m, process, m.files[0]))
	case m.Kind == kindProgram:
		// It was a child of another keeper.
		process, err := pty.Attach(m.files[0], m.Handle, func() int { return awaitNonChild(m.Handle.Pid) })
		if err != nil {
			m.closeFiles() // It runs on for as long as this Quay does.
			return
		}
		s.hold(m, process, m.files[1])
	case m.Kind == kindListener:
		s.bridge.Close()
		s.bridge = m.files[0]
	case m.Kind == kindRevival:
		s.revival = m.Revival
	case m.Kind == kindRestart:
		s.restartedAt = time.Now()
	case m.Kind == kindNote && m.Name == "":
		s.note = m.Note
	case m.Kind == kindNote && h != nil:
		h.note = m.Note
	case m.Kind == kindRelease && h != nil:
		master, _ := h.process.Handover()
		master.Close()
		h.ring.Close()
		delete(s.programs, m.Name)
	default:
		m.closeFiles()
	}
}

func (s *server) hold(m message, process *pty.Process, ring *os.File) *held {
	h := &held{process: process, ring: ring, note: m.Note}
	s.programs[m.Name] = h
	go func() {
		code := process.Wait()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.tell(message{Kind: kindExited, Name: m.Name, ExitCode: code})
	}()
	return h
}

// reapOrphans waits for the children that nothing else waits for.
func (s *server) reapOrphans() {
	exits := make(chan os.Signal, 1)
	signal.Notify(exits, syscall.SIGCHLD)
	for range exits {
		s.mu.Lock()
		awaited := map[int]bool{s.revivedPid: true}
		for _, h := range s.programs {
			awaited[h.process.Pid()] = true
		}
		for _, pid := range children() {
			if !awaited[pid] {
				_, _ = unix.Wait4(pid, nil, unix.WNOHANG, nil) // Most are still running.
			}
		}
		s.mu.Unlock()
	}
}

func pollForExit(pid int) {
	for unix.Kill(pid, 0) == nil {
		time.Sleep(250 * time.Millisecond)
	}
}
