// Package attach shows a terminal panel in another terminal, and takes that terminal's keys as the user's.
package attach

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/feature"
	"quay/term"
	"quay/term/input"
)

const (
	// framePause gathers a flood into frames that a slow link can carry.
	framePause = 16 * time.Millisecond
	wheelRows  = 3
	// The other terminal may be this small, or this large. Its last row is Quay's.
	leastColumns, leastRows, mostCells = 10, 3, 1000
)

// Attachments implements api.Attachments.
type Attachments struct {
	workspace feature.Workspace
	wake      func(id string) bool
	// open has each *attachment by its key.
	open sync.Map
}

// New is given wake, which starts a panel if it is dormant.
func New(workspace feature.Workspace, wake func(id string) bool) *Attachments {
	return &Attachments{workspace: workspace, wake: wake}
}

// attachment is one terminal that shows a panel.
type attachment struct {
	changed chan struct{}

	mu       sync.Mutex
	size     api.Size
	terminal *term.Terminal
	// before is the size that the terminal goes back to.
	before api.Size
}

// Attach implements api.Attachments.
func (a *Attachments) Attach(ctx context.Context, asked api.Attachment, draw func(api.Frame) error) error {
	p, err := a.workspace.Snapshot().Find(asked.Panel)
	if err != nil {
		return err
	} else if asked.Session != 0 && asked.Session == p.PID {
		return fmt.Errorf("This terminal is %s, which cannot be shown in itself.", p.Name)
	}
	a.wake(p.ID)
	this := &attachment{changed: make(chan struct{}, 1), size: bounded(asked.Size), before: asked.Former}
	a.open.Store(asked.Key, this)
	defer a.open.CompareAndDelete(asked.Key, this)
	changes, cancel := a.workspace.Feed.Subscribe()
	defer cancel()
	stopWatch := func() {}
	defer func() { stopWatch(); this.use(nil) }()
	for name, painter := p.Name, new(painter); ; {
		if p = a.workspace.Snapshot().Panel(p.ID); p == nil {
			return fmt.Errorf("%s has been closed.", name)
		}
		terminal, _ := a.workspace.Surface(p.ID).(*term.Terminal)
		if name = p.Name; terminal == nil {
			return fmt.Errorf("%s is not an open terminal.", name)
		}
		size, former, replaced := this.use(terminal)
		if replaced {
			stopWatch()
			stopWatch = terminal.Watch(this.redraw)
		}
		a.workspace.View.SetUnread(p.ID, false)
		if frame := painter.frame(terminal, size, describe(p), asked.Leave); len(frame) > 0 {
			if err := draw(api.Frame{Output: frame, Former: former}); err != nil {
				return err
			}
			time.Sleep(framePause)
		}
		select {
		case <-changes:
		case <-this.changed:
		case <-ctx.Done():
			return ctx.Err()
		case <-a.workspace.Feed.Done():
			return feature.ErrQuitting
		}
	}
}

func bounded(size api.Size) api.Size {
	return api.Size{Columns: min(max(size.Columns, leastColumns), mostCells), Rows: min(max(size.Rows, leastRows), mostCells)}
}

func describe(p *api.Panel) string {
	switch {
	case p.NeedsUser:
		return p.Name + " · needs you"
	case p.Status == status.Unknown:
		return p.Name
	}
	return p.Name + " · " + string(p.Status)
}

func (t *attachment) redraw() {
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

// use makes terminal the one that is shown, which a relaunch replaces. The last one gets
// its size back, unless a window has given it another meanwhile.
func (t *attachment) use(terminal *term.Terminal) (size, former api.Size, replaced bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if terminal == t.terminal {
		return t.size, t.before, false
	}
	if t.terminal != nil && t.fits() {
		t.terminal.Resize(t.before.Columns, t.before.Rows)
	}
	if t.terminal = terminal; terminal != nil {
		t.fit()
	}
	return t.size, t.before, true
}

func (t *attachment) fits() bool {
	columns, rows := t.terminal.Size()
	return columns == t.size.Columns && rows == t.size.Rows-1
}

// fit lets the terminal that is in use set the size.
func (t *attachment) fit() {
	if !t.fits() {
		t.before.Columns, t.before.Rows = t.terminal.Size()
		t.terminal.Resize(t.size.Columns, t.size.Rows-1)
	}
}

// Input implements api.Attachments.
func (a *Attachments) Input(key string, done []api.AttachedInput) (err error) {
	found, _ := a.open.Load(key)
	t, attached := found.(*attachment)
	if !attached {
		return errors.New("That terminal is no longer attached.")
	}
	for _, in := range done {
		err = errors.Join(err, t.take(in))
	}
	return err
}

func (t *attachment) take(in api.AttachedInput) error {
	t.mu.Lock()
	terminal := t.terminal
	if terminal != nil && in.Size != nil {
		wasOwn, before := t.fits(), t.before
		t.size = bounded(*in.Size)
		if t.fit(); wasOwn {
			t.before = before
		}
		t.redraw()
	} else if terminal != nil && in.Mouse == nil {
		t.fit()
	}
	t.mu.Unlock()
	switch {
	case terminal == nil:
	case in.Mouse != nil:
		if step := map[input.Button]int{input.WheelUp: -wheelRows, input.WheelDown: wheelRows}[in.Mouse.Button]; !terminal.Mouse(*in.Mouse) && step != 0 {
			terminal.ScrollBy(step)
		}
	case in.Paste != "":
		return terminal.Paste(in.Paste)
	default:
		return terminal.Type(in.Keys)
	}
	return nil
}
