package diffview

import (
	"strings"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	"quay/panels/git/diff"
	"quay/ui/kit"
)

func (v *View) takeKeys(gtx layout.Context) {
	filters := []event.Filter{key.FocusFilter{Target: v}}
	for _, name := range []key.Name{key.NameUpArrow, key.NameDownArrow, "J", "K"} {
		filters = append(filters, key.Filter{Focus: v, Name: name, Optional: key.ModShift})
	}
	for _, name := range []key.Name{
		key.NamePageUp, key.NamePageDown, key.NameSpace, key.NameHome, key.NameEnd, key.NameLeftArrow, key.NameRightArrow,
		"[", "]", "N", "P", "C", key.NameReturn, key.NameEnter, key.NameDeleteForward,
	} {
		if !v.ReadOnly || name != key.NameReturn && name != key.NameEnter {
			filters = append(filters, key.Filter{Focus: v, Name: name})
		}
	}
	// All events are taken first, or the letter that begins a comment would be typed into it.
	if pressed := kit.LastPress(gtx, filters...); pressed.Name != "" && v.rows().len() > 0 {
		v.press(gtx, pressed)
		kit.Refresh(gtx)
	}
}

func (v *View) press(gtx layout.Context, pressed key.Event) {
	rows, at := v.rows(), &v.list.Position
	extend, page := pressed.Modifiers.Contain(key.ModShift), max(1, at.Count-4)
	// After the wheel, keys go on from what is in view.
	if v.cursor < at.First || at.Count > 0 && v.cursor > at.First+at.Count {
		v.cursor = min(at.First+underHeading, rows.len()-1)
		v.anchor = v.cursor
	}
	// A block may be taller than the view.
	if pages := map[key.Name]float32{key.NamePageUp: -1, key.NamePageDown: 1, key.NameSpace: 1}[pressed.Name]; pages != 0 && rows.block != nil {
		v.list.ByPages(pages)
		return
	}
	switch pressed.Name {
	case key.NameUpArrow, "K":
		v.step(-1, extend)
	case key.NameDownArrow, "J":
		v.step(1, extend)
	case key.NamePageUp:
		v.list.ScrollTo(max(0, at.First-page))
		v.moveTo(v.cursor-page, false)
	case key.NamePageDown, key.NameSpace:
		v.list.ScrollTo(min(at.First+page, rows.len()-1))
		v.moveTo(v.cursor+page, false)
	case key.NameHome:
		v.moveTo(0, false)
	case key.NameEnd:
		v.moveTo(rows.len()-1, false)
	case key.NameLeftArrow, "[":
		v.GoToFile(rows.at(max(0, v.cursor-1)).file)
	case key.NameRightArrow, "]":
		v.GoToFile(min(rows.at(v.cursor).file+1, len(v.document.Files)-1))
	case "N":
		v.stepHunk(1)
	case "P":
		v.stepHunk(-1)
	case key.NameDeleteForward:
		if under := v.under[v.cursor]; len(under) > 0 {
			v.remove(under[len(under)-1])
		}
	default:
		v.comment(gtx)
	}
}

// underHeading is how many rows the heading that stays at the top may cover.
const underHeading = 2

// step moves by a row, passing over the headings of hunks, on which nothing can be done.
func (v *View) step(by int, extend bool) {
	to := v.cursor + by
	if rows := v.rows(); to >= 0 && to < rows.len() && rows.at(to).kind == hunkRow {
		to += by
	}
	v.moveTo(to, extend)
}

func (v *View) moveTo(to int, extend bool) {
	rows := v.rows()
	to = max(0, min(to, rows.len()-1))
	if extend && rows.at(to).file != rows.at(v.anchor).file {
		return
	}
	if v.cursor = to; !extend {
		v.anchor = to
	}
	if to < v.list.Position.First+underHeading {
		v.list.ScrollTo(max(0, to-underHeading))
	} else {
		v.list.Select(to)
	}
}

