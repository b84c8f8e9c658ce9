//go:build unix

package keeper

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"quay/term/keeper/socket"
	"quay/term/pty"
)

// answerTime is how long a keeper may take over anything.
const answerTime = 20 * time.Second

// Client is Quay's end of the keeper. The zero Client has no keeper, and starts
// programs as children of this process.
type Client struct {
	dir, executable string
	inherited       []*Program
	gone            chan struct{}

	mu       sync.Mutex
	wire     *wire
	programs map[string]*Program
	starting map[string]chan message
	listener net.Listener
	revival  *Revival
	note     []byte
	closing  bool
}

// Connect takes over from the last Quay that used the runtime folder dir, or
// starts a keeper from executable. The caller must be that folder's only Quay.
func Connect(dir, executable string) (*Client, error) {
	c := &Client{dir: dir, executable: executable, gone: make(chan struct{}), programs: map[string]*Program{}, starting: map[string]chan message{}}
	found, err := c.takeOver()
	if err == nil && !found {
		err = c.launch()
	}
	if err != nil {
		return nil, err
	}
	go c.follow()
	return c, nil
}

func (c *Client) takeOver() (found bool, err error) {
	connection, err := socket.Dial(c.dir, socketName)
	if socket.IsUnattended(err) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("Quay cannot reach its keeper in %s: %w", c.dir, err)
	}
	c.wire = &wire{UnixConn: connection}
	defer time.AfterFunc(answerTime, func() { connection.Close() }).Stop()
	for {
		m, err := c.wire.receive()
		switch {
		case errors.Is(err, net.ErrClosed):
			return false, fmt.Errorf("The keeper that holds your agents does not answer. End the process `quay %s`, which ends them too, and start Quay again.", Verb)
		case err != nil:
			// It had nothing to keep and was on its way out, or has died.
			connection.Close()
			return false, nil
		case m.Kind == kindHello && m.Protocol != protocol:
			connection.Close()
			return false, errors.New("Your agents are held by another version of Quay. Run `quay quit` with that version, and start this one again.")
		case m.Kind == kindReady:
			c.note = m.Note
			return true, nil
		case m.Kind == kindProgram:
			program, err := c.attach(m)
			if err != nil {
				return false, err
			}
			c.inherited = append(c.inherited, program)
		case m.Kind == kindListener:
			c.listener, err = net.FileListener(m.files[0])
			if m.closeFiles(); err != nil {
				return false, err
			}
		default:
			c.dispatch(m)
		}
	}
}

// launch starts a keeper and gives it all that is to be held. The socket is made
// here, so there is no need to wait for the keeper to come up.
func (c *Client) launch() error {
	fail := func(err error) error { return fmt.Errorf("Quay cannot start its keeper: %w", err) }
	listener, err := socket.Listen(c.dir, socketName)
	if err != nil {
		return fail(err)
	}
	defer listener.Close()
	file, err := listener.File()
	if err != nil {
		return fail(err)
	}
	defer file.Close()
	connection, err := socket.Dial(c.dir, socketName)
	if err != nil {
		return fail(err)
	}
	command := exec.Command(c.executable, Verb)
	command.Dir, command.ExtraFiles, command.SysProcAttr = "/", []*os.File{file}, &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		return fail(errors.Join(err, connection.Close()))
	}
	go command.Wait() //nolint:errcheck // follow notices its end.
	c.wire = &wire{UnixConn: connection}
	if c.listener != nil {
		c.tellListener()
	}
	if c.revival != nil {
		c.tell(message{Kind: kindRevival, Revival: c.revival})
	}
	c.tell(message{Kind: kindNote, Note: c.note})
	for name, program := range c.programs {
		master, handle := program.Handover()
		c.tell(message{Kind: kindProgram, Name: name, Handle: handle, Note: program.note}, master, program.ring.file)
	}
	return nil
}

// tell is called with mu held. A keeper that has died is told again by launch.
func (c *Client) tell(m message, files ...*os.File) {
	if c.wire != nil {
		_ = c.wire.send(m, files...)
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
		for name, answer := range c.starting {
			answer <- message{Kind: kindFailed, Error: "Quay's keeper stopped while the program was starting. Try again."}
			delete(c.starting, name)
		}
		closing := c.closing
		c.mu.Unlock()
		if closing {
			return
		}
		slog.Warn("the keeper has died; starting another")
		time.Sleep(time.Until(began.Add(time.Second)))
		c.mu.Lock()
		if err := c.launch(); err != nil {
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
		if err != nil {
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
	switch answer, program := c.starting[m.Name], c.programs[m.Name]; {
	case answer != nil && (m.Kind == kindProgram || m.Kind == kindFailed):
		delete(c.starting, m.Name)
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
		command.Tag = c.ownTag(command.Tag)
	}
	if c.dir == "" {
		return startHere(name, command, columns, rows)
	}
	ring, err := newRingFile()
	if err != nil {
		return nil, fmt.Errorf("There is no memory for a terminal: %w", err)
	}
	defer ring.Close()
	answer := make(chan message, 1)
	c.mu.Lock()
	err = c.wire.send(message{Kind: kindStart, Name: name, Command: &command, Columns: columns, Rows: rows, Note: note}, ring)
	if err == nil {
		c.starting[name] = answer
	}
	c.mu.Unlock()
	if err != nil {
		return nil, fmt.Errorf("Quay's keeper is being started again (%w). Try again in a moment.", err)
	}
	if m := <-answer; m.Error != "" {
		return nil, errors.New(m.Error)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.programs[name], nil
}

// ownTag sets a tag apart from the same one in another Quay, as on a copy of this one's folders.
func (c *Client) ownTag(tag string) string { return c.dir + tag }

// EndTagged is pty.EndTagged for the tags that were given to Start, in this Quay or an earlier one.
func (c *Client) EndTagged(tags ...string) {
	var own []string
	for _, tag := range tags {
		own = append(own, c.ownTag(tag))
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
	defer c.mu.Unlock()
	c.tell(message{Kind: kindRestart})
}

// Dismiss says that Quay is quitting: when it goes, however that happens, the
// keeper ends what it still holds and exits.
func (c *Client) Dismiss() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closing = true
	c.tell(message{Kind: kindRevival})
}

// Close follows Dismiss, and returns when the keeper has gone.
func (c *Client) Close() {
	if c.dir == "" {
		return
	}
	c.mu.Lock()
	_ = c.wire.CloseWrite() // It fails if the keeper has gone already.
	c.mu.Unlock()
	select {
	case <-c.gone:
	case <-time.After(answerTime):
	}
}
