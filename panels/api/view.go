package api

import "quay/panels/layout"

// View is what the window shows: the project, its panes and who has the keyboard.
type View interface {
	// ShowProject switches to an open project.
	ShowProject(id string)
	// Focus gives a panel the keyboard, switching project if need be. A panel with no pane takes the focused one.
	Focus(id string)
	// Reveal is Focus for a user who asks from outside the window. Reveals counts the calls, so that the window can close a view that is in the way.
	Reveal(id string)
	Reveals() int
	// FocusStep moves along the rail by step, wrapping around.
	FocusStep(step int)
	// FocusToward moves to the neighbouring pane, if there is one.
	FocusToward(layout.Direction)
	// FocusAfter goes to the panel that follows the focused one among ids, or else to
	// the first of them. It reports whether there was any.
	FocusAfter(ids []string) bool
	// KeepFocus leaves the keyboard where the user has it, whatever is starting just now.
	KeepFocus()
	// ShowBeside gives a panel a pane beside the focused one, and the keyboard.
	ShowBeside(id string, axis layout.Axis)
	// Hide takes a panel's pane away and leaves it running in the rail. The last pane stays.
	Hide(id string)
	// SwapPanes has two panels of the shown project change panes.
	SwapPanes(id, other string)
	// MovePane takes a panel's pane to one side of target's, or with no target to that edge of the window.
	MovePane(id, target string, side layout.Direction)
	// ToggleZoom shows the focused pane alone, or all of them again.
	ToggleZoom()
	// SetRatio moves a divider of the shown project.
	SetRatio(path layout.Path, ratio float64)
	// SetWindowOpen says whether there is a window. Arming ends with the window, where it showed.
	SetWindowOpen(bool)
	// SetInFront says whether the user is looking at the window.
	SetInFront(bool)
	// SetCover says what lies over the panes. A panel under a cover stays unread.
	SetCover(Cover)
	// Window is what SetWindowSize and SetRail were last told, in this Quay or an earlier one.
	Window() Window
	SetWindowSize(WindowSize)
	SetRail(Rail)
}

// Place says where a new panel shows.
type Place int

const (
	// WhereRoom splits a pane while the window has room. Past that, a panel that
	// takes the focus takes the focused pane, and any other waits in the rail.
	WhereRoom Place = iota
	// ToRight and Below split the focused pane.
	ToRight
	Below
)
