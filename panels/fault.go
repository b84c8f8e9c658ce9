package panels

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Fault ends one panel's program after a panic in the code that serves it. It
// is called from the deferred function that recovered, without the lock.
func (w *Workspace) Fault(id string, fault any) {
	slog.Error("a panel failed", "panel", id, "fault", fmt.Sprint(fault), "stack", string(debug.Stack()))
	w.update(func() {
		if p := w.panel(id); p != nil {
			w.end(p, "was stopped by a bug in Quay")
			w.notice(p.name + " was stopped by a bug in Quay. The log has the details, and the other panels are not affected.")
		}
	})
}

// contain runs work, and lets a panic in it cost only the panel with that id.
func (w *Workspace) contain(id string, work func()) {
	defer func() {
		if fault := recover(); fault != nil {
			w.Fault(id, fault)
		}
	}()
	work()
}
