package termview

import (
	"image"
	"math"
	"time"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"

	"quay/term"
	"quay/term/input"
)

const (
	multiClickTime = 400 * time.Millisecond
	autoScrollGap  = 30 * time.Millisecond
)

type mouse struct {
	at      image.Point // pixels from the first cell's corner
	inside  bool
	buttons pointer.Buttons
	// reported are the held buttons whose press the program took. A drag stays
	// with whoever got its press, whatever happens to Shift or the mode meanwhile.
	reported pointer.Buttons
	lastMove image.Point // the cell last reported

	selecting  bool
	clicks     int
	clickedAt  time.Duration
	clickedIn  image.Point
	nextScroll time.Time

	linking bool // the key that turns links on is held
	link    *term.Link
	wheel   wheel
}

var mouseButtons = [...]struct {
	from pointer.Buttons
	to   input.Button
}{{pointer.ButtonPrimary, input.LeftButton}, {pointer.ButtonTertiary, input.MiddleButton}, {pointer.ButtonSecondary, input.RightButton}}

func (v *View) updateMouse(gtx layout.Context) {
	m := &v.mouse
	everywhere := pointer.ScrollRange{Min: math.MinInt32, Max: math.MaxInt32}
	for {
		next, ok := gtx.Event(pointer.Filter{
			Target: v, ScrollX: everywhere, ScrollY: everywhere,
			Kinds: pointer.Press | pointer.Release | pointer.Move | pointer.Drag | pointer.Scroll | pointer.Leave | pointer.Cancel,
		})
		if !ok {
			break
		}
		e, ok := next.(pointer.Event)
		switch {
		case !ok:
		case e.Kind == pointer.Cancel:
			v.releaseButtons(m.buttons, 0)
			m.inside = false
		case e.Kind == pointer.Leave:
			m.inside = false
		default:
			m.at, m.inside = e.Position.Round().Sub(v.origin), true
			// Many window managers keep Alt+drag, so a block is also selected with the link key added.
			m.linking = e.Modifiers&(key.ModShortcut|key.ModAlt) == key.ModShortcut
			v.handlePointer(gtx, e)
		}
	}
	v.autoScroll(gtx)
	v.findLink()
}

func (v *View) handlePointer(gtx layout.Context, e pointer.Event) {
	m := &v.mouse
	// Gio reports the buttons that are held, not the one that changed.
	switch e.Kind {
	case pointer.Press:
		for _, button := range mouseButtons {
			if (e.Buttons &^ m.buttons).Contain(button.from) {
				m.buttons |= button.from
				v.press(gtx, e, button.from, button.to)
			}
		}
	case pointer.Release:
		v.releaseButtons(m.buttons&^e.Buttons, e.Modifiers)
	case pointer.Scroll:
		v.scroll(gtx.Metric, e)
	default:
		v.move(e)
	}
}

func (v *View) press(gtx layout.Context, e pointer.Event, held pointer.Buttons, button input.Button) {
	v.Focus(gtx)
	if v.OnPress != nil {
		v.OnPress()
	}
	v.findLink()
	switch m := &v.mouse; {
	case button == input.LeftButton && m.link != nil:
		v.OnLink(*m.link)
	case v.report(input.Press, button, e.Modifiers):
		m.reported |= held
	case button == input.LeftButton:
		v.beginSelection(e)
	case button == input.MiddleButton:
		v.pastePrimary(gtx)
	case v.OnMenu != nil:
		m.buttons &^= held // The menu will get its release.
		if link, ok := v.Terminal.LinkAt(v.pointed()); ok {
			v.OnMenu(&link)
		} else {
			v.OnMenu(nil)
		}
	}
}

