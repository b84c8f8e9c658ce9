package kit

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"gioui.org/layout"
)

// Sentence is err's text with a capital and a full stop.
func Sentence(err error) string {
	text := strings.TrimSpace(err.Error())
	first, size := utf8.DecodeRuneInString(text)
	// A first word with more than letters in it is a path or an identifier, whose case matters.
	if word, _, _ := strings.Cut(text, " "); text != "" && strings.IndexFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) < 0 {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if last, _ := utf8.DecodeLastRuneInString(text); !strings.ContainsRune(".?!", last) {
		text += "."
	}
	return text
}

// Problem shows err in place. It is nil, which Column skips, when err is.
func (k *Kit) Problem(err error) layout.Widget {
	if err == nil {
		return nil
	}
	return Row(6, Fit(k.Mark(MarkCross, k.Danger)), Grow(k.Label(Sentence(err)).In(k.Danger).Lines(6).Layout))
}

// Empty fills a view that has nothing to show with a headline and what to do about it.
func (k *Kit) Empty(headline, advice string) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min = gtx.Constraints.Max
		return Align(layout.Center, Width(400, Pad(16, 16, Column(6,
			k.Label(headline).Title().Wrap().Layout,
			k.Label(advice).Muted().Wrap().Layout,
		))))(gtx)
	}
}

// Keycap draws the name of a key.
func (k *Kit) Keycap(name string) layout.Widget {
	return k.Boxed(Box{Fill: k.Surface, Edge: k.Outline, Radius: 4}, Height(20, Pad(6, 0, k.Label(name).Small().Layout)))
}

// Code shows a command line or other literal text, whole, in a box.
func (k *Kit) Code(text string) layout.Widget {
	return Wide(k.Boxed(Box{Fill: k.Background, Edge: k.Border, Radius: controlRadius}, Pad(8, 6, k.Label(text).Mono().Small().Wrap().Layout)))
}
