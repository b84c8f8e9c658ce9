//go:build unix

package keeper

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// reviveDelay leaves whoever is ending them both time to act.
	reviveDelay = 200 * time.Millisecond
	// idleReviveDelay is longer, as no program is waiting for Quay.
	idleReviveDelay = time.Second
	// restartLimit is how long a Quay may take to restart before it counts as crashed.
	restartLimit = 15 * time.Second
	// A revived Quay that fails sooner than stableAfter has crashed again.
	stableAfter = 30 * time.Second
	// After so many such crashes in a row, Quay is revived plainly, and then not at all.
	plainAfter, giveUpAfter = 2, 4
)

// reviver starts Quay again, but not in a loop.
type reviver struct {
	revival *Revival
	// revived yields how the last revived Quay ended, and is nil once it has.
	revived    chan revivedEnd
	revivedPid int
	// revivedAttached is set once some Quay has called since the last revival.
	revivedAttached bool
	crashes         int
	// restartedAt is set while a Quay is replacing itself.
	restartedAt time.Time
}

type revivedEnd struct {
	lived  time.Duration
	status syscall.WaitStatus
}

func (r *reviver) attached() {
	r.revivedAttached, r.restartedAt = true, time.Time{}
	if r.revived == nil {
		r.crashes = 0 // The user has started one.
	}
}

// awaitQuay keeps the programs' output until a Quay calls. It returns nil if
// there is no reason to wait.
func (s *server) awaitQuay(callers <-chan *wire) *wire {
	defer s.drain()()
	delay, attempts := reviveDelay, giveUpAfter
	if len(s.programs) == 0 {
		// A Quay that is revived plainly would have nothing to do.
		delay, attempts = idleReviveDelay, plainAfter
	}
	for {
		wanted := s.revival != nil && s.crashes < attempts
		pause := max(delay<<s.crashes, restartLimit-time.Since(s.restartedAt))
		select {
		case quay := <-callers:
			return quay
		case end := <-s.revived:
			s.revived = nil
			s.crashes++
			// A kill from outside says nothing against a Quay that had come up.
			if end.lived > stableAfter || s.revivedAttached && (end.status.ExitStatus() == 0 || end.status.Signal() == syscall.SIGKILL) {
				s.crashes = 0
			}
		case <-time.After(pause):
			if wanted && s.revived == nil {
				s.revive()
			} else if !wanted && s.allExited() {
				return nil
			}
		}
	}
}

func (s *server) allExited() bool {
	for _, h := range s.programs {
		if !h.exited() {
			return false
		}
	}
	return true
}

func (s *server) revive() {
	command := &exec.Cmd{Path: s.revival.Path, Args: s.revival.Args, Env: s.revival.Env, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
	if s.crashes >= plainAfter {
		command.Args = s.revival.PlainArgs
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if command.Start() != nil {
		s.crashes++
		return
	}
	ended, began := make(chan revivedEnd, 1), time.Now()
	s.revived, s.revivedPid, s.revivedAttached = ended, command.Process.Pid, false
	go func() {
		_ = command.Wait() // The state says how it ended.
		ended <- revivedEnd{time.Since(began), command.ProcessState.Sys().(syscall.WaitStatus)}
	}()
}

// drain reads each program's output into its ring until stop returns. Past
// MaxAway it reads no more, so the program blocks and nothing is dropped.
func (s *server) drain() (stop func()) {
	stopped, stopper, err := os.Pipe()
	if err != nil {
		return func() {} // The programs are then paused sooner.
	}
	var draining sync.WaitGroup
	for _, h := range s.programs {
		draining.Go(func() {
			r, err := mapRing(h.ring)
			if err != nil {
				return
			}
			master, _ := h.process.Handover()
			// However it ends, what is left stays in the PTY for Quay to read.
			_ = errors.Join(withDescriptors([]*os.File{master, stopped}, nil, func(fds []int) error { return drainInto(r, fds[0], fds[1]) }), r.unmap())
		})
	}
	return func() {
		stopper.Close()
		draining.Wait()
		stopped.Close()
	}
}

func drainInto(r *ring, master, stopped int) error {
	for r.unseen() < MaxAway {
		waits := []unix.PollFd{{Fd: int32(master), Events: unix.POLLIN}, {Fd: int32(stopped), Events: unix.POLLIN}}
		_, err := unix.Poll(waits, -1)
		if waits[1].Revents != 0 {
			return nil
		}
		before := r.filled.Load()
		if err == nil {
			err = r.fill(func(buffer []byte) (int, error) { return unix.Read(master, buffer) })
		}
		if r.filled.Load() == before && !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.EAGAIN) {
			return err
		}
	}
	return nil
}
