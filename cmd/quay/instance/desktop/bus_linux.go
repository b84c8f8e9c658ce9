package desktop

import (
	"errors"

	"github.com/godbus/dbus/v5"
)

// sessionBus opens a connection of the caller's own.
func sessionBus() (*dbus.Conn, error) {
	// With no session bus, as over SSH, starting one would leave a daemon that nobody listens to.
	conn, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, err
	}
	if err = conn.Auth(nil); err == nil {
		err = conn.Hello()
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}
