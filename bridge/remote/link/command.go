package link

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
)

// The streams of a command, which the client opens in this order. On the first it writes a CommandLine
// and then each new Size, as JSON. The host answers there with WantsInput at most once, and then with
// Exited and one byte of status.
const (
	CommandPurpose = "command"
	InputPurpose   = "input"
	OutputPurpose  = "output"
	ErrorsPurpose  = "errors"

	WantsInput = 'i'
	Exited     = 'x'
)

// CommandLine is what to run. Arguments need not be valid UTF-8.
type CommandLine struct {
	Args [][]byte
	// NeedsQuay has the host's Quay started or upgraded first.
	NeedsQuay bool
	// Size is set if the command gets a terminal, and Term is then its TERM.
	Size *Size
	Term string
}

// Size is that of a terminal.
type Size struct{ Cols, Rows int }

// Command is a run of the quay command on a host. With no Args it only installs the program.
type Command struct {
	Args []string
	// NeedsQuay has the host's Quay started or upgraded first.
	NeedsQuay bool
	// Input is called if the command turns out to read, so that one in a loop does not eat the loop's input.
	Input func() io.Reader
	// Output and Errors get text, and those escape sequences that only draw.
	Output, Errors io.Writer
	// Size, if set, gives the command a terminal of type Term. Resized has its later sizes.
	Size    *Size
	Term    string
	Resized <-chan Size
}

// Run returns the command's exit status.
func (l Login) Run(ctx context.Context, command Command) (int, error) {
	conn, err := l.connect(ctx, CommandMode)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	return command.Run(conn)
}

// Run runs the command at the other end of a connection.
func (c Command) Run(conn *Conn) (status int, err error) {
	streams := map[string]*Stream{}
	for _, purpose := range []string{CommandPurpose, InputPurpose, OutputPurpose, ErrorsPurpose} {
		if streams[purpose], err = conn.Open(purpose); err != nil {
			return 0, err
		}
	}
	go c.send(conn, json.NewEncoder(streams[CommandPurpose]))

	var printing sync.WaitGroup
	var failures [2]error
	var turn sync.Mutex
	for i, to := range []io.Writer{c.Output, c.Errors} {
		from := streams[[]string{OutputPurpose, ErrorsPurpose}[i]]
		printing.Go(func() {
			_, failures[i] = io.Copy(&drawingOnly{to: to, turn: &turn}, from)
			from.Close()
		})
	}
	feed := sync.OnceFunc(func() {
		input := c.Input()
		go func() {
			if _, err := io.Copy(streams[InputPurpose], input); err != nil && !errors.Is(err, io.ErrClosedPipe) {
				conn.end(fmt.Errorf("The input could not be sent: %w.", err))
				return // With no end, half of it cannot pass for the whole.
			}
			streams[InputPurpose].Close()
		}()
	})
	status, err = awaitExit(streams[CommandPurpose], feed)
	if err != nil {
		conn.Close()
	}
	printing.Wait()
	if err != nil {
		return 0, fmt.Errorf("%w The command may or may not have been carried out.", conn.Err())
	}
	return status, errors.Join(failures[:]...)
}

func (c Command) send(conn *Conn, to *json.Encoder) {
	line := CommandLine{NeedsQuay: c.NeedsQuay, Size: c.Size, Term: c.Term}
	for _, arg := range c.Args {
		line.Args = append(line.Args, []byte(arg))
	}
	for err := to.Encode(line); err == nil; {
		select {
		case size := <-c.Resized:
			err = to.Encode(size)
		case <-conn.Done():
			return
		}
	}
}

func awaitExit(from io.Reader, feed func()) (int, error) {
	for said := make([]byte, 1); ; {
		if _, err := io.ReadFull(from, said); err != nil {
			return 0, err
		} else if said[0] == WantsInput {
			feed()
		} else if said[0] == Exited {
			_, err := io.ReadFull(from, said)
			return int(said[0]), err
		}
	}
}
