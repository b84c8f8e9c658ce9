package wayland

import (
	"os"
	"unsafe"
)

//go:linkname driver gioui.org/app.wlDriver
var driver unsafe.Pointer

//go:linkname textTypes gioui.org/app.clipboardMimeTypes
var textTypes []string

var realDriver unsafe.Pointer

func init() {
	realDriver = driver
	textTypes = append([]string{"text/plain;charset=utf-8"}, textTypes...)
}

// Prepare makes the next window try Wayland only if WAYLAND_DISPLAY is set. libwayland would otherwise
// complain on standard error, or guess a name and find the compositor of another session.
func Prepare() {
	if driver = realDriver; os.Getenv("WAYLAND_DISPLAY") == "" {
		driver = nil
	}
}
