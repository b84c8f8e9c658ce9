package pty

// Continue does nothing: Windows does not suspend a program.
func (p *Process) Continue() {}
