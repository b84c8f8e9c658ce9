package ui

import (
	"gioui.org/layout"

	"quay/agents"
	"quay/panels"
)

// features lists what the window is made of. Their order is that of the palette, the rail and its footer.
func features(w *Window) []feature {
	changes := newChangesView(w)
	return []feature{
		newTerminalFeature(w),
		paneFeature(w),
		terminalFeature(w),
		browserFeature(w),
		questionFeature(w),
		proposalFeature(w),
		lateFeature(w),
		typedFeature(w),
		nextFeature(w),
		branchFeature(w),
		worktreeFeature(w),
		swarmFeature(w),
		orderFeature(w, changes),
		messagesFeature(w),
		changes.feature(),
		memoryFeature(w),
		projectFeature(w),
		movedProjectFeature(w),
		paletteFeature(w),
		settingsFeature(w),
	}
}

// A feature is one part of the product as the window shows it. Every field may be left out.
// All of them are called on the frame loop, where w.snapshot and w.project are current.
type feature struct {
	commands []command
	// section goes in the rail below the panels; railHeading and railItem give it the rail's look.
	section layout.Widget
	// view gets an entry at the foot of the rail.
	view *view
	// banner goes above the panes, and has no height while it has nothing to say. It is how an agent asks
	// for the user without taking the keyboard.
	banner layout.Widget
	// bodies make the inside of a pane for a kind of panel that is not a terminal.
	bodies map[agents.Kind]func() paneBody
	// describe amends how a panel shows in the rail, the palette and its pane's frame.
	describe func(p *panels.Panel, look *panelLook)
	// terminalOption adds a control to each New Terminal dialog.
	terminalOption func() terminalOption
	// openURL may take a web link that the user clicked in a terminal, and reports whether it did.
	openURL func(url string) bool
}

// A command is something that the user can do from the palette and by key.
type command struct {
	// id names the command under [keys] in the settings, so it never changes.
	id, title string
	// key is the default chord on Linux and Windows, or "".
	key string
	// when says whether the command makes sense now; nil is always.
	when func() bool
	run  func(gtx layout.Context)
	// ofPanel also lists the command in a pane's own menu.
	ofPanel bool
	// sharesKey leaves the key to a terminal's program, which has its own use for it.
	sharesKey bool
}

// A view takes the place of the panes until Esc closes it or a panel is chosen.
type view struct {
	title string
	icon  []byte
	// command is the id of the command that calls w.toggleView for it.
	command string
	// badge, if set, is a short text beside the entry, such as a count.
	badge func() string
	// focus gives one of the view's controls the keyboard: as it opens, and after each dialog.
	focus func(gtx layout.Context)
	// left, if set, is called once the view has stopped showing.
	left func()
	// content fills the view below its header.
	content layout.Widget
	// toolbarHeight is set by a content that begins with buttons, which no toast may cover. It is in pixels.
	toolbarHeight int
}

// A dialog draws itself with Kit.Modal or Kit.Popup, and calls w.closeDialog when it is done.
// Only the user's own key or click may open one.
type dialog interface {
	layout(gtx layout.Context)
}

// A paneBody is the inside of one panel's pane. It lives as long as its panel.
type paneBody interface {
	// layout fills gtx.Constraints.Max.
	layout(gtx layout.Context, p *panels.Panel)
	// focus gives the body the keyboard. Its layout follows in the same frame.
	focus(gtx layout.Context)
	// release is called when the pane leaves the screen: hidden, closed, or gone with the window.
	release()
}

// A paneToolbar is a paneBody that draws its own header, left of the pane's buttons.
type paneToolbar interface {
	toolbar(gtx layout.Context, p *panels.Panel) layout.Dimensions
}

// A paneClipboard is a paneBody that the copy and paste commands work on.
type paneClipboard interface {
	copy(gtx layout.Context)
	paste(gtx layout.Context)
}

// A terminalOption is a further control of the New Terminal dialog.
type terminalOption interface {
	// control is given the choices so far, and returns nil where the option does not apply.
	control(spec panels.Spec) layout.Widget
	apply(spec *panels.Spec)
}
