// Package x11exchange gives the window the primary selection and dropped files on X11.
//
// It has a connection and a goroutine of its own, so a slow program never holds up a frame, and Gio's event
// loop needs no hook: the window's XdndProxy property sends a drag's messages here. It uses XCB, where an
// error, such as a program that left before its answer, does not end the process.
package x11exchange
