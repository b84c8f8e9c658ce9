// Package x11state asks X11's window manager whether the window is maximised, which Gio never learns. It also
// maximises the window, as Gio's own option would repeat the request with each new title.
package x11state

// #cgo LDFLAGS: -lX11
// #include <X11/Xatom.h>
// #include <X11/Xlib.h>
//
// static int is_maximised(Display *display, Window window) {
// 	Atom type, *states = NULL;
// 	int format, found = 0;
// 	unsigned long count = 0, rest;
// 	XGetWindowProperty(display, window, XInternAtom(display, "_NET_WM_STATE", False), 0, 64, False, XA_ATOM,
// 		&type, &format, &count, &rest, (unsigned char **)&states);
// 	for (unsigned long i = 0; states && i < count; i++)
// 		found += states[i] == XInternAtom(display, "_NET_WM_STATE_MAXIMIZED_HORZ", False) ||
// 			states[i] == XInternAtom(display, "_NET_WM_STATE_MAXIMIZED_VERT", False);
// 	if (states) XFree(states);
// 	return found == 2;
// }
//
// static void maximise(Display *display, Window window) {
// 	XEvent e = {.xclient = {.type = ClientMessage, .window = window, .format = 32,
// 		.message_type = XInternAtom(display, "_NET_WM_STATE", False),
// 		.data.l = {1, XInternAtom(display, "_NET_WM_STATE_MAXIMIZED_HORZ", False), XInternAtom(display, "_NET_WM_STATE_MAXIMIZED_VERT", False), 1}}};
// 	XSendEvent(display, DefaultRootWindow(display), False, SubstructureNotifyMask | SubstructureRedirectMask, &e);
// }
import "C"

import "gioui.org/app"

// Window is only for the window's event loop.
type Window struct{ view app.X11ViewEvent }

// Of is for every app.ViewEvent. It returns nil unless the window is open on X11.
func Of(e app.ViewEvent) *Window {
	if view, onX11 := e.(app.X11ViewEvent); onX11 && view.Valid() {
		return &Window{view}
	}
	return nil
}

// Maximised costs a round trip to the server.
func (w *Window) Maximised() bool {
	return C.is_maximised((*C.Display)(w.view.Display), C.Window(w.view.Window)) != 0
}

// Maximise asks the window manager, which may refuse.
func (w *Window) Maximise() { C.maximise((*C.Display)(w.view.Display), C.Window(w.view.Window)) }
