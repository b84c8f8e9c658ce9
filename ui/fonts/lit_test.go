package fonts

import (
	"image/color"
	"testing"

	"github.com/go-text/typesetting/shaping"
)

func TestLitCharactersKeepTheirColourAcrossWrappedLines(t *testing.T) {
	const text = "éééé mmmm"
	s, red := load(t, Options{}), color.NRGBA{R: 0xff, A: 0xff}
	mask := Mask(text, func(offset int) bool { return text[offset] == 'm' })
	key := labelKey{text: text, pixels: 13, width: 55, style: Style{Color: white, Wrap: true, Lit: Lit{mask, red}}}
	var green []bool
	s.breakLines(key, s.primary(key.style.variant()), func(line shaping.Line) {
		pixels, _ := s.renderLine(line, key)
		green = append(green, false)
		for i := 1; i < len(pixels.Pix); i += 4 {
			green[len(green)-1] = green[len(green)-1] || pixels.Pix[i] > 0
		}
	})
	if len(green) != 2 || !green[0] || green[1] {
		t.Errorf("lines with green in them: %v; want a white line and then a red one", green)
	}
}
