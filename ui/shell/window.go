// Package shell is the window without its features: the rail, the panes, the status bar, the palette and
// dialogs. feature.go says what a feature can add, and host.go what it can call. It imports no feature.
package shell

import (
	"image"
	"strings"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"

	"quay/panels/api"
	splits "quay/panels/layout"
	"quay/panels/settings"
	"quay/term"
	"quay/ui/fonts"
	"quay/ui/kit"
	"quay/ui/relay"
)

// Window is the state of one window. It belongs to the frame loop: other goroutines reach it through Post.
type Window struct {
	worker
	user *api.User
	// surfaces are those of the snapshot's panels, by id.
	surfaces map[string]api.Surface
	kit      *kit.Kit
	cacheDir string
	restart  func() error

	// What is being drawn. With no project open, project is an empty one.
	snapshot *api.Snapshot
	project  *api.Project
	settings *settings.Settings
	// read is the workspace's own snapshot, from which chosen makes the one above.
	read   *api.Snapshot
	chosen chosenPanel
	// changes has a value while the snapshot is behind the workspace, and revision counts those that were read.
	changes     <-chan struct{}
	unsubscribe func()
	revision    int

	features featureList
	commands CommandTable
	input    relay.Relay

	titleBar       titleBar
	rail           rail
	panes          paneArea
	statusBar      statusBar
	view, lastView *View
	viewClose      kit.Button
	// viewBelow is the view that Esc goes back to, if not to the panes.
	viewBelow *View
	cover     api.Cover
	// dialog has the keyboard, and covered are those that it was opened from, which come back in turn.
	dialog  Dialog
	covered []Dialog
	late    hiddenOutcomes
	// viewOps and dialogOps are for guarded.
	viewOps, dialogOps op.Ops

	keyboard keyboardOwner
	inFront  bool
	blank    bool // see Options.Ready
	// onClose is settled once the window may close, and closeNow asks Run to close it.
	onClose  settings.OnClose
	closeNow bool
	// The serials of the last notice shown and the last text copied for a program.
	lastNotice, lastCopied int
	lastReveal             int

	// AfterLayout, if set, sees each layout's context. Only there can a test ask what has the keyboard.
	AfterLayout func(layout.Context)

	// controlsEnd is the row of pixels where the banners, the header and a pane's own buttons end.
	controlsEnd int
	// origin is where all but the title bar begins.
	origin image.Point
}

// keyboardOwner names what should have the keyboard. The focus moves only when this changes, so a
// control inside the owner keeps it otherwise.
type keyboardOwner struct {
	dialog   Dialog
	view     *View
	project  string
	panel    string
	terminal *term.Terminal
	// known is false before the first frame.
	known bool
}

// NewWindow returns a window with no native one: Run, or a test, calls its Frame.
func NewWindow(user *api.User, cacheDir string, invalidate func(), features func(*Window) []Feature) *Window {
	w := &Window{user: user, cacheDir: cacheDir}
	w.worker = worker{
		input: &w.input, invalidate: invalidate, beforeReplay: w.expectHeldKeys,
		report: func(err error) bool { return w.kit.Report(err) }, keepFocus: func() { w.user.View.KeepFocus() },
	}
	w.changes, w.unsubscribe = user.Subscribe()
	w.Reread()
	// What a program copied while no window was open must not replace what the user has copied since.
	w.lastCopied = w.snapshot.Clipboard.Serial
	w.features = features(w)
	w.commands.gather(w.features)
	w.rail, w.statusBar = rail{w: w, features: w.features, kept: user.View.Window().Rail}, statusBar{w: w, features: w.features}
	w.panes = paneArea{w: w, features: w.features, panes: map[string]*pane{}, dividers: map[splits.Path]*divider{}}
	w.panes.onPressed = func(panel string) { w.keyboard.panel, w.keyboard.terminal = panel, w.Terminal(panel) }
	w.applySettings()
	return w
}

func (w *Window) release() {
	w.setInFront(false)
	w.user.View.SetWindowOpen(false)
	w.panes.releaseAll()
	w.unsubscribe()
}

func (w *Window) setInFront(inFront bool) {
	if inFront != w.inFront {
		w.inFront = inFront
		w.user.View.SetInFront(inFront)
		// The user may be back from installing an agent.
		if inFront && w.project.Layout == nil && w.snapshot.CLIs != nil {
			go w.user.CLIs.Search()
		}
	}
}

func (w *Window) title() string {
	parts := []string{"Quay"}
	if w.project.Name != "" {
		parts = []string{w.project.Name, "Quay"}
	}
	if w.view != nil {
		parts = append([]string{w.view.Title}, parts...)
	} else if p := w.snapshot.Focused(); p != nil {
		parts = append([]string{p.Name}, parts...)
	}
	return strings.Join(parts, " — ")
}

