//go:build unix

package keeper

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"syscall"
	"time"

	"quay/term/keeper/socket"
	"quay/term/pty"
)

// leaveTime is how long a dismissed keeper may take to go, beyond ending its programs.
const leaveTime = 2 * time.Second

// Client is Quay's end of the keeper. The zero Client has no keeper, and starts
// programs as children of this process.
type Client struct {
	dir, executable string
	inherited       []*Program
	gone            chan struct{}
	// tookOver is set if there was a keeper before this Quay.
	tookOver bool
	// tagPrefixes has dir, and whatever else the tags of the programs began with in an earlier Quay.
	tagPrefixes []string

	mu       sync.Mutex
	wire     *wire
	programs map[string]*Program
	// asked has, by name, the messages that await an answer.
	asked map[string]chan message
	// pid is the keeper's, or 0 while there is none.
	pid      int
	listener net.Listener
	revival  *Revival
	note     []byte
	closing  bool
}

// tell is called with mu held. A keeper that has died is told again by launch.
func (c *Client) tell(m message, files ...*os.File) {
	if c.wire != nil {
		c.wire.post(m, files...)
	}
}

func (c *Client) tellListener() {
	file, err := c.listener.(*net.TCPListener).File()
	if err != nil {
		slog.Warn("the bridge's address will not survive a crash", "error", err)
		return
	}
	defer file.Close()
	c.tell(message{Kind: kindListener}, file)
}

// follow reads from the keeper, and starts another whenever it dies.
func (c *Client) follow() {
	defer close(c.gone)
	for {
		began := time.Now()
		c.relay(c.wire)
		c.mu.Lock()
		c.pid = 0
		for name, answer := range c.asked {
			answer <- message{Kind: kindFailed, Error: errKeeperDied.Error()}
			delete(c.asked, name)
		}
		closing := c.closing
		c.mu.Unlock()
		if closing {
			return
		}
		slog.Warn("the keeper has died; starting another")
		time.Sleep(time.Until(began.Add(time.Second)))
		c.mu.Lock()
		if c.closing {
			c.mu.Unlock()
			return
		} else if err := c.launch(); err != nil {
			slog.Error("agents will not survive a crash", "error", err)
		}
		c.mu.Unlock()
	}
}

// relay never stops reading, not even for the lock: its holder may be writing
// to a keeper that is itself blocked writing.
func (c *Client) relay(from *wire) {
	defer from.Close()
	var dispatching sync.WaitGroup
	defer dispatching.Wait()
	previous := make(chan struct{})
	close(previous)
	for {
		m, err := from.receive()
		if errors.Is(err, errDescriptors) {
			m = message{Kind: kindFailed, Name: m.Name, Error: err.Error()}
		} else if err != nil {
			return
		}
		turn, done := previous, make(chan struct{})
		previous = done
		dispatching.Go(func() {
			defer close(done)
			<-turn
			c.dispatch(m)
		})
	}
}

func (c *Client) dispatch(m message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch answer, program := c.asked[m.Name], c.programs[m.Name]; {
	case answer != nil && (m.Kind == kindProgram || m.Kind == kindFailed || m.Kind == kindPing):
		delete(c.asked, m.Name)
		if m.Kind == kindProgram {
			if _, err := c.attach(m); err != nil {
				m.Error = err.Error()
			}
		}
		answer <- m
	case program != nil && m.Kind == kindExited:
		select {
		case program.exit <- m.ExitCode:
		default:
		}
	default:
		m.closeFiles()
	}
}

// Start starts a program with a first note. It blocks.
func (c *Client) Start(name string, command pty.Command, columns, rows int, note []byte) (*Program, error) {
	if command.Tag != "" {
		command.Tag = c.dir + command.Tag // A Quay on a copy of the data has the same tags.
	}
	if c.dir == "" {
		return startHere(name, command, columns, rows)
	}
	if err := checkDescriptors(); err != nil {
		return nil, err
	}
	ring, err := newRingFile()
	if err != nil {
		return nil, fmt.Errorf("There is no memory for a terminal: %w", err)
	}
	defer ring.Close()
	start := message{Kind: kindStart, Name: name, Command: &command, Columns: columns, Rows: rows, Note: note, Expires: time.Now().Add(socket.Patience)}
	err = c.ask(start, ring)
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil {
		c.tell(message{Kind: kindEnd, Name: name}) // It may have started all the same.
		return nil, err
	}
	return c.programs[name], nil
}

