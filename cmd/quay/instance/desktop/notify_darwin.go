package desktop

import (
	"log/slog"

	"github.com/gen2brain/beeep"

	"quay/panels/attention"
)

func init() { beeep.AppName = "Quay" }

type service struct{}

func (service) notify(note attention.Notification, _ func(string)) {
	if err := beeep.Notify(note.Title, note.Body, ""); err != nil {
		slog.Debug("no desktop notification", "error", err)
	}
}
