package fonts

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/edsrzf/mmap-go"
	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
)

// face is one font, ready to shape and to draw.
type face struct {
	*font.Face
	// mapped reads the glyphs of a large font from its file; nil for a small one.
	mapped       *mappedGlyphs
	bold, italic bool
	// The heights of "x" and "H" in font units, for fitting them to pixels.
	xHeight, capHeight float32
}

func openFace(location font.FontID, weight Weight) (*face, error) {
	file, err := os.Open(location.File)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	f, err := parseFace(data, int(location.Index), weight)
	if err != nil || f.mapped == nil {
		err = errors.Join(err, data.Unmap())
	}
	return f, err
}

func parseFace(data []byte, index int, weight Weight) (f *face, err error) {
	// The parsers trust some of a file's offsets, and any file may be in a font folder.
	defer func() {
		if fault := recover(); fault != nil {
			f, err = nil, fmt.Errorf("the font is damaged: %v", fault)
		}
	}()
	large, rest := splitLargeTable(data, index)
	loaders, err := ot.NewLoaders(patched{bytes.NewReader(data), rest})
	if err != nil {
		return nil, err
	}
	parsed, err := font.NewFont(loaders[index])
	if err != nil {
		return nil, err
	}
	aspect := parsed.Describe().Aspect
	f = &face{Face: font.NewFace(parsed), bold: aspect.Weight >= font.WeightSemibold, italic: aspect.Style == font.StyleItalic}
	if loaders[index].HasTable(ot.MustNewTag("fvar")) {
		f.SetVariations([]font.Variation{{Tag: ot.MustNewTag("wght"), Value: float32(weight)}})
		f.bold = weight >= SemiBold
	}
	if large.data != nil {
		if f.mapped, err = mapGlyphs(large, data, index, loaders[index], f.Face); err != nil {
			return nil, err
		}
	}
	f.xHeight, f.capHeight = f.height('x'), f.height('H')
	return f, nil
}

// has may be called from any goroutine.
func (f *face) has(r rune) bool {
	id, ok := f.Cmap.Lookup(r)
	return ok && id != 0
}

func (f *face) height(r rune) float32 {
	id, ok := f.NominalGlyph(r)
	if !ok {
		return 0
	}
	_, top := outlineBounds(f.outline(id))
	return top.Y
}

// outline returns a glyph's path in font units, with y upwards.
func (f *face) outline(id font.GID) []font.Segment {
	if f.mapped != nil && f.mapped.outline != nil {
		return f.mapped.outline(id)
	}
	outline, _ := f.GlyphDataOutline(id)
	return outline.Segments
}

// picture returns a colour glyph's PNG, or nil.
func (f *face) picture(id font.GID) []byte {
	if f.mapped != nil && f.mapped.picture != nil {
		return f.mapped.picture(id)
	}
	if bitmap, ok := f.GlyphDataBitmap(id); ok && bitmap.Format == font.PNG {
		return bitmap.Data
	}
	return nil
}
