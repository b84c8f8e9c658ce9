package shell

import (
	"image"
	"image/color"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/ui/kit"
)

// ToggleView shows v in place of the panes, or the panes again if it is showing.
func ToggleView(w Host, v *View) {
	if w.View() == v {
		v = nil
	}
	w.ShowView(v)
}

// ShowView implements Views. A view that is opened from one with a chosen panel is about that panel, and leads back.
func (w *Window) ShowView(v *View) {
	if v == nil && w.viewBelow != nil {
		v = w.viewBelow
	} else if chosen := w.coverNow().Showing; chosen != "" && v != nil && v != w.view {
		w.user.View.Focus(chosen)
		w.viewBelow = w.view
	}
	if w.view = v; v == w.viewBelow {
		w.viewBelow = nil
	}
}

func (w *Window) Refocus() { w.keyboard.known = false }

// CloseView goes back to the panes.
func (w *Window) CloseView() { w.view, w.viewBelow = nil, nil }

// tellViewLeft tells the last frame's view if it has been closed or replaced.
func (w *Window) tellViewLeft() {
	if last := w.lastView; last != nil && last != w.view && last.Left != nil {
		last.Left()
	}
	w.lastView = w.view
}

func viewFrame(w Host, v *View, closeButton *kit.Button) layout.Widget {
	k := w.Kit()
	return func(gtx layout.Context) layout.Dimensions {
		closed := closeButton.Clicked(gtx)
		header := kit.Row(6,
			kit.Fit(k.Icon(v.Icon, k.Accent)),
			kit.Fit(k.Label(v.Title).Bold().Layout),
			kit.Grow(kit.Pad(2, 0, k.Label(w.Project().Name).Muted().Layout)),
			kit.Fit(k.IconButton(closeButton, icons.NavigationClose, "Back", "Esc")),
		)
		framed(gtx, k, k.Accent, header, v.Content)
		// Asked after the content, which may have its own use for Esc.
		if kit.LastPress(gtx, key.Filter{Name: key.NameEscape}).Name != "" || closed {
			w.ShowView(nil)
		}
		return layout.Dimensions{Size: gtx.Constraints.Max}
	}
}

// framed draws the frame that panes and views share: a header above the content, inside a rounded edge.
func framed(gtx layout.Context, k *kit.Kit, edge color.NRGBA, header, content layout.Widget) {
	whole := image.Rectangle{Max: gtx.Constraints.Max}
	defer clip.Rect(whole).Push(gtx.Ops).Pop()
	head := whole.Inset(kit.Hairline(gtx))
	body := head
	head.Max.Y = min(head.Min.Y+gtx.Dp(headerHeight), body.Max.Y)
	body.Min.Y = head.Max.Y

	kit.Fill(gtx, head, k.Surface)
	kit.Within(gtx, head, kit.Height(headerHeight, kit.Inset(layout.Inset{Left: 8, Right: 4}, header)))
	area := clip.Rect(body).Push(gtx.Ops)
	kit.Within(gtx, body, content)
	area.Pop()
	k.Frame(gtx, whole, 7, edge, k.Background)
}

const headerHeight = 30

// ShowPanel puts a panel in front of the user, with the keyboard.
func ShowPanel(w Host, id string) {
	w.CloseView()
	w.User().View.Focus(id)
}