// stepHunk goes to the first changed line of the next or previous hunk, or to a file that has none.
func (v *View) stepHunk(by int) {
	rows := v.rows()
	for h := rows.headingOf(v.cursor); h >= 0 && rows.top(h) < rows.len(); h += by {
		at := rows.top(h)
		r, to := rows.at(at), at
		if r.kind == fileRow && len(v.document.Files[r.file].Hunks) > 0 || by > 0 && at <= v.cursor {
			continue
		}
		if r.kind == hunkRow {
			for to++; rows.at(to).Old == rows.at(to).New && to+1 < rows.top(h+1); {
				to++
			}
		}
		if (to-v.cursor)*by > 0 {
			v.cursor, v.anchor = to, to
			if v.list.ScrollTo(max(0, at-underHeading)); r.hunk <= 0 {
				v.list.ScrollTo(rows.of(r.file, -1, diff.NoLine))
			}
			return
		}
	}
}

// Selection is the text of the selected lines as the new side has it, or of the old if all are removed.
func (v *View) Selection() string {
	if v.rows().len() == 0 {
		return ""
	}
	var kept, removed strings.Builder
	for line := range v.rows().lines(min(v.anchor, v.cursor), max(v.anchor, v.cursor)) {
		if line.IsRemoved() {
			removed.WriteString(line.Text + "\n")
		} else {
			kept.WriteString(line.Text + "\n")
		}
	}
	if kept.Len() == 0 {
		return removed.String()
	}
	return kept.String()
}

// mouse is a press that may become a drag or a double click.
type mouse struct {
	pressed, comments bool
	row               int
	at                time.Duration
}

// takePointer selects by click and drag. A double click, or a click or drag on the numbers, begins a comment.
func (v *View) takePointer(gtx layout.Context) {
	const doubleClick = 400 * time.Millisecond
	for {
		raw, ok := gtx.Event(pointer.Filter{Target: v, Kinds: pointer.Press | pointer.Drag | pointer.Release | pointer.Cancel})
		if !ok {
			return
		}
		e, _ := raw.(pointer.Event)
		at, x := e.Position.Round(), e.Position.Round().X
		row, onRow := v.rowAt(at.Y)
		switch {
		case e.Kind == pointer.Press && onRow && e.Buttons == pointer.ButtonPrimary && x < v.painter.width-gtx.Dp(8) && !v.overCard() && !v.controls.hovered:
			if v.split {
				x %= max(1, v.painter.width/2)
			}
			double := row == v.mouse.row && v.mouse.at != 0 && e.Time-v.mouse.at < doubleClick
			v.mouse = mouse{true, double || x < v.marginWidth(gtx), row, e.Time}
			if v.cursor = row; !e.Modifiers.Contain(key.ModShift) || v.rows().at(row).file != v.rows().at(v.anchor).file {
				v.anchor = row
			}
			v.Focus(gtx)
		case e.Kind == pointer.Drag && v.mouse.pressed && onRow && v.rows().at(row).file == v.rows().at(v.anchor).file:
			v.cursor = row
		case e.Kind == pointer.Release || e.Kind == pointer.Cancel:
			if v.mouse.pressed && v.mouse.comments && e.Kind == pointer.Release && v.rows().len() > 0 {
				v.comment(gtx)
			}
			v.mouse.pressed = false
		}
		kit.Refresh(gtx)
	}
}

// marginWidth is how far from the left a click begins a comment.
func (v *View) marginWidth(gtx layout.Context) int {
	if v.document.block != nil {
		return gtx.Dp(18)
	}
	return v.painter.gutter() * v.painter.grid.Cell.X
}

func (v *View) rowAt(y int) (row int, found bool) {
	y += v.list.Position.Offset
	for row = v.list.Position.First; y >= 0 && row < v.rows().len() && v.heights[row] > 0; row++ {
		if y -= v.heights[row]; y < 0 {
			return row, true
		}
	}
	return 0, false
}
