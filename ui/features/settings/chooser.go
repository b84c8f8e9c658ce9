package settings

import (
	"slices"

	"gioui.org/layout"

	"quay/ui/kit"
	"quay/ui/shell"
)

// An option is one row of a chooser. value is what the settings call it.
type option struct {
	kit.Entry
	value string
}

// A chooser is a list that typing narrows, beside a preview of the selected row. Unlike in a menu, a click only selects.
// The preview is a picture of its own: trying a theme or a font on the panes would recolour and resize their programs.
type chooser struct {
	hint    string
	options []option
	// typed gives a row for text that may name something that is not listed.
	typed   func(text string) (option, bool)
	preview func(value string) layout.Widget
	// keep runs off the frame loop. Its error keeps the dialog open.
	keep func(value string) error

	w     shell.Host
	modal kit.Modal
	query kit.Field
	list  kit.List
	shown []option
}

// chooserHeight leaves room for the title and the buttons in a window 600 high.
const chooserHeight = 380

// open selects the row of current, which is added if it is not listed.
func (c *chooser) open(w shell.Host, title string, current option) {
	c.w, c.modal = w, kit.Modal{Title: title, Confirm: "Choose", Width: 760, Focus: c.query.Tag()}
	at := slices.IndexFunc(c.options, func(o option) bool { return o.value == current.value })
	if at < 0 {
		at, c.options = 0, slices.Insert(c.options, 0, current)
	}
	c.shown, c.list.Selected = c.options, at
	c.list.ScrollTo(max(0, at-5))
	w.OpenDialog(c)
}

func (c *chooser) narrow(text string) {
	entries := make([]kit.Entry, len(c.options))
	for i, o := range c.options {
		entries[i] = o.Entry
	}
	c.shown = nil
	for _, i := range kit.Rank(text, entries) {
		c.shown = append(c.shown, c.options[i])
	}
	if o, ok := c.typed(text); ok && !slices.ContainsFunc(c.shown, func(listed option) bool { return listed.value == o.value }) {
		c.shown = append(c.shown, o)
	}
	c.list.Select(0)
}

func (c *chooser) Layout(gtx layout.Context) {
	w, k := c.w, c.w.Kit()
	if c.list.Navigate(gtx, c.query.Tag(), len(c.shown)) {
		c.modal.Err = nil
	}
	if c.query.Changed(gtx) {
		c.modal.Err = nil
		c.narrow(kit.Trimmed(&c.query))
	}
	clicked := c.list.Clicked(gtx)
	if clicked {
		c.modal.Err = nil
		c.query.Focus(gtx)
	}
	rows, preview := kit.Pad(4, 6, k.Label("Nothing matches. Try fewer letters.").Muted().Wrap().Layout), layout.Widget(kit.Nothing)
	if len(c.shown) > 0 {
		rows = k.List(&c.list, len(c.shown), func(i int) layout.Widget { return k.EntryRow(c.shown[i].Entry) })
		preview = c.preview(c.shown[c.list.Selected].value)
	}
	if c.modal.Err != nil { // It would say the same.
		preview = kit.Nothing
	}
	list := kit.Stack(8, kit.Fit(k.Field(&c.query, c.hint)), kit.Grow(rows))
	body := kit.Row(14, kit.Fit(kit.Width(310, tall(list))), kit.Grow(tall(preview)))
	if (w.Form(gtx, c, &c.modal, body) || clicked && c.list.Twice) && len(c.shown) > 0 {
		value := c.shown[c.list.Selected].value
		w.Submit(c, &c.modal, func() error { return c.keep(value) })
	}
}

// tall gives w the chooser's whole height.
func tall(w layout.Widget) layout.Widget {
	return kit.Height(chooserHeight, func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min = gtx.Constraints.Max
		w(gtx)
		return layout.Dimensions{Size: gtx.Constraints.Max}
	})
}
