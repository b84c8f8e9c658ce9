package terminal

import (
	"errors"
	"strings"
	"time"

	"quay/agents/status"
	"quay/panels/feature"
)

// startAfter lists the panel with no program, and starts that once ready is closed.
func (p *panel) startAfter(ready <-chan struct{}, request feature.Request) {
	t, started := p.terminals, make(chan struct{})
	p.update(func() {
		p.run, p.prompt, p.fork, p.held = p.newRun(), request.Prompt, request.Fork, started
		p.run.stop()
		p.run.terminal.Restore([]byte("\x1b[2mThis starts when the worktree's set-up command has ended.\x1b[m\r\n"))
		p.state = status.State{Status: status.Starting, Task: t.workspace.Headline(request.Prompt)}
		p.cutOff = true
	})
	p.background(func() {
		defer close(started)
		select {
		case <-ready:
		case <-t.workspace.Feed.Done():
			return
		}
		err := p.startAgain(func() (bool, error) {
			if p.closed || t.quitting.Load() {
				return false, errors.New("it was closed")
			}
			return false, nil
		})
		p.update(func() {
			if p.held = nil; err != nil && !p.closed && !t.quitting.Load() {
				p.state.Status, p.state.Reason = status.Exited, "could not be started ("+strings.TrimSuffix(status.Headline(err.Error()), ".")+")"
				p.activity.since = time.Now()
				p.entry.StatusChanged(p.state, p.cli.Title)
				t.workspace.View.SetUnread(p.id, true)
			}
		})
	})
}

// awaitHeld blocks while the panel waits for its worktree's set-up, and reports whether it did.
func (p *panel) awaitHeld() bool {
	p.mu.Lock()
	held := p.held
	p.mu.Unlock()
	if held != nil {
		<-held
	}
	return held != nil
}
