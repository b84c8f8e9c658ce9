package shell

import (
	"strconv"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
)

// Age is the time since then, as the window gives it: "4 min". It asks for a frame at the
// next full minute, so that however many ages are in view, they share one frame a minute.
func Age(gtx layout.Context, since time.Time) string {
	if since.IsZero() {
		return ""
	}
	gtx.Execute(op.InvalidateCmd{At: gtx.Now.Truncate(time.Minute).Add(time.Minute)})
	switch age := gtx.Now.Sub(since); {
	case age < time.Minute:
		return "now"
	case age < time.Hour:
		return strconv.Itoa(int(age.Minutes())) + " min"
	case age < 48*time.Hour:
		return strconv.Itoa(int(age.Hours())) + " h"
	default:
		return strconv.Itoa(int(age.Hours()/24)) + " d"
	}
}
