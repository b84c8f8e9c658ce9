package damage

import (
	"image"
	"reflect"
	"slices"
	"unsafe"

	"gioui.org/f32"
	"gioui.org/gpu"
	"gioui.org/op"

	"quay/ui/platform/internal/giofield"
)

// Gio's Frame is collect and then frame. The tests of package platform hold these to Gio's source.

//go:linkname gioCollect gioui.org/gpu.(*gpu).collect
func gioCollect(gpu unsafe.Pointer, viewport image.Point, ops *op.Ops)

//go:linkname gioFrame gioui.org/gpu.(*gpu).frame
func gioFrame(gpu unsafe.Pointer, target gpu.RenderTarget) error

// Only the address and the length of the list matter, and not the type that it has here.
//
//go:linkname gioUploadImages gioui.org/gpu.(*renderer).uploadImages
func gioUploadImages(renderer, cache unsafe.Pointer, list []byte)

// gioRenderer is all that this package knows of the inside of Gio's renderer.
type gioRenderer struct {
	gpu, renderer, textures  unsafe.Pointer
	list, layers, clearColor reflect.Value
	clears                   *bool
	// narrowed is scratch space, and fill a paint of one colour. Both have Gio's types.
	narrowed, fill reflect.Value
	// These number the fields that are read of every paint, and of its clip.
	areaField, materialField, pathField, rectField int
}

func open(renderer gpu.GPU) *gioRenderer {
	list := giofield.Value(renderer, "drawOps", "imageOps")
	entry := list.Type().Elem()
	field := func(of reflect.Type, name string) int {
		found, _ := of.FieldByName(name)
		return found.Index[0]
	}
	g := &gioRenderer{
		gpu:        reflect.ValueOf(renderer).UnsafePointer(),
		renderer:   giofield.Value(renderer, "renderer").UnsafePointer(),
		textures:   giofield.Value(renderer, "cache").UnsafePointer(),
		list:       giofield.Unlock(list),
		layers:     giofield.Value(renderer, "drawOps", "layers"),
		clearColor: giofield.Unlock(giofield.Value(renderer, "drawOps", "clearColor")),
		clears:     giofield.Find[bool](renderer, "drawOps", "clear"),
		narrowed:   reflect.New(list.Type()).Elem(),
		fill:       reflect.New(entry),
	}
	g.areaField, g.materialField, g.pathField = field(entry, "clip"), field(entry, "material"), field(entry, "path")
	g.rectField = field(entry.Field(g.pathField).Type.Elem(), "rect")
	*giofield.Find[float32](g.fill.Interface(), "material", "opacity") = 1
	return g
}

func (g *gioRenderer) collect(ops *op.Ops, viewport image.Point) { gioCollect(g.gpu, viewport, ops) }

func (g *gioRenderer) draw(target gpu.RenderTarget) error { return gioFrame(g.gpu, target) }

// background is the colour that the frame starts from.
func (g *gioRenderer) background() any { return g.clearColor.Interface() }

// layered reports whether the frame has a part with an opacity of its own, which the list does not show.
func (g *gioRenderer) layered() bool { return g.layers.Len() > 0 }

func (g *gioRenderer) area(entry reflect.Value) *image.Rectangle {
	return (*image.Rectangle)(entry.Field(g.areaField).Addr().UnsafePointer())
}

// paints appends the collected list. An image is known by a handle that Gio makes anew whenever its pixels change.
func (g *gioRenderer) paints(to []paint) []paint {
	for i := range g.list.Len() {
		entry := g.list.Index(i)
		to = append(to, paint{*g.area(entry), giofield.Unlock(entry.Field(g.materialField)).Interface(), g.shapeOf(entry.Field(g.pathField))})
	}
	return to
}

// An outline is one path that a paint is cut to. key is what Gio itself caches the path under.
type outline struct {
	key, outer any
	offset     f32.Point
}

// shapeOf follows a pointer to one of Gio's clips, and returns nil if it and those around it are rectangles.
func (g *gioRenderer) shapeOf(pointer reflect.Value) any {
	clip := pointer.Elem()
	if !clip.IsValid() || clip.Field(g.rectField).Bool() {
		return nil
	}
	outer := g.shapeOf(clip.FieldByName("parent"))
	if !clip.FieldByName("path").Bool() {
		return outer
	}
	return outline{giofield.Unlock(clip.FieldByName("pathKey")).Interface(), outer, giofield.Unlock(clip.FieldByName("off")).Interface().(f32.Point)}
}

// narrow leaves in the collected list what it takes to draw areas, which must not overlap. paints is that list.
func (g *gioRenderer) narrow(paints []paint, areas []image.Rectangle) {
	// Gio frees each texture that a frame has not asked for.
	gioUploadImages(g.renderer, g.textures, unsafe.Slice((*byte)(g.list.UnsafePointer()), g.list.Len()))

	add := func(entry reflect.Value, area image.Rectangle) {
		g.narrowed.Set(reflect.Append(g.narrowed, entry))
		*g.area(g.narrowed.Index(g.narrowed.Len() - 1)) = area
	}
	*g.clears = false
	giofield.Unlock(giofield.Value(g.fill.Interface(), "material", "color")).Set(g.clearColor)
	for _, area := range areas {
		add(g.fill.Elem(), area)
	}
	for i, p := range paints {
		if !slices.ContainsFunc(areas, p.area.Overlaps) {
			continue
		}
		entry := g.list.Index(i)
		// An image would be squeezed by a smaller area. What it draws outside the areas is never shown.
		if plain := p.shape == nil && entry.Field(g.materialField).FieldByName("material").IsZero(); !plain {
			add(entry, p.area)
			continue
		}
		for _, area := range areas {
			if area.Overlaps(p.area) {
				add(entry, area.Intersect(p.area))
			}
		}
	}
	g.list.SetLen(0)
	g.list.Set(reflect.AppendSlice(g.list, g.narrowed))
	g.narrowed.Clear()
	g.narrowed.SetLen(0)
}
