package damage

import (
	"image"
	"slices"
)

// maxAreas bounds the work that is done for each area. It is enough for a spinner and a clock in each of eight panes.
const maxAreas = 16

// A paint is one colour or image that a frame draws. Equal paints do the same to the pixels of their area.
type paint struct {
	area image.Rectangle
	// material is the colour or the image, and shape is nil unless the paint is cut to more than a rectangle.
	material, shape any
}

// differences returns areas that do not overlap. Outside them, each pixel gets the same paints in the same order
// from both lists, and so ends up the same.
func differences(before, after []paint) (areas []image.Rectangle) {
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	places := make(map[image.Rectangle][]int, len(before))
	for i, p := range before {
		places[p.area] = append(places[p.area], i)
	}
	// Any pairing that keeps the order is right. A better one than the first that comes would only draw less.
	next := 0
	for _, p := range after {
		candidates := places[p.area]
		found := slices.IndexFunc(candidates, func(i int) bool { return i >= next && before[i] == p })
		if found < 0 {
			areas = include(areas, p.area)
			continue
		}
		for _, gone := range before[next:candidates[found]] {
			areas = include(areas, gone.area)
		}
		next = candidates[found] + 1
	}
	for _, gone := range before[next:] {
		areas = include(areas, gone.area)
	}
	return areas
}

// include adds to areas, and keeps them apart and at most maxAreas by joining some.
func include(areas []image.Rectangle, added image.Rectangle) []image.Rectangle {
	for !added.Empty() {
		// Areas that touch are joined too, so the rows of a pane that scrolls become one.
		joined := slices.IndexFunc(areas, added.Inset(-1).Overlaps)
		if joined < 0 && len(areas) < maxAreas {
			return append(areas, added)
		}
		if joined < 0 {
			growth := func(r image.Rectangle) int { return pixels(r.Union(added)) - pixels(r) }
			joined = slices.Index(areas, slices.MinFunc(areas, func(a, b image.Rectangle) int { return growth(a) - growth(b) }))
		}
		added = added.Union(areas[joined])
		areas = slices.Delete(areas, joined, joined+1)
	}
	return areas
}

func pixels(areas ...image.Rectangle) (count int) {
	for _, area := range areas {
		count += area.Dx() * area.Dy()
	}
	return count
}
