// Package xkb patches Gio's keyboard on X11 and Wayland for the whole window.
//
// Gio v0.10.3 feeds key releases to the compose table, so a dead key cancels
// itself; it drops every key that has no Latin name, so Ctrl+C does nothing in a
// Russian or Greek layout; it gives IBus the wrong key codes, so Korean comes out
// as other letters; it has no name for Insert; and it opens no window in a locale
// that has no compose table. None of that can be patched from Go. The linker puts
// the functions of xkb_linux.c between Gio and the libraries that it calls,
// which needs no fork of Gio. The same hook on X events patches the clipboard's
// answers, in selection_linux.c.
package xkb

import (
	"runtime"

	"gioui.org/io/key"
)

// IsInsert reports whether a key event's name stands for Insert. It borrows
// the name of the Super key, whose own presses nothing needs.
func IsInsert(name key.Name) bool { return runtime.GOOS == "linux" && name == key.NameSuper }
