package kit

import (
	"image/color"

	"gioui.org/layout"

	"quay/ui/fonts"
)

// Label is text and its look. Start from Kit.Label, chain the rest and end with Layout:
//
//	k.Label(name).Small().Muted().Layout
type Label struct {
	kit   *Kit
	text  string
	style fonts.Style
}

// Label is one line of ordinary text, cut with an ellipsis if it does not fit.
func (k *Kit) Label(text string) Label {
	return Label{kit: k, text: text, style: fonts.Style{Size: 13, Color: k.Text}}
}

// In sets the colour.
func (l Label) In(c color.NRGBA) Label { l.style.Color = c; return l }

// Muted is for secondary text.
func (l Label) Muted() Label { return l.In(l.kit.Muted) }

// Small is for details and hints.
func (l Label) Small() Label { l.style.Size = 11.5; return l }

// Bold is for names.
func (l Label) Bold() Label { l.style.Weight = fonts.SemiBold; return l }

// Mono is for commands, paths and code.
func (l Label) Mono() Label { l.style.Mono = true; return l }

// Title heads a dialog or a view.
func (l Label) Title() Label { l.style.Size = 15; return l.Bold() }

// Headline heads a whole screen.
func (l Label) Headline() Label { l.style.Size = 22; return l.Bold() }

// Heading heads a section; give it text in capitals.
func (l Label) Heading() Label {
	l.style.Size, l.style.Tracking = 11, 0.05
	return l.Bold().Muted()
}

// Wrap shows all of the text, on as many lines as it needs.
func (l Label) Wrap() Label { l.style.Wrap, l.style.MaxLines = true, 0; return l }

// Lines wraps the text onto at most count lines.
func (l Label) Lines(count int) Label { l.style.Wrap, l.style.MaxLines = true, count; return l }

// Lit picks out the characters of a one-paragraph text that mask, from fonts.Mask, names.
func (l Label) Lit(mask string) Label {
	l.style.Lit = fonts.Lit{Mask: mask, Color: l.kit.Warning}
	if !l.kit.Theme.Dark { // where that is a brown, close to the text's black
		l.style.Lit.Color = l.kit.Accent
	}
	return l
}

// Fits reports whether all of a one-line label has room.
func (l Label) Fits(gtx layout.Context) bool {
	room := gtx.Constraints.Max.X
	gtx.Constraints.Max.X = 2*room + gtx.Dp(leastLabel)
	return l.kit.Fonts.Measure(gtx, l.style, l.text).Size.X <= room
}

// leastLabel is the room for a letter and an ellipsis. With less, a cut label is only a stray dot.
const leastLabel = 24

// Layout draws the label.
func (l Label) Layout(gtx layout.Context) layout.Dimensions {
	if gtx.Constraints.Max.X < gtx.Dp(leastLabel) && !l.Fits(gtx) {
		l.text = ""
	}
	return l.kit.Fonts.Label(gtx, l.style, l.text)
}
