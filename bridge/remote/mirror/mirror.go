// Package mirror shows a host's terminals in the window. Each terminal that something watches has a stream:
// updates come down it, and the user's input goes up. One that nobody watches has none, and costs nothing.
package mirror

import (
	"fmt"
	"sync"

	"quay/bridge/remote/wire"
	"quay/panels/paths"
	"quay/term"
)

// up is a message from the window. The first names the panel.
type up struct {
	Panel string
	Input term.Input
	// Taken is how many more bytes of updates the mirror has taken.
	Taken       int
	WantHistory bool
}

// down is a message from the host.
type down struct {
	Update term.Update
	// Refused says why the program did not get some input.
	Refused string
}

const (
	// maxDown is above the size of a checkpoint, and maxUp above that of a paste.
	maxDown = 5 << 20
	maxUp   = term.MaxInputBytes + 1<<10
	// maxQueued is how much input may wait for a link that has stopped without a word.
	maxQueued = 2048
)

// Dial opens a stream to Sources.Serve.
type Dial func() (*wire.Conn, error)

// Mirror is one terminal of a host. It keeps its text while the host is away.
type Mirror struct {
	Terminal *term.Terminal

	host, panel string
	refused     func(why string)

	// mu is taken with the terminal's lock held, so the terminal is never called under it.
	mu      sync.Mutex
	dial    Dial
	watched bool
	// queue belongs to one stream and ends with it, so nothing is ever sent on a later connection.
	queue        chan up
	wantsHistory bool
	// ended is closed when the latest stream no longer writes to the terminal.
	ended chan struct{}
}

// New returns an offline mirror of a panel, which has its id on the host.
func New(host, panel string, options term.Options, refused func(why string)) *Mirror {
	m := &Mirror{host: host, panel: panel, refused: refused, ended: make(chan struct{})}
	close(m.ended)
	m.Terminal = term.NewMirror(options, m)
	return m
}

// Connect says how to reach the host, or with nil that there is no way now.
func (m *Mirror) Connect(dial Dial) { m.change(func() { m.dial = dial }) }

// Watched implements term.Origin.
func (m *Mirror) Watched(watched bool) { m.change(func() { m.watched = watched }) }

func (m *Mirror) change(apply func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	apply()
	switch wanted := m.watched && m.dial != nil; {
	case wanted && m.queue == nil:
		previous := m.ended
		m.queue, m.ended = make(chan up, maxQueued), make(chan struct{})
		go m.run(m.dial, m.queue, previous, m.ended)
	case !wanted && m.queue != nil:
		m.detach()
	}
}

func (m *Mirror) detach() {
	close(m.queue)
	m.queue, m.wantsHistory = nil, false
}

// Send implements term.Origin.
func (m *Mirror) Send(in term.Input) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.enqueue(up{Input: in}) {
		return fmt.Errorf("The host %s is offline, so what you typed was not sent.", m.host)
	}
	return nil
}

// FetchHistory implements term.Origin.
func (m *Mirror) FetchHistory() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.wantsHistory = m.wantsHistory || m.enqueue(up{WantHistory: true})
	return m.wantsHistory
}

// Place implements term.Origin.
func (m *Mirror) Place(dir string) string { return paths.Resolve(dir, paths.On(m.host, "/")) }

func (m *Mirror) enqueue(message up) bool {
	select {
	case m.queue <- message:
		return true
	default:
		return false
	}
}

func (m *Mirror) run(dial Dial, queue chan up, previous, ended chan struct{}) {
	defer close(ended)
	defer func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.queue == queue {
			m.detach()
		}
	}()
	<-previous
	conn, err := dial()
	if err != nil {
		return
	}
	defer conn.Close()
	if conn.Send(up{Panel: m.panel, Input: m.Terminal.Outlook()}, nil) != nil {
		return
	}
	go func() {
		defer conn.Close()
		for message := range queue {
			if conn.Send(message, nil) != nil {
				return
			}
		}
	}()
	for taken := 0; ; {
		var message down
		if conn.Receive(&message, maxDown, nil) != nil {
			return
		}
		m.take(message)
		if taken += len(message.Update.Data); taken >= ackEvery {
			_, taken = conn.Send(up{Taken: taken}, nil), 0 // The next read fails too.
		}
	}
}

func (m *Mirror) take(message down) {
	if message.Refused != "" {
		m.refused(message.Refused)
	}
	if m.Terminal.Take(message.Update); message.Update.WithHistory {
		m.mu.Lock()
		m.wantsHistory = false
		m.mu.Unlock()
	}
}
