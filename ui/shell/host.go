package shell

import (
	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/browser"
	"quay/panels/settings"
	"quay/term"
	"quay/ui/kit"
)

// Host is all that a feature sees of the window. Only Post, Invalidate, ShowOutput and User may be called
// off the frame loop. What can be built from a Host, such as Confirm or TextButton, is a function that takes one.
type Host interface {
	State
	Commands
	Views
	Dialogs
	Work
}

// State is what is being drawn, and the way to change it.
type State interface {
	// User takes the user's changes. They show in Snapshot from the next layout, or after Reread.
	User() *api.User
	Snapshot() *api.Snapshot
	Reread()
	// Revision changes whenever Snapshot may have.
	Revision() int
	// Project is the shown one. With none open it is empty, and never nil.
	Project() *api.Project
	HasProject() bool
	ProjectByID(id string) *api.Project
	FocusedPanel() *api.Panel
	FocusedBody() PaneBody
	// Surface is the live part of a panel of Snapshot, and nil for any other. Terminal and Browser
	// give it by the types of those two kinds. A relaunch replaces a terminal.
	Surface(panel string) api.Surface
	Terminal(panel string) *term.Terminal
	Browser(panel string) *browser.Panel
	// Look is a panel's state as its kind and every feature describe it.
	Look(p *api.Panel) PanelLook
	Settings() *settings.Settings
	Kit() *kit.Kit
	InFront() bool
	CacheDir() string
}

// Commands is how one feature leads to another: by the id of a command, or by a link.
type Commands interface {
	Run(gtx layout.Context, id string)
	Shortcut(id string) string
	Commands() *CommandTable
	OpenURL(address string)
}

// Views choose what is shown in place of the panes.
type Views interface {
	// View is nil while the panes are shown.
	View() *View
	ShowView(v *View)
	CloseView()
	// Refocus has the view's Focus called again, after it has replaced the control that had the keyboard.
	Refocus()
	// PaneInside is a panel's body with its bars, for the view that has chosen it.
	PaneInside(p *api.Panel) layout.Widget
}

// Dialogs lie over the window, and the top one has the keyboard.
type Dialogs interface {
	// Dialog is the top one, or nil.
	Dialog() Dialog
	OpenDialog(d Dialog)
	CloseDialog(d Dialog)
	OpenMenu(hint string, choices []Choice)
	Form(gtx layout.Context, d Dialog, modal *kit.Modal, body layout.Widget) bool
	Submit(d Dialog, modal *kit.Modal, work func() error)
	FollowWith(d Dialog, news Notice, open func())
}

// Work keeps whatever may block off the frame loop.
type Work interface {
	Do(doing string, work func() error)
	DoThen(work func() error, done func(error))
	DoThenShow(doing string, work func() error, done func(err error, undisturbed bool))
	DoThenType(doing string, work func() error, done func(error))
	DoThenOpen(doing string, work func() error, open func())
	// Report shows an error, if there is one.
	Report(err error)
	Post(f func())
	// Invalidate asks for a frame.
	Invalidate()
	// ShowOutput asks for one for a program's output, which may have to wait unless it can be the echo of a key.
	ShowOutput(mayBeEcho bool)
}
