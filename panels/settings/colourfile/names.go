package colourfile

import (
	"image/color"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"quay/assets/colour"
)

// namedColour knows X11's names, in lower case with no spaces, but for numbered shades such as red3.
func namedColour(name string) (color.NRGBA, bool) {
	// The web took its names from X11, and changed these.
	switch name = strings.ReplaceAll(name, "grey", "gray"); name {
	case "gray":
		return colour.RGB(0xbebebe), true
	case "green":
		return colour.RGB(0x00ff00), true
	case "maroon":
		return colour.RGB(0xb03060), true
	case "purple":
		return colour.RGB(0xa020f0), true
	}
	if digits, ok := strings.CutPrefix(name, "gray"); ok {
		percent, err := strconv.ParseUint(digits, 10, 8)
		return colour.RGB(0x010101 * uint32(float64(float64(percent)*2.55)+0.5)), err == nil && percent <= 100
	}
	c, ok := colornames.Map[name]
	return color.NRGBA(c), ok
}
