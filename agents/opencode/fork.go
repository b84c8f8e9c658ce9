package opencode

import (
	"context"
	"fmt"
	"time"
)

// Fork implements agents.Forker. OpenCode's own --fork leaves the copy at work in the first folder, so
// the server makes one and moves it. No agent is started on a copy that has not been seen to arrive.
func (d *driver) Fork(ctx context.Context, session, dir string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	copied, at, err := d.server.CopySession(ctx, session)
	if err == nil {
		err = d.server.MoveSession(ctx, copied, []string{at}, dir)
	}
	for err == nil {
		if at, err = d.server.FolderOf(ctx, copied); err == nil && at == dir {
			return copied, nil
		}
		time.Sleep(retryPause) // Version 2 answers before it has moved a session.
	}
	return "", fmt.Errorf("the copy did not get to %s (%w)", dir, err)
}
