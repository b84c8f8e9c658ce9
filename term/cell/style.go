// Package cell defines what one position of a terminal holds, how wide text is,
// and the compact encoding in which lines are queued and kept.
package cell

// Color is the default colour (zero), an entry of the 256-colour palette or a 24-bit value.
type Color uint32

// The top byte of a Color says which kind it is, so rgb(0,0,1) is not palette red.
const (
	kindIndexed = 1
	kindRGB     = 2
)

// Indexed returns the colour at an index of the palette.
func Indexed(index uint8) Color { return kindIndexed<<24 | Color(index) }

// RGB returns a 24-bit colour.
func RGB(r, g, b uint8) Color { return kindRGB<<24 | Color(r)<<16 | Color(g)<<8 | Color(b) }

// Index returns the palette index, if the colour is one.
func (c Color) Index() (index uint8, ok bool) { return uint8(c), c>>24 == kindIndexed }

// RGB returns the components, if the colour is a 24-bit one.
func (c Color) RGB() (r, g, b uint8, ok bool) {
	return uint8(c >> 16), uint8(c >> 8), uint8(c), c>>24 == kindRGB
}

// Attrs is a set of text attributes. It holds at most one kind of underline.
type Attrs uint16

// The attributes.
const (
	Bold Attrs = 1 << iota
	Dim
	Italic
	Blink
	Inverse
	Hidden
	Strike
	Overline
	Underline
	DoubleUnderline
	CurlyUnderline
	DottedUnderline
	DashedUnderline
	// Protected cells survive selective erasing. It has no look of its own.
	Protected

	AnyUnderline = Underline | DoubleUnderline | CurlyUnderline | DottedUnderline | DashedUnderline
)

// Style is how a cell looks. The zero value is plain text in the default colours.
type Style struct {
	FG, BG         Color
	UnderlineColor Color // the default is the text's colour
	Attrs          Attrs
	Link           string // the target of an OSC 8 hyperlink
}

// Has reports whether any of attrs is set.
func (s Style) Has(attrs Attrs) bool { return s.Attrs&attrs != 0 }

// ShowsOnBlank reports whether a space in this style differs from an empty cell.
func (s Style) ShowsOnBlank() bool {
	return s.BG != 0 || s.Has(Inverse|Strike|Overline|AnyUnderline)
}