func (v *View) beginSelection(e pointer.Event) {
	m, point := &v.mouse, v.pointed()
	cell := image.Pt(point.Col, point.Row)
	if e.Time-m.clickedAt > multiClickTime || cell != m.clickedIn {
		m.clicks = 0
	}
	m.selecting, m.clicks, m.clickedAt, m.clickedIn = true, m.clicks%3+1, e.Time, cell
	// Where the program takes the mouse, Shift only says "select", and does not extend.
	if e.Modifiers.Contain(key.ModShift) && m.clicks == 1 && v.snapshot.Modes.Mouse == input.TrackNothing && v.Terminal.SelectTo(point) {
		return
	}
	unit := [...]term.Unit{term.ByCharacter, term.ByWord, term.ByLine}[m.clicks-1]
	if e.Modifiers.Contain(key.ModAlt) {
		unit = term.ByBlock
	}
	v.Terminal.SelectFrom(point, unit)
}

func (v *View) releaseButtons(released pointer.Buttons, held key.Modifiers) {
	m := &v.mouse
	for _, button := range mouseButtons {
		if (released & m.reported).Contain(button.from) {
			v.report(input.Release, button.to, held&^key.ModShift)
		}
	}
	m.buttons, m.reported = m.buttons&^released, m.reported&^released
	if m.selecting && !m.buttons.Contain(pointer.ButtonPrimary) {
		m.selecting = false
		v.shareSelection()
	}
}

func (v *View) move(e pointer.Event) {
	m, point := &v.mouse, v.pointed()
	if m.selecting {
		v.Terminal.SelectTo(point)
		return
	}
	cell := image.Pt(point.Col, point.Row)
	if cell == m.lastMove && v.snapshot.Modes.MouseFormat != input.FormatPixels {
		return
	}
	for _, button := range mouseButtons {
		if m.reported.Contain(button.from) {
			v.report(input.Move, button.to, e.Modifiers&^key.ModShift)
			return
		}
	}
	if m.buttons == 0 {
		v.report(input.Move, input.NoButton, e.Modifiers)
	}
}

// report offers an event at the pointer to the program, and says whether it took it.
func (v *View) report(action input.Action, button input.Button, held key.Modifiers) bool {
	cols, rows := v.Terminal.Size()
	last := v.corner(cols, rows).Sub(image.Pt(1, 1))
	x, y := min(max(v.mouse.at.X, 0), last.X), min(max(v.mouse.at.Y, 0), last.Y)
	point := v.pointed()
	v.mouse.lastMove = image.Pt(point.Col, point.Row)
	return v.Terminal.Mouse(input.MouseEvent{
		Action: action, Button: button, Mods: translateMods(held),
		Col: x / v.grid.Cell.X, Row: y / v.grid.Cell.Y, X: x, Y: y,
	})
}

// pointed returns the cell in sight that is nearest to the pointer.
func (v *View) pointed() term.Point {
	cols, rows := v.Terminal.Size()
	halves := min(max(2*v.mouse.at.X/v.grid.Cell.X, 0), 2*cols-1)
	return term.Point{Col: halves / 2, Row: min(max(v.mouse.at.Y/v.grid.Cell.Y, 0), rows-1), RightHalf: halves%2 == 1}
}

// autoScroll scrolls while a selection is dragged past the top or bottom, faster the further past.
func (v *View) autoScroll(gtx layout.Context) {
	m, height := &v.mouse, v.grid.Cell.Y
	var rows int
	bottom := len(v.snapshot.Rows) * height
	switch {
	case !m.selecting:
		return
	case m.at.Y < 0 && v.snapshot.Scroll.Top > 0:
		rows = m.at.Y/height - 1
	case m.at.Y >= bottom && !v.snapshot.Scroll.AtBottom():
		rows = (m.at.Y-bottom)/height + 1
	default:
		return
	}
	if !gtx.Now.Before(m.nextScroll) {
		m.nextScroll = gtx.Now.Add(autoScrollGap)
		v.Terminal.ScrollBy(rows)
		v.Terminal.SelectTo(v.pointed())
	}
	gtx.Execute(op.InvalidateCmd{At: m.nextScroll})
}

func (v *View) pointerShape() pointer.Cursor {
	switch {
	case v.mouse.link != nil:
		return pointer.CursorPointer
	case v.snapshot.Modes.Mouse != input.TrackNothing:
		return pointer.CursorDefault
	}
	return pointer.CursorText
}
