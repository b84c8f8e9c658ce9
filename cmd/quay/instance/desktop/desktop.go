// Package desktop tells a user who is elsewhere: by a notification, and by a sound.
package desktop

import "quay/panels/attention"

// Notifier raises desktop notifications. It is safe for concurrent use.
type Notifier struct {
	// OnClick is given the Panel of a notification that was clicked.
	OnClick func(panel string)
	service service
}

// Notify blocks. Both texts may be an agent's.
func (n *Notifier) Notify(note attention.Notification) { n.service.notify(note, n.OnClick) }
