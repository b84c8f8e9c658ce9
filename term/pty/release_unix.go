//go:build unix

package pty

// Release closes this process's end of the terminal, and leaves the program to whoever else holds it.
func (p *Process) Release() error { return p.release() }
