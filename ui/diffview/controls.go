package diffview

import (
	"fmt"

	"gioui.org/layout"

	"quay/ui/kit"
)

// Control is a quiet button in a heading.
type Control struct {
	Text string
	// Does and Key make its tooltip.
	Does, Key string
	// On marks one that stands for a state which holds.
	On  bool
	Run func(gtx layout.Context)
}

// controls is the part of a View that holds their state.
type controls struct {
	buttons kit.Buttons
	// hovered is set if the pointer was over one in the last frame, and hovering is the same for this one.
	hovered, hovering bool
	// clicked waits for the end of the frame's rows, since it may replace the document.
	clicked func(gtx layout.Context)
}

func (v *View) controlsOf(k *kit.Kit, file, hunk int) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		// With less room they would crowd out the file's name. Their keys still work.
		const leastRoom = 240
		if v.Controls == nil || gtx.Constraints.Max.X < gtx.Dp(leastRoom) {
			return layout.Dimensions{}
		}
		var row []layout.FlexChild
		for i, control := range v.Controls(file, hunk) {
			b, text := v.buttons.Get(fmt.Sprint(file, hunk, i)), k.Label(control.Text).Small().Muted().Layout
			if b.Clicked(gtx) {
				v.clicked = control.Run
			}
			if v.hovering = v.hovering || b.Hovered(); control.On {
				text = kit.Row(2, kit.Fit(k.Mark(kit.MarkCheck, k.Success)), kit.Fit(text))
			}
			row = append(row, kit.Fit(k.Tip(b, control.Does, control.Key, k.Item(b, false, kit.Pad(6, 0, kit.Height(20, text))))))
		}
		return kit.Row(0, row...)(gtx)
	}
}

func (v *View) runClickedControl(gtx layout.Context) {
	run := v.clicked
	v.buttons.Sweep()
	if v.hovered, v.hovering, v.clicked = v.hovering, false, nil; run != nil {
		run(gtx)
		kit.Refresh(gtx)
	}
}
