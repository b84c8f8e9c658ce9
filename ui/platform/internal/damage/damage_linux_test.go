package damage

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"slices"
	"testing"

	"gioui.org/f32"
	"gioui.org/gpu"
	"gioui.org/gpu/headless"
	"gioui.org/op"
	"gioui.org/op/clip"
	giopaint "gioui.org/op/paint"

	"quay/ui/platform/internal/giofield"
)

var window = image.Rect(0, 0, 400, 300)

// A screen keeps what it is shown, as a display does.
type screen struct {
	t        *testing.T
	target   *headless.Window
	renderer *Renderer // nil for Gio as it is
	pixels   *image.RGBA
}

func newScreen(t *testing.T, wrapped bool) *screen {
	t.Setenv("EGL_PLATFORM", "surfaceless")
	target, err := headless.NewWindow(window.Dx(), window.Dy())
	if err != nil {
		t.Fatal(err)
	}
	s := &screen{t: t, target: target, pixels: image.NewRGBA(window)}
	if wrapped {
		field := giofield.Find[gpu.GPU](target, "gpu")
		s.renderer = Wrap(*field)
		*field = s.renderer
	}
	return s
}

func (s *screen) show(background color.NRGBA, items []item) (areas []image.Rectangle) {
	ops := new(op.Ops)
	giopaint.Fill(ops, background)
	for _, item := range items {
		item(ops)
	}
	drawn := image.NewRGBA(window)
	if err := s.target.Frame(ops); err != nil {
		s.t.Fatal(err)
	}
	if err := s.target.Screenshot(drawn); err != nil {
		s.t.Fatal(err)
	}
	areas = []image.Rectangle{window}
	if s.renderer != nil {
		areas = s.renderer.Changed()
	}
	for _, area := range areas {
		draw.Draw(s.pixels, area, drawn, area.Min, draw.Src)
	}
	return areas
}

type item func(*op.Ops)

func noise(random *rand.Rand, size image.Point) giopaint.ImageOp {
	pixels := image.NewNRGBA(image.Rectangle{Max: size})
	for i := range pixels.Pix {
		pixels.Pix[i] = uint8(random.Uint32())
	}
	picture := giopaint.NewImageOp(pixels)
	picture.Filter = giopaint.FilterNearest
	return picture
}

func pictureAt(picture giopaint.ImageOp, at image.Point) item {
	return func(ops *op.Ops) {
		defer op.Offset(at).Push(ops).Pop()
		picture.Add(ops)
		giopaint.PaintOp{}.Add(ops)
	}
}

// randomItem picks from few places, so that items often differ in nothing but what they show.
func randomItem(random *rand.Rand, depth int) item {
	at := image.Pt(random.IntN(8)*50-10, random.IntN(6)*50-10)
	area := image.Rectangle{at, at.Add(image.Pt(30+45*random.IntN(2), 20+45*random.IntN(2)))}
	colour := color.NRGBA{uint8(random.IntN(3) * 120), 90, 200, []uint8{0xff, 0x70}[random.IntN(2)]}
	// A shape that is kept, as text is, and one that is built in each frame.
	kept, radius := new(op.Ops), 2+random.IntN(8)
	rounded := clip.UniformRRect(area, radius).Op(kept)
	items := []item{
		func(ops *op.Ops) { giopaint.FillShape(ops, colour, clip.Rect(area).Op()) },
		func(ops *op.Ops) { giopaint.FillShape(ops, colour, rounded) },
		func(ops *op.Ops) { giopaint.FillShape(ops, colour, clip.UniformRRect(area, radius).Op(ops)) },
		func(ops *op.Ops) {
			defer clip.Rect(area).Push(ops).Pop()
			giopaint.LinearGradientOp{Color1: colour, Color2: color.NRGBA{A: 0xff}, Stop2: f32.Pt(400, 300)}.Add(ops)
			giopaint.PaintOp{}.Add(ops)
		},
		pictureAt(noise(random, area.Size()), at),
	}
	if depth > 0 {
		inner := randomItem(random, depth-1)
		items = append(items,
			func(ops *op.Ops) { defer clip.Rect(area.Inset(-80)).Push(ops).Pop(); inner(ops) },
			func(ops *op.Ops) { defer rounded.Push(ops).Pop(); items[4](ops); inner(ops) },
			func(ops *op.Ops) {
				defer op.Affine(f32.AffineId().Scale(f32.Point{}, f32.Pt(0.7, 0.7))).Push(ops).Pop()
				inner(ops)
			},
			func(ops *op.Ops) { macro := op.Record(ops); inner(ops); op.Defer(ops, macro.Stop()) },
		)
	}
	return items[random.IntN(len(items))]
}

