package desktop

import (
	"context"
	"errors"
	"html"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"quay/panels/attention"
)

const (
	serviceName = "org.freedesktop.Notifications"
	servicePath = "/org/freedesktop/Notifications"
)

// service is the desktop's notification server. The connection stays open, since clicks come back over it.
type service struct {
	mu   sync.Mutex
	conn *dbus.Conn
	// panels has the panel of each notification that is on show, by the server's id for it.
	panels map[uint32]string
}

func (s *service) notify(note attention.Notification, onClick func(string)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.send(note, onClick); err != nil {
		slog.Debug("no desktop notification", "error", err)
	}
}

func (s *service) send(note attention.Notification, onClick func(string)) error {
	if s.conn == nil || !s.conn.Connected() {
		if err := s.connect(onClick); err != nil {
			return err
		}
	}
	// A panel's news replaces its last, which is no longer true.
	var replaces, id uint32
	for shown, panel := range s.panels {
		if panel != "" && panel == note.Panel {
			replaces = shown
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	const serversOwnTimeout = int32(-1)
	hints := map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant("quay")}
	// Servers read markup in the body.
	err := s.conn.Object(serviceName, servicePath).CallWithContext(ctx, serviceName+".Notify", 0,
		"Quay", replaces, "quay", plain(note.Title), html.EscapeString(plain(note.Body)), []string{"default", "Show"}, hints, serversOwnTimeout).Store(&id)
	if err == nil {
		delete(s.panels, replaces)
		s.panels[id] = note.Panel
	}
	return err
}

// plain drops what D-Bus refuses in a string.
func plain(text string) string { return strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\x00", "") }

func (s *service) connect(onClick func(string)) error {
	conn, err := sessionBus()
	if err != nil {
		return err
	}
	if err := conn.AddMatchSignal(dbus.WithMatchSender(serviceName), dbus.WithMatchInterface(serviceName)); err != nil {
		return errors.Join(err, conn.Close())
	}
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	s.conn, s.panels = conn, map[uint32]string{}
	go s.follow(signals, onClick)
	return nil
}

func (s *service) follow(signals <-chan *dbus.Signal, onClick func(string)) {
	for signal := range signals {
		if len(signal.Body) == 0 {
			continue
		}
		id, _ := signal.Body[0].(uint32)
		s.mu.Lock()
		panel, ours := s.panels[id]
		if signal.Name == serviceName+".NotificationClosed" {
			delete(s.panels, id)
		}
		s.mu.Unlock()
		if ours && signal.Name == serviceName+".ActionInvoked" {
			onClick(panel)
		}
	}
}
