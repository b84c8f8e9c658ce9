package present

// #cgo LDFLAGS: -lX11 -lX11-xcb -lxcb
// #include <stdlib.h>
// #include <X11/Xlib-xcb.h>
//
// // Gio's window has the root's visual.
// static int has_usual_pixels(Display *display) {
// 	int screen = DefaultScreen(display), count = 0, found = 0;
// 	XPixmapFormatValues *formats = XListPixmapFormats(display, &count);
// 	for (int i = 0; i < count; i++) found |= formats[i].depth == 24 && formats[i].bits_per_pixel == 32 && formats[i].scanline_pad <= 32;
// 	XFree(formats);
// 	Visual *visual = DefaultVisual(display, screen);
// 	return found && DefaultDepth(display, screen) == 24 && ImageByteOrder(display) == LSBFirst &&
// 		visual->red_mask == 0xff0000 && visual->blue_mask == 0xff;
// }
//
// static int is_viewable(xcb_connection_t *connection, xcb_window_t window) {
// 	xcb_get_window_attributes_reply_t *reply = xcb_get_window_attributes_reply(connection, xcb_get_window_attributes(connection, window), NULL);
// 	int viewable = !reply || reply->map_state == XCB_MAP_STATE_VIEWABLE;
// 	free(reply);
// 	return viewable;
// }
//
// static xcb_gcontext_t default_gc(Display *display) { return XGContextFromGC(DefaultGC(display, DefaultScreen(display))); }
import "C"

import (
	"image"
	"unsafe"

	"gioui.org/app"
)

// x11Window relies on the server, which keeps a window's pixels and sends Expose for any that it has lost.
type x11Window struct {
	display    *C.Display
	connection *C.xcb_connection_t
	window     C.xcb_window_t
	// pixels is C's memory. As Go's, it would also raise the size at which the heap is collected.
	pixels []byte
}

func x11(view app.X11ViewEvent) *x11Window {
	display := (*C.Display)(view.Display)
	return &x11Window{display: display, connection: C.XGetXCBConnection(display), window: C.xcb_window_t(view.Window)}
}

// hidden costs a round trip. A window manager unmaps a window that is minimised or on another workspace, unless it
// wants to show a live picture of it.
func (w *x11Window) hidden() bool { return C.is_viewable(w.connection, w.window) == 0 }

func (w *x11Window) takesPixels() bool { return C.has_usual_pixels(w.display) != 0 }

// show sends as few requests as it can, because the screen may be drawn between two. Xlib would send many.
func (w *x11Window) show(from *canvas, areas []image.Rectangle) error {
	const header = 8 // The length of a request is in units of four bytes, as a pixel is.
	most := int(C.xcb_get_maximum_request_length(w.connection)) - header
	for _, rest := range areas {
		for !rest.Empty() {
			part := rest
			part.Max.Y = min(rest.Max.Y, rest.Min.Y+max(1, most/rest.Dx()))
			rest.Min.Y = part.Max.Y
			bytes := 4 * part.Dx() * part.Dy()
			if bytes > len(w.pixels) {
				w.release()
				w.pixels = unsafe.Slice((*byte)(C.malloc(C.size_t(bytes))), bytes)
			}
			from.read(bitmap{w.pixels, part}, part)
			C.xcb_put_image(w.connection, C.XCB_IMAGE_FORMAT_Z_PIXMAP, w.window, C.default_gc(w.display),
				C.uint16_t(part.Dx()), C.uint16_t(part.Dy()), C.int16_t(part.Min.X), C.int16_t(part.Min.Y), 0, 24, C.uint32_t(bytes), (*C.uint8_t)(&w.pixels[0]))
		}
	}
	C.xcb_flush(w.connection)
	return nil
}

func (w *x11Window) release() {
	C.free(unsafe.Pointer(unsafe.SliceData(w.pixels)))
	w.pixels = nil
}
