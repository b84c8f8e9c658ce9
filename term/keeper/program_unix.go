//go:build unix

package keeper

import (
	"errors"
	"sync"

	"golang.org/x/sys/unix"

	"quay/term/pty"
)

// kept is what a Program has from being in the keeper's care. It is zero for one that is not.
type kept struct {
	client *Client
	exit   chan int
	// note is guarded by the client's lock.
	note []byte
	ring *ring
	// mapped is held for reading while ring is used, and for writing to unmap it.
	mapped   sync.RWMutex
	unmapped bool
	ahead    readAhead
}

// attach is called with the client's lock held, or before the client is shared.
func (c *Client) attach(m message) (*Program, error) {
	ring, err := mapRing(m.files[1])
	if err != nil {
		m.closeFiles()
		return nil, err
	}
	p := &Program{Name: m.Name, kept: kept{client: c, exit: make(chan int, 1), note: m.Note, ring: ring}}
	if p.Process, err = pty.Attach(m.files[0], m.Handle, func() int { return <-p.exit }); err != nil {
		return nil, errors.Join(err, ring.unmap(), ring.file.Close())
	}
	p.seen.Store(ring.seen.Load())
	p.ahead.prepare()
	c.programs[m.Name] = p
	return p, nil
}

// withRing runs use unless the program has no ring, or no longer.
func (p *Program) withRing(use func(*ring)) {
	p.mapped.RLock()
	defer p.mapped.RUnlock()
	if p.ring != nil && !p.unmapped {
		use(p.ring)
	}
}

// Size is the size that the program was last given.
func (p *Program) Size() (columns, rows int) {
	master, _ := p.Handover()
	size := &unix.Winsize{Col: 80, Row: 24}
	_ = pty.WithDescriptor(master, func(fd int) error { // A closed PTY has the default.
		if current, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ); err == nil {
			size = current
		}
		return nil
	})
	return int(size.Col), int(size.Row)
}

// Replay returns what Read has given since Seen was from, or the last RingSize of it.
func (p *Program) Replay(from uint64) (output []byte) {
	p.withRing(func(r *ring) { output = r.replay(from) })
	return output
}

// Forget frees the memory of output that will not be replayed.
func (p *Program) Forget(before uint64) { p.withRing(func(r *ring) { r.forget(before) }) }

// Note is what the last SetNote stored, in this Quay or an earlier one.
func (p *Program) Note() []byte {
	if p.client == nil {
		return nil
	}
	p.client.mu.Lock()
	defer p.client.mu.Unlock()
	return p.note
}

// SetNote leaves a note for the next Quay in the keeper's memory. It may block.
func (p *Program) SetNote(note []byte) {
	if p.client == nil {
		return
	}
	p.client.mu.Lock()
	defer p.client.mu.Unlock()
	p.note = note
	p.client.tell(message{Kind: kindNote, Name: p.Name, Note: note})
}

// Close ends the program as pty.Process.Close does, and has the keeper forget it.
func (p *Program) Close() error {
	if p.client == nil {
		return p.Process.Close()
	}
	err := p.Process.Close()
	p.client.mu.Lock()
	delete(p.client.programs, p.Name)
	p.client.tell(message{Kind: kindRelease, Name: p.Name})
	p.client.mu.Unlock()
	select {
	case p.exit <- 0: // In case no keeper was left to report it.
	default:
	}
	p.ahead.stop()
	p.mapped.Lock()
	defer p.mapped.Unlock()
	if p.unmapped {
		return err
	}
	p.unmapped = true
	return errors.Join(err, p.ring.unmap(), p.ring.file.Close())
}
