// Package colour reads colours, mixes them and keeps text readable.
package colour

import (
	"image/color"
	"math"
	"strconv"
	"strings"
	"sync"
)

// RGB returns the opaque colour 0xrrggbb.
func RGB(rgb uint32) color.NRGBA {
	return color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
}

// Parse reads X11's rgb:R/G/B and #RGB, with one to four hex digits a component.
func Parse(spec string) (color.NRGBA, bool) {
	var parts []string
	if rest, ok := strings.CutPrefix(spec, "rgb:"); ok {
		parts = strings.Split(rest, "/")
	} else if rest, ok := strings.CutPrefix(spec, "#"); ok && len(rest)%3 == 0 {
		n := len(rest) / 3
		parts = []string{rest[:n], rest[n : 2*n], rest[2*n:]}
	}
	if len(parts) != 3 {
		return color.NRGBA{}, false
	}
	var rgb uint32
	for _, digits := range parts {
		value, err := strconv.ParseUint(digits, 16, 16)
		if err != nil || len(digits) > 4 {
			return color.NRGBA{}, false
		}
		rgb = rgb<<8 | uint32(value*0xffff/(1<<(4*len(digits))-1)>>8)
	}
	return RGB(rgb), true
}

// IsDark says whether a background is that of a dark theme.
func IsDark(background color.NRGBA) bool {
	return color.GrayModel.Convert(background).(color.Gray).Y < 0x80
}

// Mix returns the colour that lies share of the way from a to b.
func Mix(a, b color.NRGBA, share float32) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(float32(a) + share*(float32(b)-float32(a)) + 0.5) }
	return color.NRGBA{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: mix(a.A, b.A)}
}

// Readable returns ink, moved towards black or white until it has this contrast with paper.
func Readable(ink, paper color.NRGBA, floor float64) color.NRGBA {
	if Contrast(ink, paper) >= floor {
		return ink
	}
	extreme := RGB(0)
	if white := RGB(0xffffff); Contrast(white, paper) > Contrast(extreme, paper) {
		extreme = white
	}
	const steps = 16
	for step := 1; step < steps; step++ {
		if mixed := Mix(ink, extreme, float32(step)/steps); Contrast(mixed, paper) >= floor {
			return mixed
		}
	}
	return extreme
}

// Contrast is WCAG's ratio, from 1 to 21.
func Contrast(a, b color.NRGBA) float64 {
	linear := linearLight()
	luminance := func(c color.NRGBA) float64 {
		return 0.2126*linear[c.R] + 0.7152*linear[c.G] + 0.0722*linear[c.B] + 0.05
	}
	x, y := luminance(a), luminance(b)
	return max(x, y) / min(x, y)
}

var linearLight = sync.OnceValue(func() *[256]float64 {
	var linear [256]float64
	for i := range linear {
		v := float64(i) / 255
		linear[i] = v / 12.92
		if v > 0.04045 {
			linear[i] = math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return &linear
})

// Hue returns the angle of c on the colour wheel, in degrees from red, or false if c is close to grey.
func Hue(c color.NRGBA) (degrees float64, ok bool) {
	r, g, b := float64(c.R), float64(c.G), float64(c.B)
	if max(r, g, b)-min(r, g, b) < 32 {
		return 0, false
	}
	return math.Mod(360+math.Atan2(math.Sqrt(3)*(g-b), 2*r-g-b)*180/math.Pi, 360), true
}
