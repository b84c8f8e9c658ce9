package termview

import (
	"image"

	"gioui.org/layout"

	"quay/assets/colour"
	"quay/term"
	"quay/ui/kit"
)

// cursorImage is the character under a block cursor, in the cursor's colours.
type cursorImage struct {
	cell  term.Cell
	pen   pen
	strip *strip
}

// cursorCells returns the cells of the character that the cursor is on, if it is in sight.
func (v *View) cursorCells() (cells []term.Cell, area image.Rectangle) {
	col, row := v.snapshot.Cursor.Col, v.snapshot.Cursor.Row
	if row < 0 || row >= len(v.snapshot.Rows) || col < 0 || col >= v.snapshot.Cols {
		return nil, area
	}
	cells = v.snapshot.Rows[row].Cells
	if cells[col].Width == 0 && col > 0 {
		col--
	}
	end := min(col+max(1, int(cells[col].Width)), len(cells))
	return cells[col:end], image.Rectangle{Min: v.corner(col, row), Max: v.corner(end, row+1)}
}

// drawCursor never blinks, whatever the program asks: an idle window draws no frames.
func (v *View) drawCursor(gtx layout.Context) {
	cells, area := v.cursorCells()
	if !v.snapshot.Cursor.Visible || cells == nil {
		return
	}
	colours := &v.snapshot.Colors
	_, paper, _ := colours.Resolve(cells[0].Style)
	ink := colour.Readable(colours.Cursor, paper, plainContrast)
	thin, thick := v.grid.Stroke, max(2, gtx.Dp(2))
	left, top, right, bottom := area.Min.X, area.Min.Y, area.Max.X, area.Max.Y
	switch {
	case !v.focused:
		kit.Fill(gtx, image.Rect(left, top, right, top+thin), ink)
		kit.Fill(gtx, image.Rect(left, bottom-thin, right, bottom), ink)
		kit.Fill(gtx, image.Rect(left, top, left+thin, bottom), ink)
		kit.Fill(gtx, image.Rect(right-thin, top, right, bottom), ink)
	case v.snapshot.Cursor.Shape == term.CursorBar:
		kit.Fill(gtx, image.Rect(left, top, left+thick, bottom), ink)
	case v.snapshot.Cursor.Shape == term.CursorUnderline:
		kit.Fill(gtx, image.Rect(left, bottom-thick, right, bottom), ink)
	default:
		block := pen{paper: opaque(ink), text: opaque(colour.Readable(colours.Background, ink, fullContrast))}
		cached := &v.rows.cursor
		if cached.strip == nil || cached.strip.pending || cached.cell != cells[0] || cached.pen != block {
			v.rows.painter.recycle(cached.strip)
			*cached = cursorImage{cells[0], block, v.rows.painter.paint(cells, &block)}
		}
		cached.strip.draw(gtx, area.Min)
	}
}
