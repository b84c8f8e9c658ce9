// Package triggers runs the user's own [on] commands when an agent needs them, is done or fails.
package triggers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os/exec"
	"strings"
	"sync"
	"time"

	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/settings"
	"quay/term/exactjson"
)

const (
	// DefaultLimit is how long a command may run.
	DefaultLimit = 30 * time.Second
	// questionRest lets a question that answers itself, as under a flag that grants approvals, pass.
	questionRest = time.Second
	// maxQueued is how many events may wait for one command, which takes them one at a time and in order.
	maxQueued = 256
	// maxOutput is how much of what a failing command printed is kept to say why.
	maxOutput = 4 << 10
)

// trigger runs the command for one type of event.
type trigger struct {
	workspace   feature.Workspace
	environment func() []string
	limit       time.Duration
	event       api.EventType
	command     func(settings.On) string
	queue       chan api.Event
	// asking holds the ids of the hosts' panels whose latest event was a question. No snapshot here has those.
	asking sync.Map
	// reported is the command whose failure the user has been told of.
	reported string
}

// Follow runs the commands until the workspace quits. environment gives the user's own, and may block.
func Follow(workspace feature.Workspace, environment func() []string, limit time.Duration) {
	ctx, stop := context.WithCancel(context.Background())
	triggers := map[api.EventType]*trigger{}
	for event, command := range map[api.EventType]func(settings.On) string{
		api.EventNeedsYou: func(on settings.On) string { return on.NeedsYou },
		api.EventDone:     func(on settings.On) string { return on.Done },
		api.EventFailed:   func(on settings.On) string { return on.Failed },
	} {
		triggers[event] = &trigger{workspace: workspace, environment: environment, limit: limit, event: event, command: command, queue: make(chan api.Event, maxQueued)}
		go triggers[event].serve(ctx)
	}
	events, cancel := workspace.Feed.Events()
	go func() {
		defer stop()
		for {
			select {
			case event, open := <-events:
				if asking := &triggers[api.EventNeedsYou].asking; event.Host != "" && event.Type == api.EventNeedsYou {
					asking.Store(event.ID, true)
				} else {
					asking.Delete(event.ID)
				}
				if !open { // Nothing here blocks, so it takes a machine that has stood still.
					events, cancel = workspace.Feed.Events()
				} else if t := triggers[event.Type]; t != nil && t.text() != "" {
					t.add(event)
				}
			case <-workspace.Feed.Done():
				cancel()
				return
			}
		}
	}()
}

func (t *trigger) text() string {
	return strings.TrimSpace(t.command(t.workspace.Settings.Current().On))
}

func (t *trigger) add(event api.Event) {
	select {
	case t.queue <- event:
	default:
		slog.Warn("an [on] command is too far behind, and misses an event", "command", t.event)
	}
}

func (t *trigger) serve(ctx context.Context) {
	for {
		select {
		case event := <-t.queue:
			if text := t.text(); text != "" && t.stillHolds(event) {
				t.report(text, t.run(ctx, text, event))
			}
		case <-ctx.Done():
			return
		}
	}
}

func (t *trigger) stillHolds(event api.Event) bool {
	if event.Type != api.EventNeedsYou {
		return true
	}
	time.Sleep(time.Until(event.Time.Add(questionRest)))
	p := t.workspace.Snapshot().Panel(event.ID)
	_, asksOnHost := t.asking.Load(event.ID)
	return asksOnHost || p != nil && p.NeedsUser
}

// run gives the event on standard input and nowhere else, so an agent's words are never shell text. The
// folder is the settings', so that no program of a repository's is found by a relative path.
func (t *trigger) run(quitting context.Context, text string, event api.Event) error {
	ctx, cancel := context.WithTimeout(quitting, t.limit)
	defer cancel()
	event.Name = t.workspace.Mask(event.Name)
	line, err := exactjson.Marshal(event)
	if err != nil {
		return err
	}
	var output beginning
	command := shellCommand(ctx, text)
	command.Env, command.Dir = t.environment(), t.workspace.Folders.Config
	command.Stdin, command.Stderr = bytes.NewReader(append(line, '\n')), &output
	command.WaitDelay = time.Second // for something that it left running with the pipe
	switch err := command.Run(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay) || quitting.Err() != nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("it was stopped after %v", t.limit)
	case len(output) > 0:
		return fmt.Errorf("%w: %s", err, t.workspace.Headline(string(output)))
	default:
		return err
	}
}

// report tells of a failure once, until the command has worked or has been changed.
func (t *trigger) report(text string, err error) {
	if err == nil {
		t.reported = ""
	} else if t.reported != text {
		t.reported = text
		slog.Warn("an [on] command failed", "command", t.event, "error", err)
		t.workspace.Feed.Notice(fmt.Sprintf("Your [on] command for %s failed (%v).", t.event, err))
	}
}

// beginning keeps the first maxOutput bytes that it is given.
type beginning []byte

func (b *beginning) Write(data []byte) (int, error) {
	*b = append(*b, data[:min(len(data), maxOutput-len(*b))]...)
	return len(data), nil
}
