package reader

import (
	"path"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/unit"

	"quay/panels/api"
	"quay/panels/git/diff"
	"quay/ui/diffview"
	"quay/ui/kit"
	"quay/ui/markdown"
	"quay/ui/parts/agentmessage"
	"quay/ui/parts/companion"
	"quay/ui/shell"
)

// pane is the inside of a reader's pane.
type pane struct {
	w    shell.Host
	id   string
	room companion.Room
	// panel is how the reader stood at the last layout.
	panel api.Panel
	// source shows Markdown as its text.
	source bool
	loaded shell.Fetched[request, *file]
	// shown is the file that view has, and visit the one that has been scrolled to.
	shown    *file
	visit    int
	view     *diffview.View
	painter  markdown.Painter
	comments commentStore
	// earlier are the files from which links were followed to this one.
	earlier []api.Position

	find, toggleSource, follow, back, edit, reread, send, copy, leave kit.Action
}

// command is an action that is in the palette too.
type command struct {
	id, title string
	action    *kit.Action
}

func (r *pane) commands() []command {
	return []command{
		{"reader_find", "find", &r.find}, {"reader_source", "rendered or source", &r.toggleSource}, {"reader_link", "follow a link…", &r.follow},
		{"reader_back", "go back", &r.back}, {"reader_edit", "open in your editor", &r.edit}, {"reader_refresh", "read again", &r.reread},
		{"reader_send_comments", "send the comments…", &r.send},
	}
}

func newPane(w shell.Host, id string) *pane {
	r := &pane{w: w, id: id, view: &diffview.View{Invalidate: w.Invalidate}}
	r.painter = markdown.Painter{Image: r.image, OnLink: r.openLink}
	letter := func(name key.Name, text string, when func() bool, run func()) kit.Action {
		return kit.Action{Text: text, KeyName: string(name), Keys: kit.AnyOf(0, name), When: when, Run: shell.Act(run)}
	}
	hasText := func() bool { return r.shown != nil && r.shown.document != nil }
	r.find = kit.Action{Text: "Find", KeyName: "/", Keys: diffview.FindKeys(), When: hasText, Run: func(gtx layout.Context) { r.view.Find(gtx) }}
	r.toggleSource = letter("S", "", func() bool { return hasText() && api.IsMarkdown(r.shown.path) }, func() { r.source = !r.source })
	r.follow = letter("O", "Link", func() bool { return len(r.links()) > 0 }, r.openLinkMenu)
	r.back = letter("B", "Back", func() bool { return len(r.earlier) > 0 }, r.goBack)
	r.edit = letter("E", "Edit", func() bool { return !api.IsImage(r.panel.Reading.Path) }, r.openEditor)
	r.reread = letter("R", "", nil, func() { r.loaded.Known = false })
	r.copy = kit.Action{Keys: kit.AnyOf(key.ModShortcut, "C"), Run: r.Copy}
	r.leave = kit.Action{Keys: kit.AnyOf(0, key.NameEscape), When: func() bool { return !r.view.Finding() }, Run: shell.Act(func() { companion.Close(w, id) })}
	r.send = kit.Action{KeyName: kit.ConfirmKey(), Keys: kit.AnyOf(key.ModShortcut, key.NameReturn, key.NameEnter), Run: shell.Act(r.openSend),
		When: func() bool { return len(diff.Unsent(r.view.Comments())) > 0 }}
	return r
}

func (r *pane) Focus(gtx layout.Context) { r.view.Focus(gtx) }

func (r *pane) Release() {
	r.view.KeepDraft()
	r.view.Release()
	r.loaded.Known, r.loaded.Value = false, nil
	if r.shown != nil {
		r.shown = &file{path: r.shown.path}
	}
}

// Copy and Paste implement shell.PaneClipboard.
func (r *pane) Copy(gtx layout.Context) { kit.CopyText(gtx, r.view.Selection()) }
func (r *pane) Paste(layout.Context)    {}

// CurrentFile implements shell.PaneFile.
func (r *pane) CurrentFile() string {
	if p := r.w.Snapshot().Panel(r.id); p != nil {
		return p.Reading.Path
	}
	return ""
}

