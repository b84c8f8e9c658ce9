// Package feature is the workspace as its features see it, and what a kind of
// panel has to provide. A feature owns its data and its lock, and knows the rest
// of the workspace only by snapshots and ids.
package feature

import (
	"crypto/rand"
	"errors"
	"fmt"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/attention"
	"quay/panels/feed"
	"quay/panels/settings"
	"quay/panels/view"
)

// ErrQuitting answers what is asked too late.
var ErrQuitting = errors.New("Quay is quitting.")

// Workspace is what every feature is given.
type Workspace struct {
	Panels
	Feed      *feed.Feed
	View      *view.View
	Attention *attention.Pacer
	Settings  *settings.Store
	Folders   settings.Dirs
	// Mask replaces the secrets in text that is to be stored or passed on. Call it before cutting text short.
	Mask func(text string) string
	// SaveFailed tells the user, now and then, that the disk takes no more. It may be called with any lock held.
	SaveFailed func(error)
	Background *Background
}

// Headline is the masked first line of text.
func (w Workspace) Headline(text string) string { return status.MaskedHeadline(text, w.Mask) }

// Panels is the list of projects and panels. Its methods call into features, so
// a feature calls none of them with a lock held that it needs to describe itself.
type Panels interface {
	Snapshot() *api.Snapshot
	// Surface is as in api.Panels.
	Surface(id string) api.Surface
	// ProjectOf returns the id of the project that dir belongs to. If the project has moved
	// there, all that Quay keeps of it has followed by then. It blocks.
	ProjectOf(dir string) string
	// Start checks a request and starts its panel, in a new worktree if it asks for one. It blocks.
	Start(Request) (id string, err error)
	// Add lists the panel that start makes. The request is taken as it is, so it must have its Checkout.
	Add(request Request, start func(Entry) (Panel, error)) (id string, err error)
	// Remove closes a panel, if it is open. The channel, if there is one, is closed once its program has ended.
	Remove(id string) <-chan struct{}
	// SpecBeside begins the spec of a panel that works beside another. Only the folder and
	// the variables carry over: no flag, and never Skip Permissions.
	SpecBeside(id string) api.Spec
	// UnusedName numbers base until no panel has it, so that it can be used as a reference.
	UnusedName(base string) string
}

// NewID makes an id such as "term-1a2b3c4d".
func NewID(prefix string) string {
	var random [4]byte
	_, _ = rand.Read(random[:]) // It never fails.
	return fmt.Sprintf("%s-%x", prefix, random)
}
