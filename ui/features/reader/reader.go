// Package reader shows a file in a pane: Markdown rendered, code highlighted, or an image. It also finds files for the palette.
package reader

import (
	"cmp"
	"context"
	"path"
	"strconv"
	"strings"

	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/git/diff"
	"quay/ui/kit"
	"quay/ui/shell"
)

// Feature is what it adds to the window.
func Feature(w shell.Host) shell.Feature {
	focused := func() *pane { body, _ := w.FocusedBody().(*pane); return body }
	files := &finder{w: w}
	commands := []shell.Command{{ID: "open_file", Title: "Open a file…", Key: "Ctrl+Alt+Shift+R", When: w.HasProject, Run: shell.Act(func() {
		shell.OpenPicker(w, "Type part of a file's name", nil).Finds = files.find
	})}}
	for i, named := range new(pane).commands() {
		action := func() *kit.Action { return focused().commands()[i].action }
		commands = append(commands, shell.Command{
			ID: named.id, Title: "Reader: " + named.title, OfPanel: true,
			When: func() bool { return focused() != nil && action().Available() }, Run: func(gtx layout.Context) { action().Run(gtx) },
		})
	}
	kind := shell.PanelKind{Kind: api.ReaderKind, NewBody: func(id string) shell.PaneBody { return newPane(w, id) }, Describe: func(_ *api.Panel, look *shell.PanelLook) {
		look.Mark = kit.MarkPage
	}}
	return shell.Feature{Commands: commands, Kinds: []shell.PanelKind{kind}, Finds: func(query string) ([]shell.Choice, bool) {
		if len(strings.TrimSpace(query)) < 2 || !w.HasProject() {
			return nil, true
		}
		return files.find(query)
	}}
}

func show(w shell.Host, at api.Position, dir, agent string) {
	w.CloseView()
	w.DoThenType("Opening the file", func() error {
		_, err := w.User().Reader.Show(at, dir, agent)
		return err
	}, w.Report)
}

// finder searches the focused panel's checkout.
type finder struct {
	w     shell.Host
	found shell.Fetched[search, []shell.Choice]
}

// search has the dialog that asks, so that each opening of it looks again.
type search struct {
	dir, agent, query string
	dialog            shell.Dialog
}

// find is called in each frame. A query may end in a colon and the number of a line.
func (f *finder) find(query string) ([]shell.Choice, bool) {
	w := f.w
	now := search{dir: w.Project().ID, query: query, dialog: w.Dialog()}
	if p := w.Snapshot().Focused(); p != nil {
		if now.dir, now.agent = cmp.Or(p.Checkout, p.Project), p.Opener; p.IsAgent() {
			now.agent = p.ID
		}
	}
	mark := w.Kit().Mark(kit.MarkPage, w.Kit().Muted)
	fresh := f.found.Fresh(w, now, func(s search) (choices []shell.Choice, err error) {
		words, number, _ := strings.Cut(s.query, ":")
		line, _ := strconv.Atoi(number) // Without one it is the first.
		checkout, names, err := w.User().Reader.Find(context.Background(), s.dir, words)
		for _, name := range names {
			folder, base := path.Split(name)
			entry := kit.Entry{Title: diff.Visible(base), Detail: diff.Visible(strings.TrimSuffix(folder, "/")), Mark: mark}
			choices = append(choices, shell.Choice{Entry: entry, Run: shell.Act(func() { show(w, api.Position{Path: path.Join(checkout, name), Line: line}, checkout, s.agent) })})
		}
		return choices, err
	})
	if !fresh && f.found.Key.dialog != now.dialog {
		return nil, false
	}
	return f.found.Value, fresh
}
