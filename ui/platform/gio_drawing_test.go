package platform

import (
	"strings"
	"testing"
)

// The linker checks no signature behind a go:linkname, and a new field could change pixels without being compared.
func TestGioDrawsAsPackagesDamageAndPresentExpect(t *testing.T) {
	read := gioSource(t)
	renderer := read("../gpu/gpu.go")
	for _, piece := range []string{
		"{\n\tg.collect(viewport, frameOps)\n\treturn g.frame(target)\n}",
		"func (g *gpu) collect(viewport image.Point, frameOps *op.Ops) {",
		"func (g *gpu) frame(target RenderTarget) error {",
		"func (r *renderer) uploadImages(cache *textureCache, ops []imageOp) {",
		"materialColor materialType = iota",
	} {
		if !strings.Contains(renderer, piece) {
			t.Errorf("gpu.go no longer has %q", piece)
		}
	}
	known := " path clip material clipType place layerOps "
	for name := range fieldTypes(t, renderer) {
		if field, ok := strings.CutPrefix(name, "imageOp."); ok && !strings.Contains(known, " "+field+" ") {
			t.Errorf("a paint has the new field %s", field)
		}
	}
	window := read("window.go")
	if fields := fieldTypes(t, window); fields["Window.gpu"] != "gpu.GPU" || fields["Window.ctx"] != "context" {
		t.Error("a window keeps its renderer or its context elsewhere")
	}
	if fieldTypes(t, read("os_wayland.go"))["wlDisplay.shm"] != "*C.struct_wl_shm" {
		t.Error("a Wayland display keeps its shared memory elsewhere")
	}
	if !strings.Contains(window, "if sync && w.ctx != nil {\n\t\t\tif err := w.ctx.Refresh()") || !strings.Contains(read("os_x11.go"), "Sync: syn,") {
		t.Error("an Expose event may no longer lead to Refresh")
	}
}
