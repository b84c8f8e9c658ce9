package fonts

import (
	"image"
	"image/draw"

	"gioui.org/op/paint"
)

// paddedPixels is the largest image that is worth copying to pad it.
const paddedPixels = 8 << 10

// Picture returns pixels, whose corner is the origin, for drawing pixel for pixel.
//
// Without a GPU, Mesa compiles a shader for textures whose width is a power of two, one for such
// heights and one for both, each in the middle of a frame and for as long as two frames take. So
// such a side gets one more pixel, which is transparent.
func Picture(pixels *image.RGBA) paint.ImageOp {
	size := pixels.Rect.Size()
	if padded := image.Pt(offPowerOfTwo(size.X), offPowerOfTwo(size.Y)); padded != size && size.X*size.Y <= paddedPixels {
		larger := image.NewRGBA(image.Rectangle{Max: padded})
		draw.Draw(larger, pixels.Rect, pixels, image.Point{}, draw.Src)
		pixels = larger
	}
	picture := paint.NewImageOp(pixels)
	picture.Filter = paint.FilterNearest // the linear filter builds mipmaps
	return picture
}

func offPowerOfTwo(side int) int {
	if side&(side-1) == 0 {
		return max(side+1, 3)
	}
	return side
}
