package main

import (
	"errors"
	"os/exec"
)

// replace quits and starts a new Quay, which resumes the agents: there is no keeper on Windows.
func (q *instance) replace() error {
	next := q.revival(q.workspace.Snapshot().WindowOpen)
	return errors.Join(q.stop(), (&exec.Cmd{Path: next.Path, Args: next.Args, Env: next.Env}).Start())
}
