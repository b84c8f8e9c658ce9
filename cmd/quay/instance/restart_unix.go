//go:build unix

package instance

import (
	"errors"
	"syscall"
)

// replace becomes a new Quay. The process id stays, so a shell or a service
// manager that runs `quay serve` goes on seeing it. It returns only on failure.
func (q *instance) replace() error {
	next := q.revival(q.workspace.Snapshot().WindowOpen)
	err := q.bridge.Close()
	q.hosts.Close()
	q.workspace.HandOver()
	q.keeper.ExpectRestart()
	return errors.Join(err, q.control.Close(), syscall.Exec(next.Path, next.Args, next.Env))
}
