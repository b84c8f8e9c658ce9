package termview

import (
	"fmt"

	"gioui.org/layout"
)

// shareSelection makes what the user has just selected the desktop's primary selection. A click that
// selects nothing leaves that alone.
func (v *View) shareSelection() {
	if v.kit == nil || v.kit.Selection == nil {
		return
	}
	if text := v.Terminal.SelectedText(); text != "" {
		v.kit.Selection.Set(text)
	}
}

// pastePrimary is the middle click. Where the desktop has no primary selection, the terminal's own
// stands in for it, and else the clipboard.
func (v *View) pastePrimary(gtx layout.Context) {
	if v.paste.asking() || v.paste.request != nil {
		return
	}
	if v.kit.Selection == nil {
		if text := v.Terminal.SelectedText(); text != "" {
			v.offerPaste(gtx, text)
		} else {
			v.Paste(gtx)
		}
		return
	}
	wait := v.kit.Selection.Read()
	v.paste.request = &pasteRequest{}
	v.fetch(v.paste.request, func() clipping {
		text, err := wait()
		if err != nil {
			err = fmt.Errorf("the selection could not be read: %w", err)
		}
		return clipping{text: text, err: err}
	})
}