// Ping says why the keeper cannot be relied on just now, or is nil. It blocks.
func (c *Client) Ping() error { return c.ask(message{Kind: kindPing, Name: rand.Text()}) }

// ask sends a message and waits for the one that answers it.
func (c *Client) ask(m message, files ...*os.File) error {
	watchdog, answer := socket.Watch(), make(chan message, 1)
	defer watchdog.Stop()
	c.mu.Lock()
	if c.pid == 0 {
		c.mu.Unlock()
		return errKeeperDied
	}
	c.asked[m.Name] = answer
	c.tell(m, files...)
	c.mu.Unlock()
	select {
	case m = <-answer:
	case <-watchdog.Done():
		c.mu.Lock()
		defer c.mu.Unlock()
		if delete(c.asked, m.Name); len(answer) == 0 {
			return c.silence()
		}
		m = <-answer
	}
	if m.Error != "" {
		return errors.New(m.Error)
	}
	return nil
}

var errKeeperDied = errors.New("Quay's keeper has died and is being started again. Try again in a moment.")

func (c *Client) silence() error {
	process := fmt.Sprintf("the process `quay %s`", Verb)
	if c.pid > 0 {
		process = fmt.Sprintf("process %d", c.pid)
	}
	return fmt.Errorf("The keeper that holds your agents, %s, does not answer. If it was stopped, `kill -CONT` lets it go on; then try again.", process)
}

// EndTagged is pty.EndTagged for the tags that were given to Start, in this Quay or an earlier one.
func (c *Client) EndTagged(tags ...string) {
	var own []string
	for _, tag := range tags {
		own = append(own, c.dir+tag)
		for _, prefix := range c.tagPrefixes {
			own = append(own, prefix+tag)
		}
	}
	pty.EndTagged(pty.CloseGrace, own...)
}

// Inherited returns the programs that an earlier Quay left with the keeper.
func (c *Client) Inherited() []*Program { return c.inherited }

// Listener returns the socket that the keeper holds, or nil.
func (c *Client) Listener() net.Listener {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.listener
}

// KeepListener has the keeper hold a TCP socket open, so that its callers wait while Quay is away.
func (c *Client) KeepListener(listener net.Listener) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listener = listener
	c.tellListener()
}

// Note is what the last SetNote stored, in this Quay or an earlier one.
func (c *Client) Note() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.note
}

// SetNote leaves a note for the next Quay in the keeper's memory.
func (c *Client) SetNote(note []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.note = note
	c.tell(message{Kind: kindNote, Note: note})
}

// SetRevival says how to start Quay if it dies.
func (c *Client) SetRevival(revival Revival) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closing {
		c.revival = &revival
		c.tell(message{Kind: kindRevival, Revival: c.revival})
	}
}

// ExpectRestart keeps the keeper from reviving a Quay beside this one's successor.
func (c *Client) ExpectRestart() {
	c.mu.Lock()
	c.tell(message{Kind: kindRestart})
	c.mu.Unlock()
	_ = c.Ping() // Once it has answered, it has every note.
}

// Dismiss says that Quay is quitting: when it goes, however that happens, the
// keeper ends what it still holds and exits.
func (c *Client) Dismiss() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closing = true
	c.tell(message{Kind: kindRevival})
}

// Close follows Dismiss, and returns when the keeper has gone. One that has been stopped is killed.
func (c *Client) Close() {
	if c.dir == "" {
		return
	}
	c.mu.Lock()
	patience := leaveTime
	if len(c.programs) > 0 {
		patience += 2 * pty.CloseGrace
	}
	c.tell(hangUp)
	c.mu.Unlock()
	select {
	case <-c.gone:
	case <-time.After(patience):
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.pid > 0 {
			_ = syscall.Kill(c.pid, syscall.SIGKILL) // It fails if the keeper has just gone.
		}
	}
}
