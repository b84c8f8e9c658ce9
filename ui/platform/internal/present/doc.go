// Package present changes how Gio's frames reach the screen on Linux.
//
// Gio draws and hands over the whole window for every frame. Without a GPU, that costs a processor several
// milliseconds for one changed cell, and Mesa has no way there to hand over less. So where Mesa draws in
// software, package damage has Gio draw only what changed, and this package reads those pixels back and gives
// them to the display itself. With any driver, a window that X11 does not show is not drawn.
//
// Gio keeps its renderer and its context behind interfaces, and this package puts its own in their place.
package present
