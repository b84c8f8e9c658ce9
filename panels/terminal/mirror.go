package terminal

import "quay/term"

// MirrorOptions makes the mirror of a host's terminal look like a terminal of this machine.
func (t *Terminals) MirrorOptions() term.Options { return t.terminalOptions() }
