// Package x11icon gives the window its icon on X11, where Gio sets none. Panels and window switchers
// that do not look up a desktop entry show it.
package x11icon

// #cgo LDFLAGS: -lX11
// #include <X11/Xatom.h>
// #include <X11/Xlib.h>
//
// static void set_icon(Display *display, Window window, unsigned long *icon, int length) {
// 	Atom name = XInternAtom(display, "_NET_WM_ICON", False);
// 	XChangeProperty(display, window, name, XA_CARDINAL, 32, PropModeReplace, (unsigned char *)icon, length);
// }
import "C"

import (
	"bytes"
	"image"
	"image/png"

	"gioui.org/app"

	"quay/assets"
)

// Set is for an app.ViewEvent that is valid, on the window's event loop.
func Set(e app.ViewEvent) {
	view, onX11 := e.(app.X11ViewEvent)
	if !onX11 {
		return
	}
	decoded, _ := png.Decode(bytes.NewReader(assets.IconPNG)) // It is compiled in, with an alpha channel.
	picture := decoded.(*image.NRGBA)
	icon := append(make([]C.ulong, 0, 2+len(picture.Pix)/4), C.ulong(picture.Rect.Dx()), C.ulong(picture.Rect.Dy()))
	for p := picture.Pix; len(p) > 0; p = p[4:] {
		icon = append(icon, C.ulong(p[3])<<24|C.ulong(p[0])<<16|C.ulong(p[1])<<8|C.ulong(p[2]))
	}
	C.set_icon((*C.Display)(view.Display), C.Window(view.Window), &icon[0], C.int(len(icon)))
}
