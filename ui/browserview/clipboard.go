package browserview

import (
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"gioui.org/io/clipboard"
	"gioui.org/io/transfer"
	"gioui.org/layout"
	"gioui.org/op"

	"quay/panels/browser"
	"quay/ui/termview"
)

const (
	textMIME = "application/text"
	// Gio may never answer if the clipboard holds no text. After this long it is asked for a picture too.
	textAnswerTime = 150 * time.Millisecond
)

// pasteRequest is also a Gio tag. Each paste needs a new one, as Gio ignores a tag that still waits.
type pasteRequest struct {
	// pictureAt is when to ask for a picture, and is zero once that has been done.
	pictureAt time.Time
}

// Copy copies the page's selection.
func (v *View) Copy() {
	v.Panel.Key(browser.Key{Name: "Copy", Command: "copy"})
	v.Panel.Key(browser.Key{Name: "Copy", Released: true})
}

// Paste pastes the clipboard's text into the page, or else its picture.
func (v *View) Paste(gtx layout.Context) {
	v.paste = &pasteRequest{gtx.Now.Add(textAnswerTime)}
	gtx.Execute(clipboard.ReadCmd{Tag: v.paste})
}

func (v *View) updateClipboard(gtx layout.Context) {
	if text := v.Panel.TakeCopied(); text != "" {
		gtx.Execute(clipboard.WriteCmd{Type: textMIME, Data: io.NopCloser(strings.NewReader(text))})
	}
	if v.paste == nil {
		return
	}
	e, _ := gtx.Event(transfer.TargetFilter{Target: v.paste, Type: textMIME})
	if e, ok := e.(transfer.DataEvent); ok {
		data := e.Open()
		defer data.Close()
		// Some owners answer every request with what they have, whatever was asked for.
		if text, _ := io.ReadAll(data); len(text) > 0 && utf8.Valid(text) {
			v.paste = nil
			v.Panel.Paste(string(text))
			return
		}
	}
	switch at := v.paste.pictureAt; {
	case at.IsZero():
	case gtx.Now.Before(at):
		gtx.Execute(op.InvalidateCmd{At: at})
	default:
		v.paste.pictureAt = time.Time{}
		panel := v.Panel
		v.Do("Reading the clipboard", func() error {
			_, picture, err := termview.ReadClipboard()
			if picture != nil {
				panel.PasteImage(picture)
			}
			return err
		})
	}
}
