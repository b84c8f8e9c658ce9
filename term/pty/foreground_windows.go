package pty

import "time"

// Job is nil: Windows has no foreground job.
func (p *Process) Job() []string { return nil }

// EndJob has nothing to end.
func (p *Process) EndJob(time.Duration) bool { return true }

// Folder is "": PowerShell's location is not its process's.
func (p *Process) Folder() string { return "" }
