package panels

import (
	"quay/panels/api"
	"quay/panels/attention"
	"quay/panels/feature"
	"quay/panels/hostpages"
	"quay/term"
)

// Shared is for what joins hosts to the workspace, and needs its view and its feed as a feature does.
func (w *Workspace) Shared() feature.Workspace { return w.shared }

// TerminalOptions are those of a new terminal.
func (w *Workspace) TerminalOptions() term.Options { return w.features.terminals.Options() }

// HostPages makes the browser panels of a host.
func (w *Workspace) HostPages(host string, user *api.User, chromeFlags []string) *hostpages.Pages {
	return hostpages.New(host, user, w.shared, w.features.browsers, chromeFlags, checkName)
}

// NotifyHere raises a host's notification on this machine alone, as it would one of its own.
func (w *Workspace) NotifyHere(n attention.Notification) { w.notifyHere(n) }
