package shell

import (
	"fmt"
	"log/slog"
	"runtime/debug"

	"gioui.org/layout"
	"gioui.org/op"

	"quay/ui/kit"
)

// guarded lays out a view or a dialog. These draw a host's answers, which can be anything, so while the
// window has hosts a panic costs only the one that it was in: leave closes that. ops is for its use alone.
func (w *Window) guarded(ops *op.Ops, content layout.Widget, leave func()) layout.Widget {
	if len(w.snapshot.Hosts) == 0 {
		return content
	}
	return func(gtx layout.Context) layout.Dimensions {
		defer func() {
			if fault := recover(); fault != nil {
				slog.Error("a view or a dialog could not be drawn", "fault", fmt.Sprint(fault), "stack", string(debug.Stack()))
				leave()
				w.kit.Warn("That could not be drawn. Quay's log has the details, and no panel is affected.")
				kit.Refresh(gtx)
			}
		}()
		own := gtx
		own.Ops = ops
		ops.Reset()
		recording := op.Record(ops)
		size := content(own)
		recording.Stop().Add(gtx.Ops)
		return size
	}
}
