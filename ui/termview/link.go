package termview

import (
	"image"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/ui/kit"
)

// linkKey is the key that makes links live while it is held.
func linkKey() key.Name {
	if key.ModShortcut == key.ModCommand {
		return key.NameCommand
	}
	return key.NameCtrl
}

func (v *View) findLink() {
	m := &v.mouse
	m.link = nil
	if !m.linking || !m.inside || m.selecting || v.OnLink == nil {
		return
	}
	if link, ok := v.Terminal.LinkAt(v.pointed()); ok {
		m.link = new(link)
	}
}

func (v *View) drawLinkUnderline(gtx layout.Context) {
	link := v.mouse.link
	if link == nil {
		return
	}
	for row := max(link.Start.Row, 0); row <= min(link.End.Row, len(v.snapshot.Rows)-1); row++ {
		from, to := v.corner(0, row), v.corner(v.snapshot.Cols, row)
		if row == link.Start.Row {
			from = v.corner(link.Start.Col, row)
		}
		if row == link.End.Row {
			to = v.corner(link.End.Col, row)
		}
		kit.Fill(gtx, image.Rect(from.X, from.Y+v.grid.Underline, to.X, to.Y+v.grid.Underline+v.grid.Stroke), v.kit.Accent)
	}
}

// layoutLinkTarget shows where a click would lead: a program can give any text any target.
func (v *View) layoutLinkTarget(gtx layout.Context) {
	link, k := v.mouse.link, v.kit
	if link == nil || link.URL == "" {
		return
	}
	corner := layout.SW
	if link.End.Row >= len(v.snapshot.Rows)-2 {
		corner = layout.NW
	}
	v.overlay(gtx, corner, k.Boxed(kit.Box{Fill: k.Raised, Edge: k.Outline, Radius: 5}, kit.Pad(7, 3, k.Label(link.URL).Small().Layout)))
}

// overlay draws w over the cells, at one side or corner.
func (v *View) overlay(gtx layout.Context, where layout.Direction, w layout.Widget) {
	gtx.Constraints.Min = gtx.Constraints.Max
	kit.Pad(12, 6, kit.Align(where, w))(gtx)
}
