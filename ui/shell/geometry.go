package shell

import (
	"image"

	splits "quay/panels/layout"
)

// placedPane is where one panel's pane goes.
type placedPane struct {
	panel  string
	bounds image.Rectangle
}

// placedDivider is the gap between the halves of a split.
type placedDivider struct {
	path   splits.Path
	axis   splits.Axis
	bounds image.Rectangle
	split  image.Rectangle // both halves and the gap
}

// arrangement is a tree of splits worked out in pixels.
type arrangement struct {
	gap      int
	panes    []placedPane
	dividers []placedDivider
}

func (a *arrangement) arrange(root *splits.Node, area image.Rectangle, gap int) {
	a.gap, a.panes, a.dividers = gap, a.panes[:0], a.dividers[:0]
	a.place(root, "", area)
}

func (a *arrangement) place(node *splits.Node, path splits.Path, area image.Rectangle) {
	if node.IsPane() {
		a.panes = append(a.panes, placedPane{node.Panel, area})
		return
	}
	first, gap, second := area, area, area
	cut := func(from, to int) (int, int) {
		at := from + int(node.Ratio*float64(max(0, to-from-a.gap))+0.5)
		return at, min(at+a.gap, to)
	}
	if node.Axis == splits.SideBySide {
		gap.Min.X, gap.Max.X = cut(area.Min.X, area.Max.X)
		first.Max.X, second.Min.X = gap.Min.X, gap.Max.X
	} else {
		gap.Min.Y, gap.Max.Y = cut(area.Min.Y, area.Max.Y)
		first.Max.Y, second.Min.Y = gap.Min.Y, gap.Max.Y
	}
	a.dividers = append(a.dividers, placedDivider{path, node.Axis, gap, area})
	a.place(node.First, path+"0", first)
	a.place(node.Second, path+"1", second)
}

// ratioAt is the split's ratio with the divider's middle at pointer, leaving each half least pixels.
func (d placedDivider) ratioAt(pointer image.Point, least int) float64 {
	at, room, gap := pointer.X-d.split.Min.X, d.split.Dx(), d.bounds.Dx()
	if d.axis == splits.Stacked {
		at, room, gap = pointer.Y-d.split.Min.Y, d.split.Dy(), d.bounds.Dy()
	}
	if room -= gap; room <= 2*least {
		return 0.5
	}
	return float64(min(max(at-gap/2, least), room-least)) / float64(room)
}
