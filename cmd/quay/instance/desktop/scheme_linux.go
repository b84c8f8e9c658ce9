package desktop

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	portalName     = "org.freedesktop.portal.Desktop"
	portalPath     = "/org/freedesktop/portal/desktop"
	portalSettings = "org.freedesktop.portal.Settings"
	appearance     = "org.freedesktop.appearance"
)

// watchScheme follows the desktop portal's color-scheme, until the session's bus closes.
func watchScheme(tell func(light bool)) error {
	conn, err := sessionBus()
	if err != nil {
		return err
	}
	defer conn.Close()
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	if err := errors.Join(
		conn.AddMatchSignal(dbus.WithMatchSender(portalName), dbus.WithMatchInterface(portalSettings), dbus.WithMatchArg(0, appearance)),
		// At login the portal may start after Quay.
		conn.AddMatchSignal(dbus.WithMatchInterface("org.freedesktop.DBus"), dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, portalName)),
	); err != nil {
		return err
	}
	light, err := readScheme(conn, 0)
	if err != nil {
		slog.Info("the desktop's portal does not say whether the system is light or dark", "error", err)
	}
	tell(light)
	for range signals {
		// A portal that has left is not started again: the user may be logging out.
		if light, err := readScheme(conn, dbus.FlagNoAutoStart); err == nil {
			tell(light)
		}
	}
	return nil
}

// readScheme uses ReadAll because Read is deprecated, and older portals lack ReadOne.
func readScheme(conn *dbus.Conn, flags dbus.Flags) (light bool, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	var all map[string]map[string]dbus.Variant
	err = conn.Object(portalName, portalPath).CallWithContext(ctx, portalSettings+".ReadAll", flags, []string{appearance}).Store(&all)
	// 0 is no preference, which is what GNOME says for its light style, and 2 is light.
	const prefersDark = 1
	scheme, ok := all[appearance]["color-scheme"].Value().(uint32)
	return ok && scheme != prefersDark, err
}
