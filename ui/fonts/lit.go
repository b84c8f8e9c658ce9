package fonts

import "image/color"

// Lit gives some characters of a label another colour, such as those that a search matched.
type Lit struct {
	// Mask has one byte for each character. It is a string so that a Style can be the key of a cache.
	Mask  string
	Color color.NRGBA
}

// Mask picks the characters of text for whose first byte lit is true.
func Mask(text string, lit func(offset int) bool) string {
	var mask []byte
	for offset := range text {
		if mask = append(mask, 0); lit(offset) {
			mask[len(mask)-1] = 1
		}
	}
	return string(mask)
}

func (s Style) inkAt(character int) color.NRGBA {
	if character < len(s.Lit.Mask) && s.Lit.Mask[character] != 0 {
		return s.Lit.Color
	}
	return s.Color
}