func TestTheScreenEndsUpAsIfEveryFrameWereDrawnWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	partial, whole := newScreen(t, true), newScreen(t, false)
	background, items := color.NRGBA{20, 22, 30, 0xff}, []item(nil)
	for range 20 {
		items = append(items, randomItem(random, 2))
	}
	const frames = 150
	inParts := 0
	for frame := range frames {
		shown := items
		switch i, j := random.IntN(len(items)), random.IntN(len(items)); random.IntN(16) {
		case 0:
			background.R += 40
		case 1:
			shown = slices.Clone(items)
			shown[i] = func(ops *op.Ops) { defer giopaint.PushOpacity(ops, 0.5).Pop(); items[i](ops) }
		case 2, 3, 4:
			shown = slices.Delete(slices.Clone(items), i, i+1)
		case 5, 6, 7:
			shown = slices.Insert(slices.Clone(items), i, items[j])
		case 8, 9, 10:
			items[i], items[j] = items[j], items[i]
		default:
			items[i] = randomItem(random, 2)
		}
		areas := partial.show(background, shown)
		whole.show(background, shown)
		for i, got := range partial.pixels.Pix {
			// How the edge of a path is rounded depends on where Gio puts it among the frame's other paths.
			if want := whole.pixels.Pix[i]; max(got, want)-min(got, want) > 1 {
				t.Fatalf("frame %d, drawn in %v, has %d for %d at %d,%d", frame, areas, got, want, i/4%window.Dx(), i/4/window.Dx())
			}
		}
		if pixels(areas...) < pixels(window)/2 {
			inParts++
		}
	}
	if inParts < frames/2 {
		t.Errorf("only %d of %d frames were drawn in parts", inParts, frames)
	}
}

func TestOnlyTheRowsThatChangedAreDrawnAndTheOthersStayUploaded(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	s, black := newScreen(t, true), color.NRGBA{A: 0xff}
	row := func(y int) image.Rectangle { return image.Rect(10, 20*y, 300, 20*y+20) }
	newRow := func(y int) item { return pictureAt(noise(random, row(y).Size()), row(y).Min) }
	var rows []item
	for y := range 12 {
		rows = append(rows, newRow(y))
	}
	rounded := clip.UniformRRect(image.Rect(320, 0, 390, 50), 8).Op(new(op.Ops))
	items := append(slices.Clone(rows), func(ops *op.Ops) { giopaint.FillShape(ops, color.NRGBA{R: 0xff, A: 0xff}, rounded) })
	want := func(when string, areas ...image.Rectangle) {
		t.Helper()
		if got := s.show(black, items); !slices.Equal(got, areas) {
			t.Errorf("%s, %v was drawn, want %v", when, got, areas)
		}
	}
	want("at first", window)
	want("with no change")
	items[2], items[8], items[9] = newRow(2), newRow(8), newRow(9)
	want("with three new rows", row(2), row(8).Union(row(9)))
	if textures := giofield.Value(s.renderer.GPU, "cache", "res").Len(); textures != len(rows) {
		t.Errorf("Gio has %d textures for %d rows", textures, len(rows))
	}
	s.renderer.Forget()
	want("after Forget", window)
}

func TestAreasCoverAllThatWasIncludedAndStayFewAndApart(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var added, areas []image.Rectangle
	for range 200 {
		added = append(added, image.Rect(0, 0, 1+random.IntN(60), 1+random.IntN(20)).Add(image.Pt(random.IntN(2000), random.IntN(2000))))
		if areas = include(areas, added[len(added)-1]); len(areas) > maxAreas {
			t.Fatalf("there are %d areas", len(areas))
		}
		for i, area := range areas {
			if slices.ContainsFunc(areas[:i], area.Overlaps) {
				t.Fatalf("%v overlaps another of %v", area, areas)
			}
		}
		for _, r := range added {
			if !slices.ContainsFunc(areas, r.In) {
				t.Fatalf("%v is in none of %v", r, areas)
			}
		}
	}
}
