//go:build !linux

package onhost

import (
	"errors"
	"io"
)

// Run is the hidden verb, which only Linux has.
func Run(Quay, string, string) error { return errors.New("Only Linux can be a host.") }

// Input is the standard input for a verb.
func Input(stdin io.Reader) io.Reader { return stdin }
