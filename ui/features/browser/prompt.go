package browser

import (
	"cmp"
	"fmt"
	"image"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/panels/api"
	"quay/panels/browser"
	"quay/panels/clickguard"
	"quay/panels/paths"
	"quay/ui/kit"
	"quay/ui/parts/pathdialog"
	"quay/ui/shell"
)

// promptCard is a page's question. It lies over its own pane, and takes the keyboard only from that page,
// and only if the user's own click or key raised it.
type promptCard struct {
	shown          *browser.Prompt
	shownAt        time.Time
	text, password kit.Field
	yes, no        kit.Button
	scroll         kit.Scroll
	hasKeyboard    bool
}

func (b *browserBody) layoutPrompt(gtx layout.Context, p *api.Panel) {
	w, c, prompt := b.w, &b.prompt, pageOf(b.w, p).Prompt
	if prompt != c.shown {
		if c.hasKeyboard {
			b.view.Focus(gtx)
		}
		inPage := c.hasKeyboard || b.view.Focused(gtx)
		*c = promptCard{shown: prompt, shownAt: gtx.Now}
		if prompt == nil {
			return
		}
		c.password.Mask = '•'
		c.text.SetSelected(prompt.Default)
		switch {
		case !prompt.ByUser || !inPage || prompt.Kind == browser.AskPermission: // A page could ask just before the user types Enter.
		case prompt.Kind == browser.AskFiles:
			openUpload(w, p, prompt)
		default:
			gtx.Execute(key.FocusCmd{Tag: c.firstControl(prompt)})
		}
	}
	if prompt == nil {
		return
	}
	if prompt.Kind == browser.AskFiles {
		if w.Dialog() == nil { // its dialog was cancelled, or never opened
			b.page().Answer(prompt, browser.Answer{})
		}
		return
	}
	if ok, answered := c.update(gtx); answered {
		b.page().Answer(prompt, browser.Answer{OK: ok, Text: c.text.Text(), Password: c.password.Text()})
	}
	kit.Fill(gtx, image.Rectangle{Max: gtx.Constraints.Max}, w.Kit().Scrim)
	kit.Align(layout.N, kit.Pad(12, 12, overPage(c, c.widget(w.Kit(), w.Shortcut("browser_answer")))))(gtx)
}

func (c *promptCard) firstControl(prompt *browser.Prompt) event.Tag {
	if prompt.Kind == browser.AskText || prompt.Kind == browser.AskPassword {
		return c.text.Tag()
	}
	return c
}

func (c *promptCard) update(gtx layout.Context) (ok, answered bool) {
	c.hasKeyboard = false
	escaped := false
	for _, tag := range []event.Tag{c, c.text.Tag(), c.password.Tag(), &c.yes, &c.no} {
		c.hasKeyboard = c.hasKeyboard || gtx.Focused(tag)
		escaped = kit.LastPress(gtx, key.Filter{Focus: tag, Name: key.NameEscape}).Name != "" || escaped
	}
	entered := kit.Pressed(gtx, c, key.NameReturn, key.NameEnter) != "" || c.password.Submitted(gtx)
	if c.text.Submitted(gtx) {
		if entered = c.shown.Kind != browser.AskPassword; !entered {
			c.password.Focus(gtx)
		}
	}
	// A page chooses when it asks, so it could put the button that grants something under a double click.
	grants := c.shown.Kind == browser.AskPermission || c.shown.Kind == browser.ConfirmDownload
	seen := clickguard.AcceptsEnter(c.shownAt, gtx.Now)
	ok = c.yes.Clicked(gtx) && (seen || !grants) || entered && seen
	return ok, ok || c.no.Clicked(gtx) || escaped
}

func (c *promptCard) widget(k *kit.Kit, answerKey string) layout.Widget {
	prompt := c.shown
	host := cmp.Or(prompt.Host, "This page")
	title, message, yes, no := host+" says", prompt.Message, "OK", "Cancel"
	var fields layout.Widget
	switch prompt.Kind {
	case browser.Alert:
		no = ""
	case browser.AskText:
		fields = k.Field(&c.text, "")
	case browser.ConfirmLeave:
		title, message, yes, no = "Leave "+host+"?", "Changes that you made may not be saved.", "Leave", "Stay"
	case browser.AskPassword:
		title, yes = "Sign in to "+host, "Sign in"
		fields = kit.Column(8, k.Field(&c.text, "User name"), k.Field(&c.password, "Password"))
	case browser.ConfirmDownload:
		title, message, yes, no = "Keep this download?", fmt.Sprintf("%s sent the file %s.", host, prompt.Message), "Save to Downloads", "Discard"
	case browser.AskPermission:
		title, message, yes, no = host+" wants to "+prompt.Message, "If you allow it, that lasts until the browser closes.", "Allow", "Block"
	default:
	}
	box, hint := kit.Box{Fill: k.Raised, Edge: k.Outline, Radius: 8}, answerKey+" to answer"
	if c.hasKeyboard {
		box.Edge, hint = k.Accent, ""
	}
	return kit.Width(400, k.Boxed(box, kit.Pad(16, 14, kit.Column(12,
		k.Label(title).Bold().Lines(3).Layout,
		kit.If(message != "", kit.MaxHeight(160, k.Scrolled(&c.scroll, k.Label(message).Wrap().Layout))),
		fields,
		kit.Row(8, kit.Grow(k.Label(hint).Small().In(k.Faint).Layout), kit.Fit(kit.Flow(8, kit.If(no != "", k.Button(&c.no, no)), k.Primary(&c.yes, yes, k.Accent)))),
	))))
}

// openUpload asks which file a page gets. A pattern chooses several.
func openUpload(w shell.Host, p *api.Panel, prompt *browser.Prompt) {
	page, tip := w.Browser(p.ID), ""
	if prompt.Multiple {
		tip = "; *.png chooses several"
	}
	upload := func(path string) error {
		files, err := w.User().Files.Match(path, prompt.Multiple)
		if err == nil {
			page.Answer(prompt, browser.Answer{OK: true, Files: files})
		}
		return err
	}
	base := p.Dir
	if p.Host != "" { // Chrome reads the file, and is on this machine.
		base = paths.Resolve("~/", "")
	}
	pathdialog.Open(w, &pathdialog.Dialog{Base: base, Files: true, Open: upload}, "Upload to "+cmp.Or(prompt.Host, "this page"), "Upload", tip)
}
