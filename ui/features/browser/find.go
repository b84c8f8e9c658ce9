package browser

import (
	"fmt"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/browser"
	"quay/ui/kit"
)

// findBar lies over the page's top right corner while it is open.
type findBar struct {
	open                  bool
	field                 kit.Field
	previous, next, close kit.Button
}

func (b *browserBody) openFind(gtx layout.Context) {
	f := &b.find
	f.open = true
	f.field.SetCaret(f.field.Len(), 0)
	f.field.Focus(gtx)
	b.page().Find(f.field.Text(), 0)
}

func (b *browserBody) layoutFind(gtx layout.Context, found browser.Found) {
	k, f := b.w.Kit(), &b.find
	if !f.open {
		return
	}
	tag := f.field.Tag()
	pressed := kit.LastPress(gtx, key.Filter{Focus: tag, Name: key.NameEscape},
		key.Filter{Focus: tag, Name: key.NameReturn, Required: key.ModShift}, key.Filter{Focus: tag, Name: key.NameEnter, Required: key.ModShift}).Name
	if f.field.Changed(gtx) {
		b.page().Find(f.field.Text(), 0)
	}
	switch {
	case pressed == key.NameEscape || f.close.Clicked(gtx):
		f.open = false
		b.page().Find("", 0)
		b.view.Focus(gtx)
		return
	case pressed != "" || f.previous.Clicked(gtx):
		b.page().Find(f.field.Text(), -1)
	case f.field.Submitted(gtx) || f.next.Clicked(gtx):
		b.page().Find(f.field.Text(), 1)
	}
	count := k.Label(fmt.Sprintf("%d of %d", found.Index, found.Count)).Small().Muted()
	if found.Count == 0 {
		count = k.Label("No match").Small().In(k.Warning)
	}
	if found.Text == "" {
		count = k.Label("")
	}
	box := kit.Box{Fill: k.Raised, Edge: k.Outline, Radius: 6}
	if gtx.Focused(tag) {
		box.Edge = k.Accent
	}
	kit.Align(layout.NE, kit.Pad(10, 6, overPage(f, kit.Width(330, k.Boxed(box, kit.Inset(layout.Inset{Left: 10, Right: 3, Top: 3, Bottom: 3}, kit.Row(2,
		kit.Grow(k.BareField(&f.field, "Find in page")),
		kit.Fit(kit.Pad(4, 0, count.Layout)),
		kit.Fit(k.IconButton(&f.previous, icons.HardwareKeyboardArrowUp, "Previous match", "Shift+Enter")),
		kit.Fit(k.IconButton(&f.next, icons.HardwareKeyboardArrowDown, "Next match", "Enter")),
		kit.Fit(k.IconButton(&f.close, icons.NavigationClose, "Close", "Esc")),
	)))))))(gtx)
}
