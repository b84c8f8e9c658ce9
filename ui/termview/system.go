package termview

import (
	"os"
	"runtime"
)

// system decides what Gio's events mean and how the clipboard is read. Tests change it.
var system = runtime.GOOS

// onX11 follows Gio, which takes Wayland when there is one.
func onX11() bool {
	return system != "windows" && system != "darwin" && os.Getenv("WAYLAND_DISPLAY") == ""
}
