package instance

import "errors"

// replace quits and starts a new Quay, which resumes the agents: there is no keeper on Windows.
func (q *instance) replace() error {
	next := q.revival(q.workspace.Snapshot().WindowOpen)
	return errors.Join(q.stop(), inBackground(next.Path, next.Args[1:]...).Start())
}
