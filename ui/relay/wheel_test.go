package relay

import (
	"testing"

	"gioui.org/unit"
)

func TestANotchScrollsAsFarOnEverySystem(t *testing.T) {
	double := unit.Metric{PxPerDp: 2}
	for _, c := range []struct {
		goos, wayland string
		reported      float32
	}{{"linux", "", 20}, {"linux", "wayland-0", 108}, {"windows", "", 120}} {
		t.Setenv("WAYLAND_DISPLAY", c.wayland)
		if got := c.reported * pixelsPerScrollUnit(c.goos, double); got < 107.9 || got > 108.1 {
			t.Errorf("%+v scrolls %v pixels at scale 2", c, got)
		}
	}
}
