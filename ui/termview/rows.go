package termview

import (
	"image"
	"image/color"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"

	"quay/assets"
	"quay/term"
	"quay/ui/fonts"
)

// A strip is the image of some cells of one row. It covers only what differs
// from the terminal's background: a software renderer pays for every pixel.
type strip struct {
	pixels  *image.RGBA // nil if the cells are blank
	image   paint.ImageOp
	at      image.Point
	pending bool // it lacks a glyph whose font is still being read
	used    bool
}

func (s *strip) draw(gtx layout.Context, at image.Point) {
	if s.pixels == nil {
		return
	}
	defer op.Offset(at.Add(s.at)).Push(gtx.Ops).Pop()
	s.image.Add(gtx.Ops)
	paint.PaintOp{}.Add(gtx.Ops)
}

// rowCache keeps the images of the rows in sight, by content. Gio keeps a
// texture only while its image is drawn in every frame, so keeping more would
// save no upload. Typing and scrolling compose only the rows that are new.
type rowCache struct {
	painter painter
	strips  map[uint64]*strip
	cursor  cursorImage
}

// look is what, besides a row's hash, decides its pixels.
type look struct {
	grid  *fonts.Grid
	theme *assets.Theme
}

// update makes strips hold the rows of the snapshot and no others.
func (c *rowCache) update(snapshot *term.Snapshot, now look) {
	if c.painter.look != now {
		*c = rowCache{painter: painter{look: now}, strips: map[uint64]*strip{}}
	}
	c.painter.colours = &snapshot.Colors
	for _, row := range snapshot.Rows {
		if s := c.strips[row.Hash]; s != nil {
			s.used = !s.pending
		}
	}
	for hash, s := range c.strips {
		if !s.used {
			c.painter.recycle(s)
			delete(c.strips, hash)
		}
		s.used = false
	}
	c.painter.capacity = snapshot.Cols * now.grid.Cell.X * now.grid.Cell.Y * 4
	for _, row := range snapshot.Rows {
		if c.strips[row.Hash] == nil {
			c.strips[row.Hash] = c.painter.paint(row.Cells, nil)
		}
	}
}

func (v *View) drawCells(gtx layout.Context) {
	v.rows.update(&v.snapshot, look{v.grid, v.kit.Theme})
	for y, row := range v.snapshot.Rows {
		v.rows.strips[row.Hash].draw(gtx, v.corner(0, y))
	}
	v.drawLinkUnderline(gtx)
	if !v.drawPreedit(gtx) {
		v.drawCursor(gtx)
	}
}

// corner returns a cell's top left pixel, counted from the first cell's.
func (v *View) corner(col, row int) image.Point {
	return image.Pt(col*v.grid.Cell.X, row*v.grid.Cell.Y)
}

func opaque(c color.NRGBA) color.RGBA { return color.RGBA{c.R, c.G, c.B, 0xff} }
