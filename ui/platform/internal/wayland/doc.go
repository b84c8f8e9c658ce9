// Package wayland patches Gio's window on Wayland.
//
// Gio v0.10.3 stops reading the clipboard for good once it has found no text there. It misspells the type
// of UTF-8 text, which is all that GTK 4 offers. It leaves the length of a wheel's notch to the compositor,
// and scrolls a touchpad half as far at scale 2. It counts the keyboard's layout three times, so the second and
// third of three layouts type as the first. It does not notice being maximised by the compositor. It has no way to
// ask for the front, no primary selection, and ignores what is dragged over it.
// And it tries Wayland even where the session is X11.
//
// As in package xkb, the linker puts functions of this package between Gio and the compositor, and as in
// ibus, Gio's private fields are found by name. The tests of package platform fail if a later Gio moves one.
package wayland
