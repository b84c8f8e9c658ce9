package keeper

import (
	"errors"
	"net"

	"quay/term/pty"
)

// Client starts programs as children of this process. See the Unix version for
// what each method means.
type Client struct{}

type kept struct{}

func Serve() error { return errors.New("There is no keeper on Windows.") }

func Connect(_, _, _ string) (*Client, error) { return &Client{}, nil }

func (*Client) Start(name string, command pty.Command, columns, rows int, _ []byte) (*Program, error) {
	return startHere(name, command, columns, rows)
}

func (*Client) Inherited() []*Program      { return nil }
func (*Client) Listener() net.Listener     { return nil }
func (*Client) KeepListener(net.Listener)  {}
func (*Client) SetRevival(Revival)         {}
func (*Client) EndTagged(...string)        {}
func (*Client) Ping() error                { return nil }
func (*Client) EndUnreachable()            {}
func (*Client) Dismiss()                   {}
func (*Client) Close()                     {}
func (*Program) Note() []byte              { return nil }
func (*Program) SetNote([]byte)            {}
func (*Program) Size() (columns, rows int) { return 0, 0 }
func (*Client) Note() []byte               { return nil }
func (*Client) SetNote([]byte)             {}
func (*Program) Replay(uint64) []byte      { return nil }
func (*Program) Forget(uint64)             {}

func (p *Program) read(buffer []byte) (int, error) { return p.Process.Read(buffer) }
