package shell

import (
	"image"
	"math/rand/v2"
	"strconv"
	"testing"

	splits "quay/panels/layout"
)

func TestPanesAndDividersTileTheAreaExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		root := &splits.Node{Panel: "0"}
		for n := range random.IntN(8) {
			root = root.Split(strconv.Itoa(random.IntN(n+1)), strconv.Itoa(n+1), splits.Axis(random.IntN(2))).WithRatio("", random.Float64())
		}
		area := image.Rect(3, 5, 3+random.IntN(1500), 5+random.IntN(900))
		var a arrangement
		a.arrange(root, area, 6)
		var pieces []image.Rectangle
		for _, p := range a.panes {
			pieces = append(pieces, p.bounds)
		}
		for _, d := range a.dividers {
			pieces = append(pieces, d.bounds)
		}
		covered := 0
		for i, piece := range pieces {
			covered += piece.Dx() * piece.Dy()
			for _, other := range pieces[:i] {
				if piece.Overlaps(other) || !piece.In(area) {
					t.Fatalf("in %v, %v overlaps %v or sticks out", area, piece, other)
				}
			}
		}
		if covered != area.Dx()*area.Dy() || len(a.panes) != len(root.Panels()) {
			t.Fatalf("%d panes cover %d pixels of %v", len(a.panes), covered, area)
		}
	}
}

func TestADividerFollowsThePointerAndLeavesRoomOnBothSides(t *testing.T) {
	area := image.Rect(10, 20, 1010, 620)
	for axis, middles := range map[splits.Axis]map[int]int{
		splits.SideBySide: {300: 300, 777: 777, -50: 113, 5000: 907},
		splits.Stacked:    {300: 300, 0: 123, 5000: 517},
	} {
		root := (&splits.Node{Panel: "a"}).Split("a", "b", axis)
		for pointer, want := range middles {
			var a arrangement
			a.arrange(root, area, 6)
			a.arrange(root.WithRatio("", a.dividers[0].ratioAt(image.Pt(pointer, pointer), 100)), area, 6)
			middle := a.dividers[0].bounds.Min.Add(image.Pt(3, 3))
			if got := [...]int{middle.X, middle.Y}[axis]; got != want {
				t.Errorf("axis %d: a drag to %d leaves the divider at %d, want %d", axis, pointer, got, want)
			}
		}
	}
}