// update has the file read if it may have changed, and shows what has been read.
func (r *pane) update(gtx layout.Context, p *api.Panel) {
	w := r.w
	r.panel = *p
	r.loaded.Fresh(w, request{p.Reading, p.Checkout, r.source}, func(wanted request) (*file, error) { return r.load(w.User(), wanted), nil })
	now := r.loaded.Value
	if now == nil || now == r.shown {
		return
	}
	if r.shown == nil || r.shown.path != now.path {
		r.view.KeepDraft()
		focused := gtx.Focused(r.view)
		r.view = &diffview.View{Invalidate: w.Invalidate, OnComments: func(comments []diff.Comment) { r.comments.keep(w, now.path, comments) }}
		if r.view.SetComments(now.comments); focused {
			r.view.Focus(gtx)
		}
		w.Report(now.commentsErr)
	}
	r.shown = now
	r.view.Show(now.document)
	if at := r.loaded.Key.Reading; at.Visit != r.visit && now.document != nil {
		if r.visit = at.Visit; at.Line > 0 {
			r.view.GoToLine(at.Line)
		}
	}
}

func (r *pane) Toolbar(gtx layout.Context, p *api.Panel) layout.Dimensions {
	k, about := r.w.Kit(), ""
	if r.shown != nil && r.shown.picture != nil {
		about = r.shown.picture.Dimensions()
	} else if r.shown != nil {
		about, _ = path.Split(r.shown.name)
	}
	return kit.Row(5, kit.Fit(k.Mark(kit.MarkPage, k.Muted)), kit.Fit(k.Label(p.Label).Bold().Layout),
		kit.Grow(kit.Pad(4, 0, k.Label(diff.Visible(strings.TrimSuffix(about, "/"))).Muted().Layout)))(gtx)
}

func (r *pane) Layout(gtx layout.Context, p *api.Panel) {
	w, k := r.w, r.w.Kit()
	r.room.Fit(gtx, w, p)
	r.update(gtx, p)
	kit.TakeActions(gtx, r.view, &r.find, &r.toggleSource, &r.follow, &r.back, &r.edit, &r.reread, &r.send, &r.copy, &r.leave)
	size := unit.Sp(w.Settings().FontSize)
	r.painter.Kit, r.painter.Size = k, size
	body := func(gtx layout.Context) layout.Dimensions {
		// The view is laid out whatever the file is, since it holds the keyboard.
		dims := r.view.Layout(gtx, k, size)
		switch f := r.shown; {
		case f == nil:
		case f.err != nil:
			k.Empty("This file cannot be shown", kit.Sentence(f.err))(gtx)
		case f.picture != nil:
			gtx.Constraints.Min = gtx.Constraints.Max
			kit.Align(layout.Center, kit.Pad(12, 12, f.picture.Widget(k)))(gtx)
		case f.document != nil && len(f.document.Files[0].Hunks) == 0:
			k.Empty("An empty file", "It is shown here as soon as something is written to it.")(gtx)
		}
		return dims
	}
	kit.Stack(0, kit.Grow(body), kit.Fit(r.foot))(gtx)
	r.painter.Links.Sweep()
}

func (r *pane) foot(gtx layout.Context) layout.Dimensions {
	k := r.w.Kit()
	if r.send.Text, r.toggleSource.Text = "Send "+kit.Counted(len(diff.Unsent(r.view.Comments())), "comment")+"…", "Source"; r.source {
		r.toggleSource.Text = "Rendered"
	}
	hints := kit.Flow(0, kit.If(r.find.Available(), k.KeyHint("C", "Comment")), k.ActionHint(&r.find), k.ActionHint(&r.toggleSource),
		k.ActionHint(&r.edit), k.ActionHint(&r.back), k.ActionHint(&r.follow), kit.If(!r.find.Available(), k.KeyHint("Esc", "Close")))
	if r.send.Available() {
		hints = kit.BesideOrAbove(hints, k.ActionButton(&r.send, k.Accent))
	}
	return k.Strip(k.Surface, k.Border, hints)(gtx)
}

func (r *pane) position() api.Position {
	_, _, line := r.view.Cursor()
	return api.Position{Path: r.panel.Reading.Path, Line: line}
}

func (r *pane) openEditor() {
	w, at, dir := r.w, r.position(), r.panel.Dir
	w.DoThenType("Starting your editor", func() error { return w.User().Files.Edit(at, dir) }, w.Report)
}

func (r *pane) openSend() {
	r.view.KeepDraft()
	view, shown, unsent := r.view, r.shown, diff.Unsent(r.view.Comments())
	agentmessage.Open(r.w, agentmessage.Offer{
		Modal: kit.Modal{Title: "Send " + kit.Counted(len(unsent), "comment"), Confirm: "Send"},
		Text:  diff.ReviewOfFile(shown.path, unsent), Project: r.panel.Project, Checkout: r.panel.Checkout, Panel: r.panel.Opener,
		Sent: func() {
			view.SetComments(diff.MarkSent(view.Comments(), unsent))
			r.comments.keep(r.w, shown.path, view.Comments())
		},
	})
}
