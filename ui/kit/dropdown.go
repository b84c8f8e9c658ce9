package kit

import (
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"
)

// Dropdown draws a button as a field that shows what was chosen, for a click or a key that opens a list.
func (k *Kit) Dropdown(b *Button, chosen string) layout.Widget {
	b.tabbed = true
	return b.Area(func(gtx layout.Context) layout.Dimensions {
		box := Box{Fill: k.Background, Edge: k.Outline, Radius: controlRadius}
		if b.Hovered() {
			box.Fill = k.Selected
		}
		if gtx.Focused(b) {
			box.Fill, box.Edge = k.Selected, k.Accent
		}
		row := Row(4, Grow(k.Label(chosen).Layout), Fit(k.Icon(icons.NavigationArrowDropDown, k.Muted)))
		return k.Boxed(box, Height(ControlHeight, Inset(layout.Inset{Left: 9, Right: 5}, Wide(row))))(gtx)
	})
}
