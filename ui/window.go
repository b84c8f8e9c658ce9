package ui

import (
	"cmp"
	"image"
	"io"
	"strings"
	"sync"
	"time"

	"gioui.org/io/clipboard"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"

	"quay/panels"
	"quay/panels/settings"
	"quay/term"
	"quay/ui/kit"
	"quay/ui/relay"
)

// Window is the state of one window. It belongs to the frame loop: other goroutines reach it through post.
type Window struct {
	workspace *panels.Workspace
	kit       *kit.Kit
	// invalidate asks for a frame, from any goroutine.
	invalidate func()
	cacheDir   string
	restart    func() error

	// What is being drawn. With no project open, project is an empty one.
	snapshot *panels.Snapshot
	project  *panels.Project
	settings *settings.Settings

	features []feature
	commands commandTable
	input    relay.Relay

	titleBar       titleBar
	rail           rail
	panes          paneArea
	welcome        welcome
	statusBar      statusBar
	view, lastView *view
	viewClose      kit.Button
	// dialog has the keyboard, and covered are those that it was opened from, which come back in turn.
	dialog  dialog
	covered []dialog
	waits   []*wait
	late    lateOutcomes

	keyboard keyboardOwner
	inFront  bool
	blank    bool // see Options.Ready
	// onClose is settled once the window may close, and closeNow asks Run to close it.
	onClose  settings.OnClose
	closeNow bool
	// editors are the panels that were opened to edit one file, and go when their editor does.
	editors []string
	// The serials of the last notice shown and the last text copied for a program.
	lastNotice, lastCopied int

	postedMu sync.Mutex
	posted   []func()

	// controlsEnd is the row of pixels where the banners, the header and a view's toolbar end.
	controlsEnd int
	// origin is where all but the title bar begins.
	origin image.Point
}

// keyboardOwner names what should have the keyboard. The focus moves only when this changes, so a
// control inside the owner keeps it otherwise.
type keyboardOwner struct {
	dialog   dialog
	view     *view
	project  string
	panel    string
	terminal *term.Terminal
	// known is false before the first frame.
	known bool
}

func newWindow(workspace *panels.Workspace, cacheDir string, invalidate func()) *Window {
	w := &Window{workspace: workspace, cacheDir: cacheDir, invalidate: invalidate}
	w.readWorkspace()
	// What a program copied while no window was open must not replace what the user has copied since.
	w.lastCopied = w.snapshot.Clipboard.Serial
	w.features = features(w)
	w.commands.gather(w.features)
	w.applySettings()
	return w
}

func (w *Window) release() {
	w.setInFront(false)
	w.workspace.SetWindowOpen(false)
	w.panes.releaseAll()
}

func (w *Window) setInFront(inFront bool) {
	if inFront != w.inFront {
		w.inFront = inFront
		w.workspace.SetInFront(inFront)
		// The user may be back from installing an agent.
		if inFront && w.project.Layout == nil && w.snapshot.CLIs != nil {
			go w.workspace.FindCLIs()
		}
	}
}

func (w *Window) title() string {
	parts := []string{"Quay"}
	if w.project.Name != "" {
		parts = []string{w.project.Name, "Quay"}
	}
	if w.view != nil {
		parts = append([]string{w.view.title}, parts...)
	} else if p := w.snapshot.Focused(); p != nil {
		parts = append([]string{p.Name}, parts...)
	}
	return strings.Join(parts, " — ")
}

func (w *Window) blankUntil(ready <-chan struct{}) {
	w.blank = true
	w.doThenType("Opening the workspace", func() error { <-ready; return nil }, func(error) { w.blank = false })
}

// layoutBlank shows progress only if the start is slow: an ordinary one would be the slower for drawing it.
func (w *Window) layoutBlank(gtx layout.Context) {
	paint.Fill(gtx.Ops, w.kit.Background)
	if slow := w.waits[0].since.Add(time.Second); gtx.Now.Before(slow) {
		gtx.Execute(op.InvalidateCmd{At: slow})
	} else {
		kit.Align(layout.Center, w.kit.Waiting(w.waits[0].doing))(gtx)
	}
}

func (w *Window) frame(gtx layout.Context) {
	w.postedMu.Lock()
	posted := w.posted
	w.posted = nil
	w.postedMu.Unlock()
	for _, f := range posted {
		f()
	}
	w.workspace.SetScale(float64(gtx.Metric.PxPerDp))
	w.input.Frame(gtx, w.layout)
}

func (w *Window) readWorkspace() {
	w.snapshot = w.workspace.Snapshot()
	w.project = cmp.Or(w.snapshot.Active, &noProject)
}

var noProject panels.Project

// projectByID is an open project, or an empty one. A dialog uses it for the project that it was opened in,
// since a second `quay` can show another meanwhile.
func (w *Window) projectByID(id string) *panels.Project {
	for _, project := range w.snapshot.Projects {
		if project.ID == id {
			return project
		}
	}
	return &noProject
}

