//go:build unix

package keeper

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"quay/term/keeper/socket"
)

// Connect takes over from the last Quay that used the data folder dir, or starts a keeper
// from executable. The caller must be that folder's only Quay.
//
// former, if set, is where the first release left this data's keeper. Its socket can be
// deleted there, so its programs move to a new keeper.
func Connect(dir, former, executable string) (*Client, error) {
	c := &Client{dir: dir, executable: executable, gone: make(chan struct{}), programs: map[string]*Program{}, asked: map[string]chan message{}}
	found, err := c.takeOver(dir)
	switch {
	case err != nil || found:
	case former != "":
		err = c.moveFrom(former)
	default:
		err = c.launch()
	}
	if err != nil {
		return nil, err
	}
	if !slices.Contains(c.tagPrefixes, dir) {
		c.tagPrefixes = append(c.tagPrefixes, dir)
		c.tell(message{Kind: kindTags, TagPrefixes: c.tagPrefixes})
	}
	go c.follow()
	return c, nil
}

func (c *Client) takeOver(dir string) (found bool, err error) {
	connection, err := socket.Dial(dir, socketName)
	if socket.IsUnattended(err) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("Quay cannot reach its keeper in %s: %w", dir, err)
	}
	c.wire = &wire{UnixConn: connection}
	watchdog := socket.Watch()
	defer watchdog.Stop()
	defer context.AfterFunc(watchdog, func() { connection.Close() })()
	defer func() {
		if !found {
			connection.Close()
		}
	}()
	for {
		m, err := c.wire.receive()
		switch watchdog.Heard(); {
		case errors.Is(err, net.ErrClosed):
			return false, c.silence()
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
			return false, nil // It had nothing to keep and was on its way out, or has died.
		case err != nil:
			return false, err
		case m.Kind == kindHello && m.Protocol != protocol:
			return false, errors.New("Your agents are held by another version of Quay. Run `quay quit` with that version, and start this one again.")
		case m.Kind == kindHello:
			c.pid, c.tagPrefixes = m.Pid, m.TagPrefixes
		case m.Kind == kindReady:
			c.note, c.tookOver = m.Note, true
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

// moveFrom starts a keeper, which takes the place of the one in dir if there is one.
func (c *Client) moveFrom(dir string) error {
	found, err := c.takeOver(dir)
	if err != nil {
		return err
	} else if !found {
		return c.launch()
	}
	old := c.wire
	defer old.Close()
	c.tagPrefixes = append(c.tagPrefixes, dir)
	if err := c.launch(); err != nil {
		return err
	}
	// A dismissed keeper ends only what it still holds.
	for name := range c.programs {
		old.post(message{Kind: kindRelease, Name: name})
	}
	old.post(message{Kind: kindRevival})
	_ = os.Remove(dir + "/" + socketName) // Left there, it would only refuse callers.
	return nil
}

// EndUnreachable is for a Quay that a keeper has revived. If it did not find that keeper, whose socket
// has then been deleted, it ends it. That hangs up on programs which would else run on unseen, and
// a second time once their panels resume. Only Linux can tell.
func (c *Client) EndUnreachable() {
	parent := os.Getppid()
	if line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", parent)); !c.tookOver && strings.HasSuffix(string(line), "\x00"+Verb+"\x00") {
		_ = syscall.Kill(parent, syscall.SIGKILL) // It fails if the keeper has just gone.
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
	c.wire, c.pid = &wire{UnixConn: connection}, command.Process.Pid
	if c.listener != nil {
		c.tellListener()
	}
	if c.revival != nil {
		c.tell(message{Kind: kindRevival, Revival: c.revival})
	}
	c.tell(message{Kind: kindTags, TagPrefixes: c.tagPrefixes})
	c.tell(message{Kind: kindNote, Note: c.note})
	for name, program := range c.programs {
		master, handle := program.Handover()
		c.tell(message{Kind: kindProgram, Name: name, Handle: handle, Note: program.note}, master, program.ring.file)
	}
	return nil
}
