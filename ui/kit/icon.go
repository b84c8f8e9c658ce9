package kit

import (
	"image"
	"image/color"
	"image/draw"

	"gioui.org/layout"
	"gioui.org/unit"
	"golang.org/x/exp/shiny/iconvg"
)

// Icon is an IconVG drawing, such as any in golang.org/x/exp/shiny/materialdesign/icons.
type Icon []byte

// IconSize is the side of an icon or a mark that stands beside text.
const IconSize unit.Dp = 16

// Icon draws icon in colour c, to stand beside text.
func (k *Kit) Icon(icon Icon, c color.NRGBA) layout.Widget { return besideText(k.squareIcon(icon, c)) }

// besideText makes a glyph as tall as a line of text. Centring it there would round it up by a pixel.
func besideText(glyph layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		const line = 17
		top := image.Pt(0, gtx.Dp(line)%2)
		return layout.Dimensions{Size: At(gtx, top, glyph).Size.Add(top)}
	}
}

func (k *Kit) squareIcon(icon Icon, c color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		size := gtx.Dp(IconSize)
		return k.drawGlyph(gtx, spriteKey{icon: &icon[0], size: size, fill: c}, func() func(x, y int) float64 {
			mask := image.NewRGBA(image.Rect(0, 0, size, size))
			var rasterizer iconvg.Rasterizer
			rasterizer.SetDstImage(mask, mask.Bounds(), draw.Src)
			// Icons are compiled in; one that does not decode is left blank.
			_ = iconvg.Decode(&rasterizer, icon, nil)
			return func(x, y int) float64 { return float64(mask.RGBAAt(x, y).A) / 255 }
		})
	}
}

// drawGlyph draws a square of one colour, whose coverage is computed on first use.
func (k *Kit) drawGlyph(gtx layout.Context, key spriteKey, prepare func() func(x, y int) float64) layout.Dimensions {
	sprite := k.sprites.get(key, func() *image.RGBA {
		covered := prepare()
		return paintSquare(key.size, func(x, y int) [2]ink {
			return [2]ink{{key.fill, evened(covered(x, y), k.Theme.Dark)}}
		})
	})
	size := image.Pt(key.size, key.size)
	drawSprite(gtx, sprite, image.Point{}, image.Rectangle{Max: size})
	return layout.Dimensions{Size: size}
}
