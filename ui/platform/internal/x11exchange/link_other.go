//go:build !linux

package x11exchange

import (
	"gioui.org/app"

	"quay/ui/platform/internal/exchange"
)

// Link is never made here: there is no X11.
type Link struct{ exchange.Primary }

func Open(app.ViewEvent, *exchange.Drags) *Link { return nil }
func (*Link) Close()                            {}
