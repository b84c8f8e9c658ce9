// Package picture decodes an image file and draws it at a size that fits.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // These register their formats.
	_ "image/jpeg"
	"image/png"

	"gioui.org/f32"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"
	_ "golang.org/x/image/bmp"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp"

	"quay/ui/kit"
)

const (
	// maxPixels refuses a small file that would unpack to gigabytes.
	maxPixels = 50_000_000
	// A larger image is kept scaled down to keptPixels, and to sides that every GPU takes.
	keptPixels, keptSide = 4_000_000, 8000
)

// Picture is a decoded image, or the reason that there is none.
type Picture struct {
	// Size is the file's own, in pixels.
	Size   image.Point
	Err    error
	pixels paint.ImageOp
}

// Decode is too slow for the frame loop. Of an animation it takes the first frame.
func Decode(data []byte) *Picture {
	pixels, size, err := decode(data)
	if err != nil {
		return &Picture{Err: err}
	}
	return &Picture{Size: size, pixels: paint.NewImageOp(pixels)}
}

// AsPNG gives a PNG back as it is, and converts any other image. It is too slow for the frame loop.
func AsPNG(data []byte) ([]byte, error) {
	if _, err := png.DecodeConfig(bytes.NewReader(data)); err == nil {
		return data, nil
	}
	pixels, _, err := decode(data)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, pixels)
	return encoded.Bytes(), err
}

// decode gives the pixels to keep, and the file's own size.
func decode(data []byte) (*image.RGBA, image.Point, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err == nil && int64(config.Width)*int64(config.Height) > maxPixels {
		return nil, image.Point{}, fmt.Errorf("the image has over %d million pixels, which is the most that is shown", maxPixels/1_000_000)
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil || decoded.Bounds().Empty() {
		return nil, image.Point{}, errors.New("this is not a whole PNG, JPEG, GIF, WebP or BMP image")
	}
	size := decoded.Bounds().Size()
	kept := size
	for kept.X*kept.Y > keptPixels || max(kept.X, kept.Y) > keptSide {
		kept = image.Pt(max(1, kept.X*3/4), max(1, kept.Y*3/4))
	}
	pixels := image.NewRGBA(image.Rectangle{Max: kept})
	draw.ApproxBiLinear.Scale(pixels, pixels.Rect, decoded, decoded.Bounds(), draw.Src, nil)
	return pixels, size, nil
}

// Dimensions is the size as people write it, or "" with no image.
func (p *Picture) Dimensions() string {
	if p.Err != nil {
		return ""
	}
	return fmt.Sprintf("%d × %d", p.Size.X, p.Size.Y)
}

// Widget draws a pixel of the image on a point of the screen, or smaller if there is no room.
func (p *Picture) Widget(k *kit.Kit) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		if p.Err != nil {
			return k.Label(kit.Sentence(p.Err)).Muted().Wrap().Layout(gtx)
		}
		room, own := layout.FPt(gtx.Constraints.Max), layout.FPt(p.Size)
		size := own.Mul(min(gtx.Metric.PxPerDp, room.X/own.X, room.Y/own.Y)).Round()
		if size.X <= 0 || size.Y <= 0 {
			return layout.Dimensions{}
		}
		kit.Fill(gtx, image.Rectangle{Max: size}, k.Raised) // Its extent shows where it is transparent.
		kept := layout.FPt(p.pixels.Size())
		defer op.Affine(f32.AffineId().Scale(f32.Point{}, f32.Pt(float32(size.X)/kept.X, float32(size.Y)/kept.Y))).Push(gtx.Ops).Pop()
		p.pixels.Add(gtx.Ops)
		paint.PaintOp{}.Add(gtx.Ops)
		return layout.Dimensions{Size: size}
	}
}