func (w *Window) blankUntil(ready <-chan struct{}) {
	w.blank = true
	w.DoThenType("Opening the workspace", func() error { <-ready; return nil }, func(error) { w.blank = false })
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

func (w *Window) Frame(gtx layout.Context) {
	w.runPosted()
	w.user.Browsers.SetScale(float64(gtx.Metric.PxPerDp))
	w.input.Frame(gtx, w.layout)
}

func (w *Window) layout(gtx layout.Context) {
	if w.blank {
		w.layoutBlank(gtx)
		return
	}
	if reveals := w.user.View.Reveals(); reveals != w.lastReveal {
		w.lastReveal = reveals
		w.CloseView()
	}
	w.Reread()
	w.leaveStuckWaits(gtx.Now)
	if w.runPressedCommands(gtx) {
		w.Reread()
	}
	w.applySettings()
	w.takeNotices(gtx)
	w.tellViewLeft()
	w.tellCover()
	w.moveKeyboard(gtx)

	// A fill of the whole window costs nothing: it becomes the frame's clear colour.
	paint.Fill(gtx.Ops, w.kit.Background)
	shownDialog, behind := w.dialog, gtx
	if shownDialog != nil {
		behind = gtx.Disabled()
	}
	content := w.titleBar.contentArea(gtx)
	w.origin = content.Min
	kit.Within(gtx, content, func(gtx layout.Context) layout.Dimensions {
		behind.Constraints = gtx.Constraints
		w.layoutBehindDialog(behind)
		if shownDialog != nil {
			w.guarded(&w.dialogOps, func(gtx layout.Context) layout.Dimensions {
				shownDialog.Layout(gtx)
				return layout.Dimensions{}
			}, func() { w.CloseDialog(shownDialog) })(gtx)
		}
		return layout.Dimensions{}
	})
	w.titleBar.layout(gtx, w.kit, w.title(), w.inFront)
	w.kit.Overlay(gtx, content.Min.Y+w.controlsEnd, w.input.Hand())

	// What the user has just changed is shown in this frame. Other changes get theirs from watch.
	if w.input.HasInput() && len(w.changes) > 0 || w.keyboardOwner() != w.keyboard || w.coverNow() != w.cover {
		kit.Refresh(gtx)
	}
	if w.AfterLayout != nil {
		w.AfterLayout(gtx)
	}
}

func (w *Window) layoutBehindDialog(gtx layout.Context) {
	size := gtx.Constraints.Max
	foot, side := size.Y-gtx.Dp(statusBarHeight), w.rail.width(gtx)
	if side > 0 {
		kit.Within(gtx, image.Rect(0, 0, side, foot), w.rail.layout)
	}
	kit.Within(gtx, image.Rect(side, 0, size.X, foot).Inset(gtx.Dp(paneGap)), w.layoutMain)
	if side > 0 {
		w.rail.layoutEdge(gtx, side, foot)
	}
	kit.Within(gtx, image.Rect(0, foot, size.X, size.Y), func(gtx layout.Context) layout.Dimensions { return w.statusBar.layout(gtx, w.progress(gtx)) })
}

func (w *Window) layoutMain(gtx layout.Context) layout.Dimensions {
	area := image.Rectangle{Max: gtx.Constraints.Max}
	for _, f := range w.features {
		if f.Banner == nil {
			continue
		}
		if call, size := kit.Measure(gtx, kit.Wide(f.Banner)); size.Y > 0 {
			kit.Place(gtx, area.Min, call)
			area.Min.Y += size.Y + gtx.Dp(paneGap)
		}
	}
	w.controlsEnd = gtx.Dp(paneGap) + area.Min.Y + gtx.Dp(headerHeight)
	// What is drawn follows the keyboard's owner, which a click earlier in this layout has yet to change.
	switch {
	case w.keyboard.view != nil && w.keyboard.view.Chosen != nil:
		kit.Within(gtx, area, w.guarded(&w.viewOps, w.keyboard.view.Content, w.CloseView))
	case w.keyboard.view != nil:
		kit.Within(gtx, area, w.guarded(&w.viewOps, viewFrame(w, w.keyboard.view, &w.viewClose), w.CloseView))
	case w.project.Layout == nil:
		kit.Within(gtx, area, w.features.home().Content)
	default:
		kit.Within(gtx, area, w.panes.layout)
		if body, ok := w.FocusedBody().(PaneControls); ok {
			w.controlsEnd += body.ControlsHeight()
		}
	}
	w.panes.releaseUndrawn(w.snapshot)
	return layout.Dimensions{Size: gtx.Constraints.Max}
}

func (w *Window) keyboardOwner() keyboardOwner {
	owner := keyboardOwner{dialog: w.dialog, view: w.view, project: w.project.ID, known: true}
	if p := w.FocusedPanel(); p != nil {
		owner.panel, owner.terminal = p.ID, w.Terminal(p.ID)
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
		owner.view.Focus(gtx)
	case owner.panel != "":
		w.panes.of(w.snapshot.Focused()).body.Focus(gtx)
	default:
		w.features.home().Focus(gtx)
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
		kit.CopyText(gtx, copied.Text)
	}
}

// applySettings brings the theme, the fonts and the keys up to date.
func (w *Window) applySettings() {
	before, now := w.settings, w.user.Settings.Current()
	if now == before {
		return
	}
	w.settings = now
	theme := w.user.Settings.Theme()
	if before == nil {
		w.kit = kit.New(theme, nil)
	}
	w.kit.SetTheme(theme)
	if before == nil || before.FontFamily != now.FontFamily {
		w.kit.Fonts = fonts.Load(fonts.Options{Mono: now.FontFamily, CacheDir: w.cacheDir, Invalidate: w.invalidate})
	}
	w.commands.bind(now.Keys)
}
