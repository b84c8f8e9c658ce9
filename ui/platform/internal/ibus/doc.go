// Package ibus patches Gio's client of IBus, the input method framework on X11.
//
// Gio v0.10.3 ignores a key that an engine sends back, as the Hangul engine does with
// Enter, space and digits. It handles a key before the text that the key commits. And it
// drops what an engine says about the first key of a composition, or about more than a
// few keys in one frame.
//
// The client is private to Gio, so its fields are found by name. If a later Gio renames
// one, nothing is patched and the tests of package platform fail.
package ibus
