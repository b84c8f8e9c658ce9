package browserview

import (
	"image"
	"strings"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op/clip"

	"quay/panels/browser"
	"quay/ui/kit"
)

const (
	menuRow, menuRows, menuPad = 26, 12, 4
	// seekPause is how long after a letter the next one still extends what is sought.
	seekPause = time.Second
)

// menu is an open list, picker or context menu. The page keeps the keyboard, and passes its keys here.
type menu struct {
	shown, answered *browser.Menu
	list            kit.List
	cells           []kit.Button // of a grid
	// entered is set once the user has moved into a list of suggestions. Until then Enter is the page's.
	entered  bool
	width    int
	sought   string
	soughtAt time.Time
}

func (v *View) updateMenu(gtx layout.Context, wanted *browser.Menu) {
	m := &v.menu
	if wanted == m.answered { // this frame's state is older than the answer
		wanted = nil
	}
	if wanted != m.shown {
		*m = menu{shown: wanted, answered: m.answered}
		if wanted != nil {
			m.list.Selected = max(0, wanted.Selected)
			if wanted.Columns > 0 {
				m.cells = make([]kit.Button, len(wanted.Items))
			}
			m.list.ScrollTo(max(0, wanted.Selected-menuRows/2))
		}
	}
	for i := range m.cells {
		if m.cells[i].Clicked(gtx) && m.shown != nil {
			v.choose(i)
		}
	}
	switch {
	case m.shown == nil:
	case m.list.Clicked(gtx):
		v.choose(m.list.Selected)
	case !v.Focused(gtx):
		v.closeMenu()
	}
}

func (v *View) choose(index int) {
	m := &v.menu
	if index < 0 || index < len(m.shown.Items) && !m.shown.Items[index].Disabled {
		v.Panel.Choose(m.shown, index)
		m.shown, m.answered = nil, m.shown
	}
}

// closeMenu reports whether there was a menu to close.
func (v *View) closeMenu() bool {
	open := v.menu.shown != nil
	if open {
		v.choose(-1)
	}
	return open
}

// menuKey reports whether the key is the menu's. Below a text field, only those that choose are.
func (v *View) menuKey(e key.Event) bool {
	m := &v.menu
	if m.shown.Suggests {
		switch confirms := e.Name == key.NameReturn || e.Name == key.NameEnter; {
		case e.Name == key.NameDownArrow && !m.entered:
			m.entered = e.State == key.Press
			return true
		case confirms && !m.entered && e.State == key.Press:
			v.closeMenu()
			return false
		case !confirms && e.Name != key.NameEscape && e.Name != key.NameUpArrow && e.Name != key.NameDownArrow:
			return false
		}
	}
	if e.State != key.Press || m.gridKey(e.Name) {
		return true
	}
	switch e.Name {
	case key.NameDeleteBackward:
		m.sought = m.sought[:max(0, len(m.sought)-1)]
	case key.NameEscape:
		v.closeMenu()
	case key.NameReturn, key.NameEnter, key.NameTab:
		if m.shown.TakesText() && m.sought != "" {
			v.Panel.ChooseTyped(m.shown, m.sought)
		} else {
			v.choose(m.list.Selected)
		}
	case key.NameDownArrow:
		m.find(m.list.Selected+1, 1, "")
	case key.NameUpArrow:
		m.find(m.list.Selected-1, -1, "")
	case key.NameHome:
		m.find(0, 1, "")
	case key.NameEnd:
		m.find(len(m.shown.Items)-1, -1, "")
	default:
	}
	return true
}

// seek selects the first item that starts with what has just been typed.
func (m *menu) seek(typed string, now time.Time) {
	if now.Sub(m.soughtAt) > seekPause && !m.shown.TakesText() {
		m.sought = ""
	}
	m.sought, m.soughtAt = m.sought+strings.ToLower(typed), now
	m.find(0, 1, m.sought)
}

func (m *menu) find(from, step int, prefix string) bool {
	for i := from; i >= 0 && i < len(m.shown.Items); i += step {
		if item := m.shown.Items[i]; !item.Disabled && strings.HasPrefix(strings.ToLower(strings.TrimSpace(item.Label)), prefix) {
			m.list.Select(i)
			return true
		}
	}
	return false
}

func (v *View) layoutMenu(gtx layout.Context, k *kit.Kit) {
	m := &v.menu
	if m.shown == nil {
		return
	}
	items, room := m.shown.Items, gtx.Constraints.Max
	if m.width == 0 {
		longest := ""
		for _, item := range items {
			if len(item.Label) > len(longest) {
				longest = item.Label
			}
		}
		_, size := kit.Measure(gtx, k.Label(longest).Layout)
		m.width = max(size.X+gtx.Dp(44), m.shown.Width)
	}
	size := image.Pt(min(m.width, room.X), min(min(len(items), menuRows)*gtx.Dp(menuRow)+2*gtx.Dp(menuPad), room.Y))
	if m.shown.Columns > 0 {
		size, _ = m.gridSize(gtx)
		size = size.Add(image.Pt(2*gtx.Dp(menuPad), 2*gtx.Dp(menuPad)))
	}
	corner := image.Pt(max(0, min(v.corner.X+m.shown.At.X, room.X-size.X)), max(0, min(m.shown.At.Y, room.Y-size.Y)))
	bounds := image.Rectangle{Min: corner, Max: corner.Add(size)}
	k.DrawBox(gtx, bounds, kit.Box{Fill: k.Raised, Edge: k.Outline, Radius: 6})
	defer clip.Rect(bounds).Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, m) // keeps the pointer from the page below
	if m.shown.Columns > 0 {
		m.layoutGrid(gtx, k, bounds.Inset(gtx.Dp(menuPad)))
		return
	}
	kit.Within(gtx, bounds.Inset(gtx.Dp(menuPad)), k.List(&m.list, len(items), func(i int) layout.Widget {
		label := k.Label(items[i].Label)
		if items[i].Disabled {
			label = label.In(k.Faint)
		}
		return kit.Height(menuRow, kit.Pad(8, 0, label.Layout))
	}))
}
