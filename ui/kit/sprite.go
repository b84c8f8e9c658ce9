package kit

import (
	"image"
	"image/color"
	"math"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"

	"quay/ui/fonts"
)

// maxSprites is several times what one frame shows, so the cache empties only after many changes of
// theme or scale.
const maxSprites = 1024

// spriteKey names one small image: an icon, a status mark, or the four corners of a box.
type spriteKey struct {
	icon       *byte
	mark       Mark
	size       int
	line       int
	outside    bool
	fill, edge color.NRGBA
}

type spriteCache map[spriteKey]paint.ImageOp

func (c *spriteCache) get(key spriteKey, draw func() *image.RGBA) paint.ImageOp {
	sprite, ok := (*c)[key]
	if !ok {
		if *c == nil || len(*c) >= maxSprites {
			*c = spriteCache{}
		}
		sprite = fonts.Picture(draw())
		(*c)[key] = sprite
	}
	return sprite
}

// drawSprite draws sprite with its corner at at, leaving out what falls outside visible.
func drawSprite(gtx layout.Context, sprite paint.ImageOp, at image.Point, visible image.Rectangle) {
	defer clip.Rect(visible).Push(gtx.Ops).Pop()
	defer op.Offset(at).Push(gtx.Ops).Pop()
	sprite.Add(gtx.Ops)
	paint.PaintOp{}.Add(gtx.Ops)
}

// ink is a colour and how much of a pixel it covers.
type ink struct {
	color    color.NRGBA
	coverage float64
}

// paintSquare builds a sprite pixel by pixel from inks that do not overlap. Gio blends in linear light,
// so that is where the colours are premultiplied; doing it in sRGB leaves a dark fringe on a light theme.
func paintSquare(size int, pixel func(x, y int) [2]ink) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, size, size))
	for y := range size {
		for x := range size {
			var r, g, b, a float64
			for _, ink := range pixel(x, y) {
				if share := ink.coverage * float64(ink.color.A) / 255; share > 0 {
					r += share * toLinear(ink.color.R)
					g += share * toLinear(ink.color.G)
					b += share * toLinear(ink.color.B)
					a += share
				}
			}
			img.SetRGBA(x, y, color.RGBA{R: fromLinear(r), G: fromLinear(g), B: fromLinear(b), A: uint8(255*min(a, 1) + 0.5)})
		}
	}
	return img
}

func toLinear(channel uint8) float64 {
	v := float64(channel) / 255
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

func fromLinear(v float64) uint8 {
	if v <= 0.0031308 {
		return uint8(255*12.92*v + 0.5)
	}
	return uint8(255*min(1.055*math.Pow(v, 1/2.4)-0.055, 1) + 0.5)
}

// coverage is how much of a pixel lies inside an edge that is distance pixels from its centre.
// The distance is negative inside.
func coverage(distance float64) float64 { return min(max(0.5-distance, 0), 1) }

// evened corrects a coverage for linear blending, which makes light strokes look fat and dark ones thin.
func evened(coverage float64, darkTheme bool) float64 {
	if darkTheme {
		return math.Pow(coverage, 1.7)
	}
	return 1 - math.Pow(1-coverage, 1.7)
}
