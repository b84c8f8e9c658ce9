package pty

// Job is nil: Windows has no foreground job.
func (p *Process) Job() []string { return nil }
