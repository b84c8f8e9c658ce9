package present

// #cgo LDFLAGS: -lwayland-client
// #include <stdbool.h>
// #include <stdlib.h>
// #include <wayland-client.h>
//
// static void on_release(void *held, struct wl_buffer *buffer) { *(bool *)held = false; }
//
// static struct wl_buffer *new_buffer(struct wl_shm *shm, int fd, int width, int height, bool *held) {
// 	static const struct wl_buffer_listener listener = {on_release};
// 	struct wl_shm_pool *pool = wl_shm_create_pool(shm, fd, 4 * width * height);
// 	struct wl_buffer *buffer = wl_shm_pool_create_buffer(pool, 0, width, height, 4 * width, WL_SHM_FORMAT_XRGB8888);
// 	wl_shm_pool_destroy(pool);
// 	wl_buffer_add_listener(buffer, &listener, held);
// 	return buffer;
// }
import "C"

import (
	"fmt"
	"image"
	"slices"
	"unsafe"

	"gioui.org/app"
	"golang.org/x/sys/unix"

	"quay/ui/platform/internal/giofield"
)

// waylandWindow shows frames in shared memory. Each buffer must hold a whole frame, however little of it is new.
type waylandWindow struct {
	display *C.struct_wl_display
	surface *C.struct_wl_surface
	// These are Gio's.
	shm   *C.struct_wl_shm
	scale *int

	buffers []*sharedBuffer
	// shown is the buffer that holds the last frame.
	shown *sharedBuffer
}

type sharedBuffer struct {
	bitmap
	proxy *C.struct_wl_buffer
	// held is set while the compositor may read the pixels. It is C's memory, as an event clears it.
	held *C.bool
	// outdated is where later frames, in other buffers, have changed.
	outdated image.Rectangle
}

func wayland(native *app.Window, view app.WaylandViewEvent) *waylandWindow {
	return &waylandWindow{
		display: (*C.struct_wl_display)(view.Display), surface: (*C.struct_wl_surface)(view.Surface),
		shm:   (*C.struct_wl_shm)(giofield.Value(native, "driver", "disp", "shm").UnsafePointer()),
		scale: giofield.Find[int](native, "driver", "scale"),
	}
}

// A compositor does not say that a window is hidden. It stops asking for frames, and Gio then draws none.
func (*waylandWindow) hidden() bool { return false }

func (w *waylandWindow) takesPixels() bool { return w.shm != nil }

func (w *waylandWindow) show(from *canvas, areas []image.Rectangle) error {
	b, err := w.freeBuffer(from.size)
	if err != nil {
		return fmt.Errorf("no shared memory for a frame: %w", err)
	}
	if !slices.ContainsFunc(areas, b.outdated.In) {
		for y := b.outdated.Min.Y; y < b.outdated.Max.Y; y++ {
			copy(b.row(y, b.outdated), w.shown.row(y, b.outdated))
		}
	}
	C.wl_surface_attach(w.surface, b.proxy, 0, 0)
	for _, area := range areas {
		from.read(b.bitmap, area)
		w.markChanged(area)
		for _, other := range w.buffers {
			other.outdated = other.outdated.Union(area)
		}
	}
	if len(areas) == 0 {
		// Gio waits for the compositor to have drawn this frame, which it need not do if nothing has changed.
		w.markChanged(image.Rect(0, 0, 1, 1))
	}
	w.shown, b.outdated, *b.held = b, image.Rectangle{}, true
	C.wl_surface_commit(w.surface)
	C.wl_display_flush(w.display)
	w.keepOnly(b.bounds)
	return nil
}

// markChanged takes pixels, and the compositor its own larger units.
func (w *waylandWindow) markChanged(area image.Rectangle) {
	area.Max = area.Max.Add(image.Pt(*w.scale-1, *w.scale-1))
	area = image.Rectangle{Min: area.Min.Div(*w.scale), Max: area.Max.Div(*w.scale)}
	C.wl_surface_damage(w.surface, C.int32_t(area.Min.X), C.int32_t(area.Min.Y), C.int32_t(area.Dx()), C.int32_t(area.Dy()))
}

func (w *waylandWindow) freeBuffer(size image.Point) (*sharedBuffer, error) {
	bounds := image.Rectangle{Max: size}
	for _, b := range w.buffers {
		if b.bounds == bounds && !*b.held {
			return b, nil
		}
	}
	fd, err := unix.MemfdCreate("quay-frame", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	bytes := 4 * size.X * size.Y
	if err := unix.Ftruncate(fd, int64(bytes)); err != nil {
		return nil, err
	}
	pixels, err := unix.Mmap(fd, 0, bytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	b := &sharedBuffer{bitmap: bitmap{pixels, bounds}, held: (*C.bool)(C.calloc(1, C.sizeof_bool)), outdated: bounds}
	b.proxy = C.new_buffer(w.shm, C.int(fd), C.int(size.X), C.int(size.Y), b.held)
	w.buffers = append(w.buffers, b)
	return b, nil
}

// keepOnly frees the buffers of any other size. The compositor has its own mapping of one that it still reads.
func (w *waylandWindow) keepOnly(bounds image.Rectangle) {
	w.buffers = slices.DeleteFunc(w.buffers, func(b *sharedBuffer) bool {
		if b.bounds != bounds {
			C.wl_buffer_destroy(b.proxy)
			C.free(unsafe.Pointer(b.held))
			_ = unix.Munmap(b.pixels)
		}
		return b.bounds != bounds
	})
}

func (w *waylandWindow) release() { w.keepOnly(image.Rectangle{}) }
