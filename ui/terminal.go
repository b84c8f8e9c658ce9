package ui

import (
	"path/filepath"

	"gioui.org/layout"
	"gioui.org/unit"

	"quay/panels"
	"quay/term"
	"quay/ui/termview"
)

func terminalFeature(w *Window) feature {
	inTerminal := func() bool { return w.terminalView() != nil }
	hasClipboard := func() bool { _, ok := w.focusedBody().(paneClipboard); return ok }
	onView := func(action func(*termview.View)) func(layout.Context) {
		return act(func() { action(w.terminalView()) })
	}
	toPrompt := func(direction int) func(layout.Context) {
		return onView(func(v *termview.View) { v.JumpToPrompt(direction) })
	}
	return feature{commands: []command{
		{id: "copy", title: "Copy", key: "Ctrl+Shift+C", when: hasClipboard, run: func(gtx layout.Context) { w.focusedBody().(paneClipboard).copy(gtx) }, ofPanel: true},
		{id: "paste", title: "Paste", key: "Ctrl+Shift+V", when: hasClipboard, run: func(gtx layout.Context) { w.focusedBody().(paneClipboard).paste(gtx) }, ofPanel: true},
		{id: "find", title: "Find in terminal", key: "Ctrl+Shift+F", when: inTerminal, run: func(gtx layout.Context) { w.terminalView().Find(gtx) }, ofPanel: true},
		{id: "select_all", title: "Select all text", when: inTerminal, run: onView((*termview.View).SelectAll), ofPanel: true},
		{id: "previous_prompt", title: "Scroll to the previous prompt", key: "Ctrl+Shift+PageUp", when: inTerminal, run: toPrompt(-1)},
		{id: "next_prompt", title: "Scroll to the next prompt", key: "Ctrl+Shift+PageDown", when: inTerminal, run: toPrompt(1)},
		{id: "page_up", title: "Scroll up a page", key: "Shift+PageUp", when: inTerminal, run: onView(func(v *termview.View) { v.ScrollPages(-1) })},
		{id: "page_down", title: "Scroll down a page", key: "Shift+PageDown", when: inTerminal, run: onView(func(v *termview.View) { v.ScrollPages(1) })},
		{id: "scroll_top", title: "Scroll to the top", key: "Ctrl+Shift+Home", when: inTerminal, run: onView((*termview.View).ScrollToTop)},
		{id: "scroll_bottom", title: "Scroll to the bottom", key: "Ctrl+Shift+End", when: inTerminal, run: onView((*termview.View).ScrollToBottom)},
		{id: "clear_history", title: "Clear history", when: inTerminal, run: onView(func(v *termview.View) { v.Terminal.ClearHistory() }), ofPanel: true},
	}}
}

// terminalView is the focused pane's terminal widget, or nil.
func (w *Window) terminalView() *termview.View {
	if body, ok := w.focusedBody().(*terminalBody); ok {
		return body.current()
	}
	return nil
}

// terminalBody is the inside of a terminal's pane.
type terminalBody struct {
	w     *Window
	panel string
	view  *termview.View
}

// current returns the widget for the panel's terminal, which a relaunch replaces. It is nil if there is none.
func (b *terminalBody) current() *termview.View {
	p := b.w.snapshot.Panel(b.panel)
	if p == nil || p.Terminal == nil {
		return nil
	}
	if b.view == nil || b.view.Terminal != p.Terminal {
		b.release()
		b.view = &termview.View{
			Terminal: p.Terminal, Invalidate: b.w.invalidate, ImageDir: filepath.Join(b.w.cacheDir, "pasted"),
			OnLink: func(link term.Link) { b.w.openLink(p, link) },
		}
	}
	return b.view
}

func (b *terminalBody) layout(gtx layout.Context, _ *panels.Panel) {
	if view := b.current(); view != nil {
		view.Layout(gtx, b.w.kit, unit.Sp(b.w.settings.FontSize))
	}
}

func (b *terminalBody) focus(gtx layout.Context) {
	if view := b.current(); view != nil {
		view.Focus(gtx)
	}
}

func (b *terminalBody) copy(gtx layout.Context) {
	if view := b.current(); view != nil {
		view.Copy(gtx)
	}
}

func (b *terminalBody) paste(gtx layout.Context) {
	if view := b.current(); view != nil {
		view.Paste(gtx)
	}
}

func (b *terminalBody) release() {
	if b.view != nil {
		b.view.Release()
	}
}
