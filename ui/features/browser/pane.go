package browser

import (
	"image"

	"gioui.org/io/event"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/api"
	"quay/panels/browser"
	"quay/ui/browserview"
	"quay/ui/kit"
	"quay/ui/shell"
)

// browserBody is the inside of a browser's pane.
type browserBody struct {
	w       shell.Host
	panel   string
	view    browserview.View
	bar     browserBar
	address addressBar
	find    findBar
	prompt  promptCard
	// wantsKeyboard holds a call of focus until the toolbar knows what the page is showing.
	wantsKeyboard bool

	retry, dismiss, openRefused, copyTyped kit.Button
}

func (b *browserBody) page() *browser.Panel { return b.w.Browser(b.panel) }

func (b *browserBody) Zoom(steps int) { b.page().Zoom(steps) }

func (b *browserBody) Focus(gtx layout.Context) {
	b.view.Focus(gtx)
	b.wantsKeyboard = true
}

// answerer is the control of what Quay has laid over the page, or nil. Tab belongs to the page, so a
// command takes the keyboard there.
func (b *browserBody) answerer(page browser.State) event.Tag {
	switch {
	case page.Prompt != nil:
		return b.prompt.firstControl(page.Prompt)
	case page.Problem != "":
		return &b.retry
	case page.Notice.Typed != "":
		return &b.copyTyped // Enter must not dismiss the only copy of it.
	case page.Notice.Text != "":
		return &b.dismiss
	}
	return nil
}

func (b *browserBody) Copy(layout.Context)      { b.view.Copy() }
func (b *browserBody) Paste(gtx layout.Context) { b.view.Paste(gtx) }

func (b *browserBody) Release() {
	if b.view.Panel != nil {
		b.view.Release()
	}
}

func (b *browserBody) Layout(gtx layout.Context, p *api.Panel) {
	k, page := b.w.Kit(), pageOf(b.w, p)
	b.view.Panel, b.view.Invalidate, b.view.Do = b.page(), b.w.Invalidate, b.w.Do
	b.view.Layout(gtx, k, page)
	b.takeChoice(p)
	size := gtx.Constraints.Max
	if page.Driver.Agent() != "" {
		kit.Fill(gtx, image.Rect(0, 0, size.X, gtx.Dp(2)), k.Armed)
	}
	switch {
	case page.Problem != "":
		b.layoutProblem(gtx, p)
	case page.URL == browser.Blank && !page.IsPopup && !page.IsDevTools && page.Driver.Agent() == "":
		kit.Fill(gtx, image.Rectangle{Max: size}, k.Background)
		k.Empty("Type an address", "Agents can read a page only after you arm it with the pointer icon, or when they open it themselves on localhost.")(gtx)
	case page.Progress < 1:
		kit.Fill(gtx, image.Rect(0, 0, int(page.Progress*float64(size.X)), gtx.Dp(2)), k.Accent)
	}
	// What follows lies over the page, which would have to lay itself out again to make room.
	foot := b.choiceHint(page)
	if foot == nil {
		foot = b.notice(p)
	}
	if foot == nil && page.Link != "" {
		foot = k.Boxed(kit.Box{Fill: k.Surface}, kit.Pad(8, 3, k.Label(page.Link).Small().Muted().Layout))
	}
	if foot != nil {
		call, footSize := kit.Measure(gtx, foot)
		kit.Place(gtx, image.Pt(0, size.Y-footSize.Y), call)
	}
	b.layoutFind(gtx, page.Found)
	b.layoutSuggestions(gtx)
	b.layoutPrompt(gtx, p)
}

func (b *browserBody) layoutProblem(gtx layout.Context, p *api.Panel) {
	k := b.w.Kit()
	verb, action := "Try again", func() { b.page().Reload(false) }
	if pageOf(b.w, p).Problem == browser.ErrSigningIn.Error() {
		verb, action = "Close that window", b.page().EndSignIn
	}
	if b.retry.Clicked(gtx) {
		action()
	}
	kit.Align(layout.Center, kit.Width(420, kit.Pad(16, 0, kit.Column(14,
		k.Label(pageOf(b.w, p).Problem).Wrap().Layout,
		k.Tip(&b.retry, verb, b.w.Shortcut("browser_answer")+", Enter", k.Button(&b.retry, verb)),
	))))(gtx)
}

// notice is the strip for the page's notice, or nil.
func (b *browserBody) notice(p *api.Panel) layout.Widget {
	k, notice := b.w.Kit(), pageOf(b.w, p).Notice
	if notice.Text == "" {
		return nil
	}
	return func(gtx layout.Context) layout.Dimensions {
		if b.dismiss.Clicked(gtx) {
			b.page().DismissNotice()
		}
		if b.openRefused.Clicked(gtx) {
			b.page().OpenRefused()
		}
		if b.copyTyped.Clicked(gtx) {
			b.page().CopyTyped()
		}
		open := kit.Nothing
		if notice.URL != "" {
			open = k.Button(&b.openRefused, "Open in a new panel")
		} else if notice.Typed != "" {
			open = k.Button(&b.copyTyped, "Copy what was typed")
		}
		row := kit.Row(6, kit.Grow(k.Label(notice.Text).Lines(3).Layout), kit.Fit(open), kit.Fit(k.IconButton(b.dismiss.Tabbed(), icons.NavigationClose, "Dismiss", b.w.Shortcut("browser_answer")+", Enter")))
		return overPage(b, k.Strip(k.Surface, k.Border, row))(gtx)
	}
}

// overPage keeps the pointer, where it is over w, from the page below.
func overPage(tag event.Tag, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		call, size := kit.Measure(gtx, w)
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		event.Op(gtx.Ops, tag)
		call.Add(gtx.Ops)
		return layout.Dimensions{Size: size}
	}
}

// pageOf is the state of a browser panel's page.
func pageOf(w shell.Host, p *api.Panel) browser.State { return w.Browser(p.ID).State() }
