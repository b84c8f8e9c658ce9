package shell

import (
	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/ui/kit"
)

// reader is a dialog that shows a long text, and scrolls it by key.
type reader struct {
	w     Host
	modal kit.Modal
	block kit.TextBlock
	copy  kit.Button
}

func OpenReader(w Host, title, text string, isDiff bool) {
	d := &reader{w: w, modal: kit.Modal{Title: title, Cancel: "Close", Width: 860}}
	d.block.Set(text, isDiff)
	w.OpenDialog(d)
}

var pagesByKey = map[key.Name]float32{key.NameUpArrow: -0.12, key.NameDownArrow: 0.12, key.NamePageUp: -1, key.NamePageDown: 1}

func (d *reader) Layout(gtx layout.Context) {
	w, scroll := d.w, &d.block.Scroll
	height := gtx.Constraints.Max.Y - gtx.Dp(190)
	scroll.Page(gtx)
	pressed := kit.LastPress(gtx, key.Filter{Name: key.NameUpArrow}, key.Filter{Name: key.NameDownArrow}, key.Filter{Name: key.NamePageUp}, key.Filter{Name: key.NamePageDown})
	if pages, ok := pagesByKey[pressed.Name]; ok {
		scroll.ByPages(pages)
	}
	if d.copy.Clicked(gtx) {
		kit.CopyText(gtx, d.block.Text)
		w.Kit().Toast("Copied.")
	}
	d.modal.Footer = w.Kit().Button(&d.copy, "Copy")
	if w.Form(gtx, d, &d.modal, kit.MaxHeight(gtx.Metric.PxToDp(height), w.Kit().TextBlock(&d.block))) {
		w.CloseDialog(d)
	}
}
