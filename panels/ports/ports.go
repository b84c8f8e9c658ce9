// Package ports finds the TCP ports on which each terminal's processes listen.
//
// No system announces a new listener, but a server says something as it starts and a shell as it ends. So a
// look follows a terminal's output, and while every terminal is quiet there is no look and no timer.
package ports

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// firstPause is the time from output to a look, and so the least time between two.
	firstPause = 500 * time.Millisecond
	// Each look that no output came before doubles the pause, up to lastPause. That finds a server which prints
	// nothing, or speaks before it listens.
	lastPause = 16 * time.Second
)

// Program is what runs in one terminal.
type Program struct {
	// Panel is the id with which its processes are tagged.
	Panel string
	PID   int
	// Hidden is a port that Quay itself had it open, or 0.
	Hidden int
	// Agent is set for an agent's CLI. What its own process listens on, as Codex's does, is no page for the user.
	Agent bool
}

// Finder is safe for concurrent use. Its lock is a leaf.
type Finder struct {
	changed func()
	// look gives each program's ports by panel. One call runs at a time.
	look func([]Program) map[string][]int
	// fresh is set by output that no look has begun after.
	fresh   atomic.Bool
	looking sync.Mutex

	mu       sync.Mutex
	programs []Program
	ports    map[string][]int
	timer    *time.Timer
	pause    time.Duration
}

// New calls changed whenever a panel's ports have. tagged gives the panel of each process that has one's tag.
func New(changed func(), tagged func(panels []string) map[int]string) *Finder {
	return &Finder{changed: changed, look: newSystem(tagged).look}
}

// Follow looks for a program's ports until alive ends. watch is its terminal's.
func (f *Finder) Follow(alive context.Context, program Program, watch func(changed func()) (stop func())) {
	f.mu.Lock()
	f.programs = append(f.programs, program)
	f.mu.Unlock()
	stop := watch(f.sawOutput)
	f.sawOutput() // One that is taken over from an earlier Quay may be listening already.
	context.AfterFunc(alive, func() {
		stop()
		f.mu.Lock()
		f.programs = slices.DeleteFunc(f.programs, func(other Program) bool { return other == program })
		delete(f.ports, program.Panel)
		f.mu.Unlock()
		f.changed()
	})
}

// Of returns a panel's ports, lowest first. The slice is never changed.
func (f *Finder) Of(panel string) []int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.ports[panel]
}

// sawOutput is called for every piece of output, and mostly costs one atomic operation.
func (f *Finder) sawOutput() {
	if f.fresh.Swap(true) {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.schedule(firstPause)
}

func (f *Finder) schedule(pause time.Duration) {
	if f.pause = pause; f.timer == nil {
		f.timer = time.AfterFunc(pause, f.refresh)
	} else {
		f.timer.Reset(pause)
	}
}

func (f *Finder) refresh() {
	f.looking.Lock()
	defer f.looking.Unlock()
	f.fresh.Store(false)
	f.mu.Lock()
	programs := slices.Clone(f.programs)
	f.mu.Unlock()
	var found map[string][]int
	if len(programs) > 0 {
		found = f.look(programs)
	}

	f.mu.Lock()
	ports, changed := map[string][]int{}, false
	for _, program := range f.programs {
		own := slices.Compact(slices.Sorted(slices.Values(found[program.Panel])))
		ports[program.Panel] = slices.DeleteFunc(own, func(port int) bool { return port == program.Hidden })
		changed = changed || !slices.Equal(ports[program.Panel], f.ports[program.Panel])
	}
	if f.ports = ports; !f.fresh.Load() && f.pause < lastPause && len(programs) > 0 {
		f.schedule(2 * f.pause)
	}
	f.mu.Unlock()
	if changed {
		f.changed()
	}
}
