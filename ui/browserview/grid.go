package browserview

import (
	"cmp"
	"image"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/ui/kit"
)

const swatchSide, cellWidth, monthWidth = 22, 42, 60

// gridKey moves the selection of a calendar or of colours, and reports whether the key was one that does.
func (m *menu) gridKey(name key.Name) bool {
	columns := m.shown.Columns
	step := map[key.Name]int{key.NameLeftArrow: -1, key.NameRightArrow: 1, key.NameUpArrow: -columns, key.NameDownArrow: columns}[name]
	if columns == 0 || step == 0 {
		return false
	}
	m.sought = ""
	// A column that has nothing more that way gives way to the nearest item.
	if from := m.list.Selected; !m.find(from+step, step, "") {
		m.find(from+step/max(step, -step), step/max(step, -step), "")
	}
	return true
}

// gridSize is that of the menu less its padding, and of one cell.
func (m *menu) gridSize(gtx layout.Context) (all, cell image.Point) {
	columns := m.shown.Columns
	switch cell = image.Pt(gtx.Dp(cellWidth), gtx.Dp(menuRow)); {
	case m.shown.Items[0].Color.A != 0:
		cell = image.Pt(gtx.Dp(swatchSide), gtx.Dp(swatchSide))
	case columns < 7:
		cell.X = gtx.Dp(monthWidth)
	}
	return image.Pt(columns*cell.X, gtx.Dp(menuRow)+(len(m.shown.Items)+columns-1)/columns*cell.Y), cell
}

func (m *menu) layoutGrid(gtx layout.Context, k *kit.Kit, bounds image.Rectangle) {
	_, cell := m.gridSize(gtx)
	title := k.Label(m.shown.Title).Bold()
	if m.shown.TakesText() {
		title = k.Label(cmp.Or(m.sought, m.shown.Title)).Small()
	}
	top := bounds.Min.Y + gtx.Dp(menuRow)
	kit.Within(gtx, image.Rect(bounds.Min.X, bounds.Min.Y, bounds.Max.X, top), kit.Align(layout.Center, title.Layout))
	for i, item := range m.shown.Items {
		corner := image.Pt(bounds.Min.X+i%m.shown.Columns*cell.X, top+i/m.shown.Columns*cell.Y)
		place, label, box := image.Rectangle{Min: corner, Max: corner.Add(cell)}, k.Label(item.Label).Small(), kit.Box{Radius: 4}
		switch {
		case item.Disabled:
			label = label.In(k.Faint)
		case i == m.list.Selected:
			box.Fill, label = k.Accent, label.In(k.OnAccent)
		case m.cells[i].Hovered():
			box.Fill = k.Selected
		}
		k.DrawBox(gtx, place, box)
		kit.Fill(gtx, place.Inset(gtx.Dp(3)), item.Color)
		kit.Within(gtx, place, m.cells[i].Area(func(gtx layout.Context) layout.Dimensions {
			kit.Align(layout.Center, label.Layout)(gtx)
			return layout.Dimensions{Size: cell}
		}))
	}
}
