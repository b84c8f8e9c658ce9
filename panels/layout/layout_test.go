package layout

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// grown adds panels where there is room, as the workspace does.
func grown(panels ...string) (tree *Node) {
	for _, panel := range panels {
		if beside, axis, ok := tree.Roomiest(); ok || tree == nil {
			tree = tree.Split(beside, panel, axis)
		}
	}
	return tree
}

func TestWindowFillsToFourPanes(t *testing.T) {
	if got, want := grown("a", "b", "c", "d", "e").Panels(), []string{"a", "d", "b", "c"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNeighbours(t *testing.T) {
	tree := grown("a", "b", "c").WithRatio("1", 0.2) // a beside a short b over a tall c
	for _, test := range []struct {
		from string
		way  Direction
		want string
	}{{"a", Right, "c"}, {"b", Left, "a"}, {"b", Down, "c"}, {"c", Up, "b"}, {"a", Left, ""}, {"a", Down, ""}, {"hidden", Right, ""}} {
		if got := tree.Neighbour(test.from, test.way); got != test.want {
			t.Errorf("from %s going %d: %q, want %q", test.from, test.way, got, test.want)
		}
	}
}

func TestRandomChangesTileTheWindowAndLeaveOldTreesAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tree := grown("first")
	for i := range 2000 {
		old, before := tree, tree.panes(whole)
		some := before[random.IntN(len(before))].panel
		switch random.IntN(3) {
		case 0:
			tree = tree.Split(some, fmt.Sprint(i), Axis(random.IntN(2)))
		case 1:
			tree = tree.WithRatio(Path(fmt.Sprintf("%b", random.IntN(8))[1:]), random.Float64()*2-0.5)
		default:
			if len(before) > 1 {
				if tree = tree.Remove(some); tree.Shows(some) || len(tree.Panels()) != len(before)-1 {
					t.Fatalf("removing %s left %v", some, tree.Panels())
				}
			}
		}
		covered := 0.0
		for _, p := range tree.panes(whole) {
			covered += p.area[SideBySide].size() * p.area[Stacked].size()
		}
		if covered < 0.999 || covered > 1.001 || !slices.Equal(old.panes(whole), before) {
			t.Fatalf("step %d covers %f of the window, or changed the tree before it", i, covered)
		}
	}
}
