package ui

import (
	"image"
	"image/color"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/ui/kit"
)

// toggleView shows v in place of the panes, or the panes again if it is showing.
func (w *Window) toggleView(v *view) {
	if w.view == v {
		v = nil
	}
	w.view = v
}

// closeView goes back to the panes.
func (w *Window) closeView() { w.view = nil }

// tellViewLeft tells the last frame's view if it has been closed or replaced.
func (w *Window) tellViewLeft() {
	if last := w.lastView; last != nil && last != w.view && last.left != nil {
		last.left()
	}
	w.lastView = w.view
}

func (w *Window) viewFrame(v *view) layout.Widget {
	k := w.kit
	return func(gtx layout.Context) layout.Dimensions {
		closed := w.viewClose.Clicked(gtx)
		header := kit.Row(6,
			kit.Fit(k.Icon(v.icon, k.Accent)),
			kit.Fit(k.Label(v.title).Bold().Layout),
			kit.Grow(kit.Pad(2, 0, k.Label(w.project.Name).Muted().Layout)),
			kit.Fit(k.IconButton(&w.viewClose, icons.NavigationClose, "Back to the panes", "Esc")),
		)
		w.framed(gtx, k.Accent, header, v.content)
		// Asked after the content, which may have its own use for Esc.
		if kit.LastPress(gtx, key.Filter{Name: key.NameEscape}).Name != "" || closed {
			w.closeView()
		}
		return layout.Dimensions{Size: gtx.Constraints.Max}
	}
}

// framed draws the frame that panes and views share: a header above the content, inside a rounded edge.
func (w *Window) framed(gtx layout.Context, edge color.NRGBA, header, content layout.Widget) {
	whole := image.Rectangle{Max: gtx.Constraints.Max}
	defer clip.Rect(whole).Push(gtx.Ops).Pop()
	head := whole.Inset(kit.Hairline(gtx))
	body := head
	head.Max.Y = min(head.Min.Y+gtx.Dp(headerHeight), body.Max.Y)
	body.Min.Y = head.Max.Y

	kit.Fill(gtx, head, w.kit.Surface)
	kit.Within(gtx, head, kit.Height(headerHeight, kit.Inset(layout.Inset{Left: 8, Right: 4}, header)))
	area := clip.Rect(body).Push(gtx.Ops)
	kit.Within(gtx, body, content)
	area.Pop()
	w.kit.Frame(gtx, whole, 7, edge, w.kit.Background)
}

const headerHeight = 30
