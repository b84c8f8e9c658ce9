// Package terminal shows a program in its pane. It is the kind of every panel that has no other.
package terminal

import (
	"cmp"
	"path/filepath"
	"sync/atomic"

	"gioui.org/layout"
	"gioui.org/unit"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/api"
	"quay/panels/browser"
	"quay/panels/links"
	"quay/panels/paths"
	"quay/term"
	"quay/ui/kit"
	"quay/ui/shell"
	"quay/ui/termview"
)

func Feature(w shell.Host) shell.Feature {
	inTerminal := func() bool { return terminalView(w) != nil }
	hasClipboard := func() bool { _, ok := w.FocusedBody().(shell.PaneClipboard); return ok }
	onView := func(action func(*termview.View)) func(layout.Context) {
		return shell.Act(func() { action(terminalView(w)) })
	}
	toPrompt := func(direction int) func(layout.Context) {
		return onView(func(v *termview.View) { v.JumpToPrompt(direction) })
	}
	kind := shell.PanelKind{Icon: icons.ContentAdd, Opens: "new_terminal", NewBody: func(panel string) shell.PaneBody { return &terminalBody{w: w, panel: panel} }}
	return shell.Feature{Kinds: []shell.PanelKind{kind}, Commands: []shell.Command{
		{ID: "copy", Title: "Copy", Key: "Ctrl+Shift+C", When: hasClipboard, Run: func(gtx layout.Context) { w.FocusedBody().(shell.PaneClipboard).Copy(gtx) }, OfPanel: true},
		{ID: "paste", Title: "Paste", Key: "Ctrl+Shift+V", When: hasClipboard, Run: func(gtx layout.Context) { w.FocusedBody().(shell.PaneClipboard).Paste(gtx) }, OfPanel: true},
		{ID: "find", Title: "Find in terminal", Key: "Ctrl+Shift+F", When: inTerminal, Run: func(gtx layout.Context) { terminalView(w).Find(gtx) }, OfPanel: true},
		{ID: "select_all", Title: "Select all text", When: inTerminal, Run: onView((*termview.View).SelectAll), OfPanel: true},
		{ID: "select_last_command", Title: "Select the last command and its output", When: inTerminal, Run: onView(func(v *termview.View) {
			if !v.SelectLastCommand() {
				w.Kit().Toast("No finished command is marked here. Bash, zsh and fish mark theirs.")
			}
		})},
		{ID: "previous_prompt", Title: "Scroll to the previous prompt", Key: "Ctrl+Shift+PageUp", When: inTerminal, Run: toPrompt(-1)},
		{ID: "next_prompt", Title: "Scroll to the next prompt", Key: "Ctrl+Shift+PageDown", When: inTerminal, Run: toPrompt(1)},
		{ID: "page_up", Title: "Scroll up a page", Key: "Shift+PageUp", When: inTerminal, Run: onView(func(v *termview.View) { v.ScrollPages(-1) })},
		{ID: "page_down", Title: "Scroll down a page", Key: "Shift+PageDown", When: inTerminal, Run: onView(func(v *termview.View) { v.ScrollPages(1) })},
		{ID: "scroll_top", Title: "Scroll to the top", Key: "Ctrl+Shift+Home", When: inTerminal, Run: onView((*termview.View).ScrollToTop)},
		{ID: "scroll_bottom", Title: "Scroll to the bottom", Key: "Ctrl+Shift+End", When: inTerminal, Run: onView((*termview.View).ScrollToBottom)},
		{ID: "clear_history", Title: "Clear history", When: inTerminal, Run: onView(func(v *termview.View) { v.Terminal.ClearHistory() }), OfPanel: true},
	}}
}

// terminalView is the focused pane's terminal widget, or nil.
func terminalView(w shell.Host) *termview.View {
	if body, ok := w.FocusedBody().(*terminalBody); ok {
		return body.current()
	}
	return nil
}

// terminalBody is the inside of a terminal's pane.
type terminalBody struct {
	w     shell.Host
	panel string
	view  *termview.View
	// hasKeys is as of the last layout, for the goroutines that bring output.
	hasKeys atomic.Bool
	drop    kit.DropZone
}

// current returns the widget for the panel's terminal, which a relaunch replaces. It is nil if there is none.
func (b *terminalBody) current() *termview.View {
	terminal := b.w.Terminal(b.panel)
	if terminal == nil {
		return nil
	}
	if b.view == nil || b.view.Terminal != terminal {
		b.Release()
		dir := b.w.Snapshot().Panel(b.panel).Dir
		b.view = &termview.View{
			Terminal: terminal, Invalidate: func() { b.w.ShowOutput(b.hasKeys.Load()) }, ImageDir: filepath.Join(b.w.CacheDir(), "pasted"),
			Upload: func(file string) (string, error) { return b.upload(dir, file) },
			OnLink: func(link term.Link) { b.openLink(link, dir) },
			OnMenu: func(link *term.Link) { b.openMenu(link, dir) },
		}
	}
	return b.view
}

func (b *terminalBody) Layout(gtx layout.Context, p *api.Panel) {
	if view := b.current(); view != nil {
		k := b.w.Kit()
		k.DropZone(&b.drop, dropHint(p.Dir), func(files []string) { b.typeFiles(files, p.Dir) }, func(gtx layout.Context) layout.Dimensions {
			return view.Layout(gtx, k, unit.Sp(b.w.Settings().FontSize))
		})(gtx)
		b.hasKeys.Store(view.Focused(gtx))
	}
}

func (b *terminalBody) Focus(gtx layout.Context) {
	if view := b.current(); view != nil {
		view.Focus(gtx)
	}
}

func (b *terminalBody) TakesKeys(gtx layout.Context) bool {
	view := b.current()
	return view != nil && view.Focused(gtx)
}

func (b *terminalBody) Copy(gtx layout.Context) {
	if view := b.current(); view != nil {
		view.Copy(gtx)
	}
}

func (b *terminalBody) Paste(gtx layout.Context) {
	if view := b.current(); view != nil {
		view.Paste(gtx)
	}
}

func (b *terminalBody) Release() {
	if b.view != nil {
		b.view.Release()
	}
}

// openLink follows a Ctrl+click in the terminal of a panel that started in dir.
func (b *terminalBody) openLink(link term.Link, dir string) {
	w := b.w
	link, err := links.Resolve(link, cmp.Or(b.view.Terminal.Directory(), dir))
	switch {
	case err != nil:
		w.Kit().Warn(err.Error())
	case link.URL != "":
		// Loopback is that of the shown project's machine, and the Overview shows terminals of others.
		if host, _ := paths.Host(dir); host != w.Project().Host && browser.IsLoopback(link.URL) {
			shell.ShowPanel(w, b.panel)
			w.Reread()
		}
		w.OpenURL(link.URL)
	case api.IsMarkdown(link.Path) || api.IsImage(link.Path):
		at, panel := api.Position{Path: link.Path, Line: link.Line}, b.panel
		shell.ShowPanel(w, panel)
		w.DoThenType("Opening the file", func() error {
			_, err := w.User().Reader.Show(at, dir, panel)
			return err
		}, w.Report)
	default:
		at := api.Position{Path: link.Path, Line: link.Line, Column: link.Column}
		w.DoThenType("Starting your editor", func() error { return w.User().Files.Edit(at, dir) }, w.Report)
	}
}

// upload gives the path by which a program in dir can read a file of this machine. It blocks.
func (b *terminalBody) upload(dir, file string) (string, error) {
	if host, _ := paths.Host(dir); host == "" {
		return file, nil
	}
	return b.w.User().Hosts.Upload(dir, file)
}