func (w *Window) layout(gtx layout.Context) {
	if w.blank {
		w.layoutBlank(gtx)
		return
	}
	w.readWorkspace()
	w.leaveStuckWaits(gtx.Now)
	if w.runPressedCommands(gtx) {
		w.readWorkspace()
	}
	w.applySettings()
	w.takeNotices(gtx)
	w.closeFinishedEditors()
	w.tellViewLeft()
	w.moveKeyboard(gtx)

	// A fill of the whole window costs nothing: it becomes the frame's clear colour.
	paint.Fill(gtx.Ops, w.kit.Background)
	shownDialog, behind := w.dialog, gtx
	if shownDialog != nil {
		behind = gtx.Disabled()
	}
	content := w.titleBar.leaves(gtx)
	w.origin = content.Min
	kit.Within(gtx, content, func(gtx layout.Context) layout.Dimensions {
		behind.Constraints = gtx.Constraints
		w.layoutChrome(behind)
		if shownDialog != nil {
			shownDialog.layout(gtx)
		}
		return layout.Dimensions{}
	})
	w.layoutTitleBar(gtx)
	w.kit.Overlay(gtx, content.Min.Y+w.controlsEnd, w.input.Hand())

	// What the user has just changed is shown in this frame. Other changes get theirs from watch.
	if w.input.HasInput() && w.workspace.Snapshot() != w.snapshot || w.keyboardOwner() != w.keyboard {
		kit.Refresh(gtx)
	}
}

func (w *Window) layoutChrome(gtx layout.Context) {
	size := gtx.Constraints.Max
	foot, side := size.Y-gtx.Dp(statusBarHeight), w.rail.width(gtx)
	if side > 0 {
		kit.Within(gtx, image.Rect(0, 0, side, foot), w.layoutRail)
	}
	kit.Within(gtx, image.Rect(side, 0, size.X, foot).Inset(gtx.Dp(paneGap)), w.layoutMain)
	kit.Within(gtx, image.Rect(0, foot, size.X, size.Y), w.layoutStatusBar)
}

func (w *Window) layoutMain(gtx layout.Context) layout.Dimensions {
	area := image.Rectangle{Max: gtx.Constraints.Max}
	for _, f := range w.features {
		if f.banner == nil {
			continue
		}
		if call, size := kit.Measure(gtx, kit.Wide(f.banner)); size.Y > 0 {
			kit.Place(gtx, area.Min, call)
			area.Min.Y += size.Y + gtx.Dp(paneGap)
		}
	}
	w.controlsEnd = gtx.Dp(paneGap) + area.Min.Y + gtx.Dp(headerHeight)
	// What is drawn follows the keyboard's owner, which a click earlier in this layout has yet to change.
	switch {
	case w.keyboard.view != nil:
		kit.Within(gtx, area, w.viewFrame(w.keyboard.view))
		w.controlsEnd += w.keyboard.view.toolbarHeight
	case w.project.Layout == nil:
		kit.Within(gtx, area, w.layoutWelcome)
	default:
		kit.Within(gtx, area, w.layoutPanes)
	}
	w.panes.releaseUndrawn(w.snapshot)
	return layout.Dimensions{Size: gtx.Constraints.Max}
}

func (w *Window) keyboardOwner() keyboardOwner {
	owner := keyboardOwner{dialog: w.dialog, view: w.view, project: w.project.ID, known: true}
	if p := w.snapshot.Focused(); p != nil && w.view == nil {
		owner.panel, owner.terminal = p.ID, p.Terminal
	}
	return owner
}

func (w *Window) moveKeyboard(gtx layout.Context) {
	owner := w.keyboardOwner()
	// A control that had the keyboard can vanish, and leave it with nobody.
	if owner == w.keyboard && !gtx.Focused(nil) {
		return
	}
	w.keyboard = owner
	switch {
	case owner.dialog != nil: // A Modal takes the keyboard itself.
	case owner.view != nil:
		owner.view.focus(gtx)
	case owner.panel != "":
		w.paneOf(w.snapshot.Focused()).body.focus(gtx)
	default:
		w.welcome.focus(gtx)
	}
}

// takeNotices shows the workspace's new sentences, and copies what a program asked to have copied.
func (w *Window) takeNotices(gtx layout.Context) {
	for _, notice := range w.snapshot.Notices {
		if notice.Serial > w.lastNotice {
			w.lastNotice = notice.Serial
			w.kit.Warn(notice.Text)
		}
	}
	if copied := w.snapshot.Clipboard; copied.Serial > w.lastCopied {
		w.lastCopied = copied.Serial
		copyText(gtx, copied.Text)
	}
}

func copyText(gtx layout.Context, text string) {
	gtx.Execute(clipboard.WriteCmd{Type: "application/text", Data: io.NopCloser(strings.NewReader(text))})
}
