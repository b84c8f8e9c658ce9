package shell

import (
	"gioui.org/layout"

	"quay/ui/platform"
)

// FollowDrag takes a step of a drag from another program. It comes before the Frame that shows it.
func (w *Window) FollowDrag(gtx layout.Context, step platform.Drag) {
	if !step.Over && step.Files == nil {
		w.kit.Drag(nil, nil)
		w.kit.Report(step.Err)
		return
	}
	if !w.kit.Drag(func() { w.input.Point(gtx, step.At, w.layout) }, step.Files) && step.Files != nil {
		w.kit.Warn("Files can be dropped on a terminal, or on the New task box.")
	}
}
