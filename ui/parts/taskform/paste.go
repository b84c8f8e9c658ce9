package taskform

import (
	"fmt"
	"strings"
	"time"

	"gioui.org/io/clipboard"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"

	"quay/ui/kit"
	"quay/ui/shell"
	"quay/ui/termview"
)

// textTime is how long Gio has to paste text. It never answers for an image.
const textTime = 300 * time.Millisecond

// takePaste comes before the field, which would take the keys itself and knows only text.
func (b *box) takePaste(gtx layout.Context) {
	tag := b.field.Tag()
	switch {
	case kit.LastPress(gtx, key.Filter{Focus: tag, Name: "V", Required: key.ModShortcut, Optional: key.ModShift}).Name == "":
	case termview.ClipboardToolReadsText():
		b.pasteByTool(true)
	default:
		gtx.Execute(clipboard.ReadCmd{Tag: tag})
		b.textDue = gtx.Now.Add(textTime)
	}
	switch {
	case b.textDue.IsZero():
	case gtx.Now.Before(b.textDue):
		gtx.Execute(op.InvalidateCmd{At: b.textDue})
	default:
		b.textDue = time.Time{}
		b.pasteByTool(false)
	}
}

// pasteByTool leaves text alone unless it is wanted, as Gio may yet paste that.
func (b *box) pasteByTool(wantsText bool) {
	w, project := b.f.w, b.f.project
	shell.FetchThen(w, "Reading the clipboard", func() (string, error) {
		switch text, png, err := termview.ReadClipboard(); {
		case err != nil:
			return "", fmt.Errorf("the clipboard could not be read: %w", err)
		case png != nil:
			mark, err := w.User().Tasks.KeepImage(project, png)
			return mark + " ", err
		case wantsText:
			return strings.ReplaceAll(text, "\r\n", "\n"), nil
		}
		return "", nil
	}, func(text string) {
		if text != "" {
			b.field.Insert(text)
		}
	})
}
