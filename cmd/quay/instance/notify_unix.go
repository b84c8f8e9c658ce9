//go:build unix

package instance

import (
	"html"
	"log/slog"
	"runtime"

	"github.com/gen2brain/beeep"
	"github.com/godbus/dbus/v5"
)

func init() { beeep.AppName = "Quay" }

// notify raises a desktop notification. Both texts may be an agent's.
func notify(title, body string) {
	if runtime.GOOS == "linux" {
		// With no session bus, as over SSH, beeep would start one that nobody listens to and that outlives Quay.
		session, err := dbus.SessionBusPrivateNoAutoStartup()
		if err != nil {
			return
		}
		session.Close()
		// Notification servers read markup in the body, and notify-send would
		// read a leading "-" as an option.
		title, body = "\u2060"+title, "\u2060"+html.EscapeString(body)
	}
	if err := beeep.Notify(title, body, ""); err != nil {
		slog.Debug("no desktop notification", "error", err)
	}
}
