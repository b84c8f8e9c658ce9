package termview

import (
	"fmt"
	"io"
	"strings"
	"time"

	"gioui.org/io/clipboard"
	"gioui.org/io/transfer"
	"gioui.org/layout"
	"gioui.org/op"

	"quay/term/input"
	"quay/ui/kit"
)

const (
	textType = "application/text"
	// Gio may never answer if the clipboard holds no text. After this long the
	// platform's own tool is asked too.
	gioAnswerTime = 150 * time.Millisecond
	// People press Enter right after pasting, so that soon it is no answer to the question.
	readingTime = 700 * time.Millisecond
)

type paste struct {
	request *pasteRequest // nil unless the clipboard is being read

	question       string // the text that waits for a yes
	askedAt        time.Time
	yes, no        kit.Button
	title, preview string
}

// A pasteRequest is also a Gio tag. Each paste needs a new one, because Gio
// ignores a tag whose last read was never answered.
type pasteRequest struct {
	deadline time.Time
	fetched  chan clipping // nil while only Gio has been asked
	typed    []typing      // since the paste, which must reach the program first
}

// typing is a key or, if there is any, text.
type typing struct {
	key  input.KeyEvent
	text string
}

// holds keeps typing back, and says so, while the clipboard is being read.
func (p *paste) holds(typed typing) bool {
	if p.request != nil {
		p.request.typed = append(p.request.typed, typed)
	}
	return p.request != nil
}

func (p *paste) asking() bool { return p.question != "" }

// Copy puts the selection on the clipboard, and reports whether there was one.
func (v *View) Copy(gtx layout.Context) bool {
	text := v.Terminal.SelectedText()
	if text != "" {
		gtx.Execute(clipboard.WriteCmd{Type: textType, Data: io.NopCloser(strings.NewReader(text))})
	}
	return text != ""
}

// Paste gives the clipboard to the program: its text, or the path of a file
// holding its image. While the view asks about a paste, Paste is the answer yes.
func (v *View) Paste(gtx layout.Context) {
	if v.paste.asking() {
		v.confirmPaste()
		return
	}
	if v.paste.request != nil {
		return
	}
	v.paste.request = &pasteRequest{deadline: gtx.Now}
	if !ClipboardToolReadsText() {
		v.paste.request.deadline = gtx.Now.Add(gioAnswerTime)
		gtx.Execute(clipboard.ReadCmd{Tag: v.paste.request})
	}
	gtx.Execute(op.InvalidateCmd{})
}

func (v *View) updatePaste(gtx layout.Context) {
	p := &v.paste
	if p.yes.Clicked(gtx) && p.asking() {
		v.confirmPaste()
	}
	if p.no.Clicked(gtx) {
		p.question = ""
	}
	if p.request == nil {
		return
	}
	got, ok := v.readClipboard(gtx, p.request)
	if !ok {
		return
	}
	typed := p.request.typed
	p.request = nil
	switch {
	case !v.kit.Report(got.err), got.text == "":
	case gtx.Focused(v.find.field.Tag()):
		v.find.field.Insert(got.text)
		v.find.found = v.Terminal.Find(v.find.field.Text())
	default:
		v.offerPaste(gtx, got.text)
	}
	for _, t := range typed {
		switch {
		case p.asking() && !t.key.Release: // it was typed to follow a paste that has not happened
		case t.text != "":
			v.sendText(t.text)
		default:
			v.sendKey(t.key)
		}
	}
}

func (v *View) readClipboard(gtx layout.Context, request *pasteRequest) (got clipping, ok bool) {
	next, _ := gtx.Event(transfer.TargetFilter{Target: request, Type: textType})
	if e, answered := next.(transfer.DataEvent); answered {
		data := e.Open()
		defer data.Close()
		text, err := io.ReadAll(data)
		if len(text) > 0 || err != nil {
			return clipping{text: string(text), err: err}, true
		}
	}
	switch {
	case gtx.Now.Before(request.deadline):
		gtx.Execute(op.InvalidateCmd{At: request.deadline})
	case request.fetched == nil:
		v.fetch(request, func() clipping {
			got := askClipboardTool(v.ImageDir)
			if got.isFile && v.Upload != nil {
				got.text, got.err = v.Upload(got.text)
			}
			return got
		})
	case len(request.fetched) > 0:
		return <-request.fetched, true
	}
	return got, false
}

// fetch answers request by read, which may block.
func (v *View) fetch(request *pasteRequest, read func() clipping) {
	request.fetched = make(chan clipping, 1)
	go func() {
		request.fetched <- read()
		v.Invalidate()
	}()
}

// PasteWords pastes each word, with a space after it, on its own: an agent attaches an image only if its
// path is a whole paste. The words must have no line ends.
func (v *View) PasteWords(words []string) {
	for _, word := range words {
		if err := v.Terminal.Paste(word + " "); err != nil {
			v.kit.Report(err)
			return
		}
	}
}

func (v *View) offerPaste(gtx layout.Context, text string) {
	if !v.Terminal.PasteNeedsConfirmation(text) {
		v.sent(v.Terminal.Paste(text))
		return
	}
	v.paste.question, v.paste.askedAt = text, gtx.Now
	text = strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	v.paste.preview, v.paste.title = strings.TrimLeft(text, "\n"), fmt.Sprintf("Paste %d lines?", strings.Count(text, "\n")+1)
	if !strings.Contains(text, "\n") {
		v.paste.title = "Paste this line and Enter?"
	}
	v.paste.preview = strings.Clone(v.paste.preview[:min(len(v.paste.preview), 1<<10)])
}

func (v *View) answerPaste(gtx layout.Context, e input.KeyEvent) {
	switch {
	case e.Key == input.Escape, e.Key == 'c' && e.Mods == input.Ctrl:
		v.paste.question = ""
	case (e.Key == input.Enter || e.Key == input.KeypadEnter) && gtx.Now.Sub(v.paste.askedAt) >= readingTime:
		v.confirmPaste()
	}
}

func (v *View) confirmPaste() {
	text := v.paste.question
	v.paste.question = ""
	v.sent(v.Terminal.Paste(text))
}

func (v *View) layoutPasteQuestion(gtx layout.Context) {
	p, k := &v.paste, v.kit
	if !p.asking() {
		return
	}
	v.overlay(gtx, layout.Center, kit.Width(460, solid(p, k.Boxed(kit.Box{Fill: k.Raised, Edge: k.Warning, Radius: 8}, kit.Pad(14, 12, kit.Column(8,
		k.Label(p.title).Bold().Layout,
		k.Label("This program takes each line as if you had typed it and pressed Enter.").Muted().Wrap().Layout,
		kit.Wide(k.Boxed(kit.Box{Fill: k.Background, Edge: k.Border, Radius: 5}, kit.Pad(8, 6, k.Label(p.preview).Mono().Small().Lines(5).Layout))),
		kit.Row(8,
			kit.Grow(k.Label("Enter pastes, Esc cancels").Small().Muted().Layout),
			kit.Fit(k.Button(&p.no, "Cancel")), kit.Fit(k.Primary(&p.yes, "Paste", k.Warning)),
		),
	))))))
}
