// Package keeper keeps programs running while Quay is not.
//
// On Unix a small process, the keeper, is the programs' parent. It holds their
// PTYs, the bridge's socket and a note for each program, in memory, and starts
// Quay again if it dies. While Quay runs, output does not pass through the
// keeper: Quay reads the PTY itself, into a ring of memory that both can map.
// While Quay is away the keeper reads into that ring, and the next Quay goes on
// from it.
//
// On Windows there is no keeper, and programs end with Quay.
package keeper

import (
	"sync/atomic"

	"quay/term/pty"
)

// Verb is the hidden verb of Quay's executable that runs Serve.
const Verb = "quay-keeper"

// Limits of the ring, in bytes.
const (
	// RingSize is how much past output can be replayed.
	RingSize = 8 << 20
	// MaxAway is how much a program may write while Quay is away. Then it is paused.
	MaxAway = 2 << 20
)

// Revival is how the keeper starts Quay again.
type Revival struct {
	Path string   `json:"path"`
	Args []string `json:"args"`
	Env  []string `json:"env"`
	// PlainArgs replace Args after repeated crashes, and leave out what may cause them.
	PlainArgs []string `json:"plain_args"`
}

// Program is a running program, in the keeper's care if there is one.
type Program struct {
	*pty.Process
	// Name is unique among all programs, past ones too.
	Name string
	kept
	seen atomic.Uint64
}

// Read gives first what the program wrote while Quay was away.
func (p *Program) Read(buffer []byte) (int, error) {
	n, err := p.read(buffer)
	p.seen.Add(uint64(n))
	return n, err
}

// Seen is how many bytes Read has given, in this Quay and in earlier ones.
func (p *Program) Seen() uint64 { return p.seen.Load() }

func startHere(name string, command pty.Command, columns, rows int) (*Program, error) {
	process, err := pty.Start(command, columns, rows)
	if err != nil {
		return nil, err
	}
	return &Program{Process: process, Name: name}, nil
}
