// Package panels is the workspace: the open projects and their panels. Each
// feature is a package below this one, and all that can be done to any of them
// is handed out as one of the roles of package api.
package panels

import (
	"sync"
	"sync/atomic"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/attention"
	"quay/panels/closed"
	"quay/panels/feature"
	"quay/panels/feed"
	"quay/panels/identity"
	"quay/panels/secrets"
	"quay/panels/settings"
	"quay/panels/store"
	"quay/panels/terminal"
	"quay/panels/view"
	"quay/term/keeper"
)

// Config is what a workspace is built from.
type Config struct {
	Folders  settings.Dirs
	Settings *settings.Store
	Bridge   terminal.Bridge
	Keeper   *keeper.Client
	// Environment is Quay's own, and Executable its absolute path.
	Environment []string
	Executable  string
	Version     string
	// Notify raises a desktop notification. Chime, if set, plays a sound. Each is called on a goroutine of its own.
	Notify func(attention.Notification)
	Chime  func(attention.Kind)
	// Mark is told the process of each agent as it starts.
	Mark func(pid int)
	// NotifyWindows, if set, is offered each notification for the windows that are attached from other machines.
	NotifyWindows func(attention.Notification)
	// Kinds are kinds of panel beside the built-in ones.
	Kinds map[agents.Kind]func(feature.Workspace) feature.Kind
}

// Workspace is safe for concurrent use. It implements feature.Panels.
type Workspace struct {
	config Config
	// shared is what the features are given.
	shared     feature.Workspace
	features   features
	closed     *closed.Panels
	masker     *secrets.Masker
	identities *identity.Registry
	file       *store.File[store.Workspace]
	quit       sync.Once
	quitting   atomic.Bool
	// resuming is held until the programs that outlived the last Quay have been taken up.
	resuming sync.RWMutex
	// noting is held while the workspace's own note is written.
	noting sync.Mutex

	// describing is held while a snapshot is taken, and is taken before any feature's lock.
	describing sync.Mutex
	snapshot   *api.Snapshot
	revision   uint64

	// mu guards the lists below and the entries in them. It is taken only before the view's
	// lock, so no feature is called with it held.
	mu       sync.Mutex
	projects []*project
	// starting has the entries that are not listed yet, so that no two get one name.
	starting []*entry
}

// Open returns an empty workspace. It does not wait for the login shell.
func Open(config Config) *Workspace {
	w := &Workspace{config: config, masker: secrets.New(config.Settings), file: store.WorkspaceFile(config.Folders.Data)}
	news := feed.New()
	w.shared = feature.Workspace{
		Panels: w, Feed: news, Attention: attention.New(w.notify), Settings: config.Settings, Folders: config.Folders,
		Mask: w.masker.Mask, SaveFailed: store.FailureReporter(news), Background: new(feature.Background),
	}
	w.shared.View = view.New(view.Listener{
		Changed:      news.Changed,
		WindowClosed: w.windowClosed,
		CameToFront:  w.cameToFront,
	})
	w.features = newFeatures(w.shared, config, func(project string) string { return w.identities.Origin(project) })
	w.closed = closed.New(w.shared, closed.Parts{Kind: w.features.kind, Reorder: panels{w}.Reorder, Wake: w.features.terminals.StartIfDormant})
	w.identities = identity.Open(config.Folders.Data, w.stores(), w.tellOfMove)
	go w.features.launcher.Search()
	return w
}

// cameToFront may be of another window than before, with another theme.
func (w *Workspace) cameToFront() {
	w.features.terminals.ApplySettings()
	w.features.checkouts.RefreshAll()
}

// windowClosed ends the arming that it showed, and keeps the next window from repeating its notices.
func (w *Workspace) windowClosed() {
	w.features.browsers.DisarmAll()
	w.shared.Feed.ForgetNotices()
}

// SettingsChanged applies the present settings to what is running.
func (w *Workspace) SettingsChanged() {
	w.features.terminals.ApplySettings()
	w.shared.Feed.Changed()
	go w.features.launcher.Search()
}

// IsAgentProcess reports whether pid is the program of an agent's panel.
func (w *Workspace) IsAgentProcess(pid int) bool { return w.features.terminals.IsAgentProcess(pid) }

// Mask replaces the secrets in text.
func (w *Workspace) Mask(text string) string { return w.masker.Mask(text) }
