package relay

import (
	"os"

	"gioui.org/unit"
)

// Notch is how far widgets are told that one notch of a wheel scrolls: three rows of a terminal, at the
// default size of its font. Only macOS, which speeds a wheel up as it turns, reports other distances.
const Notch unit.Dp = 54

// pixelsPerScrollUnit converts what Gio reports.
func pixelsPerScrollUnit(goos string, metric unit.Metric) float32 {
	switch {
	case goos == "windows":
		return float32(metric.Dp(Notch)) / 120
	case goos == "darwin", os.Getenv("WAYLAND_DISPLAY") != "": // Gio prefers Wayland, where package platform converts.
		return 1
	}
	return float32(metric.Dp(Notch)) / 20 // On X11, 10 for the press of the wheel's button and 10 for its release.
}
