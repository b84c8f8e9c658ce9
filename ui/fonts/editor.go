package fonts

import (
	"image"
	"image/color"
	"strconv"
	"unicode"

	giofont "gioui.org/font"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/text"
	"gioui.org/widget"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/segmenter"
)

// editing is Gio's shaper, over just the faces that editors have needed: with
// the system's fonts it would scan them all and read large ones whole.
type editing struct {
	shaper     *text.Shaper
	collection []giofont.FontFace
	names      map[*face]giofont.Typeface
	clusters   segmenter.Segmenter
	regions    []widget.Region
}

// shaperFace gives Gio a face of its own, because a face keeps caches.
type shaperFace struct{ face *face }

func (f shaperFace) Face() *font.Face {
	withTabs := *f.face.Font
	withTabs.Cmap = tabAsSpace{withTabs.Cmap}
	own := font.NewFace(&withTabs)
	own.SetCoords(f.face.Coords())
	return own
}

// tabAsSpace gives a tab a glyph. Gio draws the box of a missing one for it.
type tabAsSpace struct{ font.Cmap }

func (c tabAsSpace) Lookup(r rune) (font.GID, bool) {
	if r == '\t' {
		r = ' '
	}
	return c.Cmap.Lookup(r)
}

func (e *editing) include(f *face) giofont.Typeface {
	name, ok := e.names[f]
	if !ok {
		if e.names == nil {
			e.names = map[*face]giofont.Typeface{}
		}
		name = giofont.Typeface("face" + strconv.Itoa(len(e.names)))
		e.names[f] = name
		e.collection = append(e.collection, giofont.FontFace{Font: giofont.Font{Typeface: name}, Face: shaperFace{f}})
		e.shaper = text.NewShaper(text.NoSystemFonts(), text.WithCollection(e.collection))
	}
	return name
}

// Editor lays out a Gio editor in the set's fonts, fallbacks included.
func (s *Set) Editor(gtx layout.Context, editor *widget.Editor, style Style, selection color.NRGBA) layout.Dimensions {
	primary := s.primary(style.variant())
	typeface := s.editing.include(primary)
	// Gio can measure the glyphs of a mapped font but not draw them.
	var undrawn []segmenter.Grapheme
	s.editing.clusters.Init([]rune(editor.Text()))
	for clusters := s.editing.clusters.GraphemeIterator(); clusters.Next(); {
		cluster := clusters.Grapheme()
		if unicode.IsSpace(cluster.Text[0]) || editor.Mask != 0 {
			continue
		}
		f, _ := s.faceFor(cluster.Text[0], isEmoji(cluster.Text), primary)
		s.editing.include(f)
		if f.mapped != nil {
			undrawn = append(undrawn, cluster)
		}
	}
	dims := editor.Layout(gtx, s.editing.shaper, giofont.Font{Typeface: typeface}, style.Size, material(gtx, style.Color), material(gtx, selection))

	defer clip.Rect{Max: dims.Size}.Push(gtx.Ops).Pop()
	gtx.Constraints = layout.Constraints{Max: image.Pt(maxLabelWidth, maxLabelWidth)}
	for _, cluster := range undrawn {
		s.editing.regions = editor.Regions(cluster.Offset, cluster.Offset+len(cluster.Text), s.editing.regions)
		if len(s.editing.regions) == 0 { // scrolled out of sight
			continue
		}
		region, char := s.editing.regions[0], string(cluster.Text)
		size := s.Measure(gtx, style, char)
		top := region.Bounds.Max.Y - region.Baseline - (size.Size.Y - size.Baseline)
		offset := op.Offset(image.Pt(region.Bounds.Min.X, top)).Push(gtx.Ops)
		s.Label(gtx, style, char)
		offset.Pop()
	}
	return dims
}

func material(gtx layout.Context, c color.NRGBA) op.CallOp {
	recording := op.Record(gtx.Ops)
	paint.ColorOp{Color: c}.Add(gtx.Ops)
	return recording.Stop()
}
