package termview

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/term"
	"quay/term/cell"
	"quay/ui/kit"
)

// maxQueryBytes is the longest selection that Find takes as its query.
const maxQueryBytes = 200

const findWidth, findHeight = 340, 32

type findBar struct {
	open               bool
	field              kit.Field
	older, newer, done kit.Button
	found              term.Found
	// fetches is the terminal's count of them when found was counted.
	fetches int
}

// Find opens the find bar and gives it the keyboard. A selection within one line becomes the query.
func (v *View) Find(gtx layout.Context) {
	f, query := &v.find, v.Terminal.SelectedText()
	if query == "" || len(query) > maxQueryBytes || strings.Contains(query, "\n") {
		query = f.field.Text()
	}
	f.open = true
	f.field.SetSelected(query)
	f.field.Focus(gtx)
	f.found = v.Terminal.Find(query)
}

func (v *View) updateFind(gtx layout.Context) {
	f := &v.find
	if !f.open {
		return
	}
	var direction int
	closing, tag := f.done.Clicked(gtx), f.field.Tag()
	for {
		next, ok := gtx.Event(
			key.Filter{Focus: tag, Name: key.NameReturn, Optional: key.ModShift}, key.Filter{Focus: tag, Name: key.NameEnter, Optional: key.ModShift},
			key.Filter{Focus: tag, Name: key.NameUpArrow}, key.Filter{Focus: tag, Name: key.NameDownArrow},
			key.Filter{Focus: tag, Name: key.NameEscape},
		)
		if !ok {
			break
		}
		switch e, _ := next.(key.Event); {
		case e.State != key.Press:
		case e.Name == key.NameEscape:
			closing = true
		case e.Name == key.NameDownArrow, e.Modifiers.Contain(key.ModShift):
			direction = +1
		default: // a search starts at the bottom, so "next" is upwards
			direction = -1
		}
	}
	if fetches := v.Terminal.HistoryFetches(); f.field.Changed(gtx) || fetches != f.fetches {
		f.found, f.fetches = v.Terminal.Find(f.field.Text()), fetches
	}
	if f.older.Clicked(gtx) {
		direction = -1
	}
	if f.newer.Clicked(gtx) {
		direction = +1
	}
	if direction != 0 {
		f.found = v.Terminal.FindNext(direction)
	}
	if closing {
		f.open, f.found = false, v.Terminal.Find("")
		v.Focus(gtx)
	}
}

func (v *View) layoutFind(gtx layout.Context) {
	f, k := &v.find, v.kit
	if !f.open {
		return
	}
	count := k.Label(fmt.Sprintf("%d of %d", f.found.Current, f.found.Count)).Muted()
	if f.field.Len() == 0 {
		count = k.Label("")
	} else if f.found.Count == 0 {
		count = k.Label("No matches").In(k.Danger)
	}
	box := kit.Box{Fill: k.Raised, Edge: k.Outline, Radius: 7}
	if gtx.Focused(f.field.Tag()) {
		box.Edge = k.Accent
	}
	corner := layout.NE
	if v.currentMatchUnder(image.Pt(gtx.Dp(findWidth), gtx.Dp(findHeight))) {
		corner = layout.SE
	}
	v.overlay(gtx, corner, kit.Width(findWidth, solid(f, k.Boxed(box, kit.Inset(layout.Inset{Left: 10, Right: 4, Top: 4, Bottom: 4}, kit.Row(2,
		kit.Grow(k.BareField(&f.field, "Find")),
		kit.Fit(kit.Pad(6, 0, count.Small().Layout)),
		kit.Fit(k.IconButton(&f.older, icons.NavigationExpandLess, "Older match", "Enter")),
		kit.Fit(k.IconButton(&f.newer, icons.NavigationExpandMore, "Newer match", "Shift+Enter")),
		kit.Fit(k.IconButton(&f.done, icons.NavigationClose, "Close", "Esc")),
	))))))
}

// currentMatchUnder reports whether a bar of this size would hide the current match at the top right.
func (v *View) currentMatchUnder(bar image.Point) bool {
	rows := v.snapshot.Rows[:min(len(v.snapshot.Rows), bar.Y/v.grid.Cell.Y+1)]
	return slices.ContainsFunc(rows, func(row term.Row) bool {
		covered := row.Cells[max(0, len(row.Cells)-bar.X/v.grid.Cell.X-2):]
		return slices.ContainsFunc(covered, func(c term.Cell) bool { return c.Marks&cell.CurrentMatch != 0 })
	})
}

// solid keeps clicks on w from reaching the cells under it.
func solid(tag event.Tag, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		recording := op.Record(gtx.Ops)
		dims := w(gtx)
		content := recording.Stop()
		defer clip.Rect{Max: dims.Size}.Push(gtx.Ops).Pop()
		event.Op(gtx.Ops, tag)
		pointer.CursorDefault.Add(gtx.Ops)
		content.Add(gtx.Ops)
		return dims
	}
}
