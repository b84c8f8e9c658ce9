package fonts

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/cff"
	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// The font parser copies every table to the heap: 16 MB for Noto CJK, 190 MB
// for Apple's emoji. A table of glyphs past this size is hidden from it and
// read from the mapped file, one glyph at a time.
const largeTableBytes = 1 << 20

type table struct {
	tag  string
	data []byte
}

// mappedGlyphs has one of its two functions.
type mappedGlyphs struct {
	outline func(font.GID) []font.Segment
	picture func(font.GID) []byte
}

// splitLargeTable finds the font's large table of glyphs, if it has one, and
// the offset of that table's tag in the directory (-1 if not).
func splitLargeTable(data []byte, index int) (large table, tagOffset int64) {
	const collectionHeader, fontHeader, recordSize = 12, 12, 16
	number := func(at int) int { return int(binary.BigEndian.Uint32(data[at:])) }
	start := 0
	if bytes.HasPrefix(data, []byte("ttcf")) {
		start = number(collectionHeader + 4*index)
	}
	for i := range int(binary.BigEndian.Uint16(data[start+4:])) {
		record := start + fontHeader + i*recordSize
		tag, offset, size := string(data[record:record+4]), number(record+8), number(record+12)
		if size > largeTableBytes && slices.Contains([]string{"CFF ", "CFF2", "glyf", "CBDT", "sbix"}, tag) {
			return table{tag, data[offset : offset+size]}, int64(record)
		}
	}
	return table{}, -1
}

// patched reads as a font file in which the tag at hidden names no known table.
type patched struct {
	*bytes.Reader
	hidden int64
}

func (p patched) Read(into []byte) (int, error) {
	at := p.hidden - (p.Size() - int64(p.Len()))
	n, err := p.Reader.Read(into)
	if at >= 0 && at < int64(n) {
		into[at] = '?'
	}
	return n, err
}

func mapGlyphs(large table, file []byte, index int, loader *ot.Loader, face *font.Face) (*mappedGlyphs, error) {
	switch large.tag {
	case "CFF ":
		glyphs, err := cff.Parse(large.data)
		return &mappedGlyphs{outline: func(id font.GID) []font.Segment {
			segments, _, _ := glyphs.LoadGlyph(tables.GlyphID(id))
			return segments
		}}, err
	case "CFF2":
		glyphs, err := cff.ParseCFF2(large.data)
		return &mappedGlyphs{outline: func(id font.GID) []font.Segment {
			segments, _, _ := glyphs.LoadGlyph(tables.GlyphID(id), face.Coords())
			return segments
		}}, err
	case "glyf":
		return mapTrueType(file, index)
	case "CBDT":
		return mapCBDT(large.data, loader)
	default:
		return mapSbix(large.data, loader)
	}
}

func mapTrueType(file []byte, index int) (*mappedGlyphs, error) {
	collection, err := sfnt.ParseCollection(file)
	if err != nil {
		return nil, err
	}
	glyphs, err := collection.Font(index)
	if err != nil {
		return nil, err
	}
	ops := [...]ot.SegmentOp{
		sfnt.SegmentOpMoveTo: ot.SegmentOpMoveTo, sfnt.SegmentOpLineTo: ot.SegmentOpLineTo,
		sfnt.SegmentOpQuadTo: ot.SegmentOpQuadTo, sfnt.SegmentOpCubeTo: ot.SegmentOpCubeTo,
	}
	var buffer sfnt.Buffer
	return &mappedGlyphs{outline: func(id font.GID) []font.Segment {
		// At this size one 26.6 unit is one font unit.
		loaded, _ := glyphs.LoadGlyph(&buffer, sfnt.GlyphIndex(id), fixed.Int26_6(glyphs.UnitsPerEm()), nil)
		segments := make([]font.Segment, len(loaded))
		for i, segment := range loaded {
			segments[i].Op = ops[segment.Op]
			for j, p := range segment.Args {
				segments[i].Args[j] = font.SegmentPoint{X: float32(p.X), Y: -float32(p.Y)}
			}
		}
		return segments
	}}, nil
}

// mapCBDT reads the one layout that colour emoji fonts use: 32-bit offsets to PNGs with small metrics.
func mapCBDT(images []byte, loader *ot.Loader) (*mappedGlyphs, error) {
	raw, _ := loader.RawTable(ot.MustNewTag("CBLC"))
	locations, _, err := tables.ParseCBLC(raw)
	if err != nil {
		return nil, err
	}
	const smallMetricsPNG = 17
	largest := locations.IndexSubTables[len(locations.IndexSubTables)-1]
	return &mappedGlyphs{picture: func(id font.GID) []byte {
		for _, span := range largest {
			index, ok := span.IndexData.(tables.IndexData1)
			at := int(id) - int(span.FirstGlyph)
			if !ok || span.ImageFormat != smallMetricsPNG || at < 0 || at+1 >= len(index.SbitOffsets) {
				continue
			}
			start := int(span.ImageDataOffset) + int(index.SbitOffsets[at])
			end := int(span.ImageDataOffset) + int(index.SbitOffsets[at+1])
			if start < end && end <= len(images) {
				glyph, _, _ := tables.ParseBitmapData17(images[start:end])
				return glyph.Image
			}
		}
		return nil
	}}, nil
}

func mapSbix(data []byte, loader *ot.Loader) (*mappedGlyphs, error) {
	raw, _ := loader.RawTable(ot.MustNewTag("maxp"))
	counts, _, _ := tables.ParseMaxp(raw)
	parsed, _, err := tables.ParseSbix(data, int(counts.NumGlyphs))
	if err != nil {
		return nil, err
	}
	const enoughPixels = 64 // two cells at scale 2
	at := slices.IndexFunc(parsed.Strikes, func(s tables.Strike) bool { return s.Ppem >= enoughPixels })
	if at < 0 {
		return nil, errors.New("the font's pictures are too small")
	}
	glyphs := parsed.Strikes[at].GlyphDatas
	return &mappedGlyphs{picture: func(id font.GID) []byte {
		if int(id) < len(glyphs) && glyphs[id].GraphicType == ot.MustNewTag("png ") {
			return glyphs[id].Data
		}
		return nil
	}}, nil
}
