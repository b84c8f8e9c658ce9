package layout

// Direction is a way to go from a pane.
type Direction int

const (
	Left Direction = iota
	Right
	Up
	Down
)

// span is a stretch of one axis, as shares of the whole.
type span struct{ from, to float64 }

func (s span) size() float64 { return s.to - s.from }

func (s span) overlap(other span) float64 { return min(s.to, other.to) - max(s.from, other.from) }

// area has a span for each Axis.
type area [2]span

var whole = area{{0, 1}, {0, 1}}

// epsilon absorbs the rounding of shares.
const epsilon = 1e-9

type pane struct {
	panel string
	area  area
}

func (n *Node) panes(within area) []pane {
	switch {
	case n == nil:
		return nil
	case n.IsPane():
		return []pane{{n.Panel, within}}
	}
	first, second := within, within
	divider := within[n.Axis].from + within[n.Axis].size()*n.Ratio
	first[n.Axis].to, second[n.Axis].from = divider, divider
	return append(n.First.panes(first), n.Second.panes(second)...)
}

// Neighbour is the panel whose pane shares most of that edge of panel's, or "".
func (n *Node) Neighbour(panel string, direction Direction) string {
	panes := n.panes(whole)
	var from area
	for _, p := range panes {
		if p.panel == panel {
			from = p.area
		}
	}
	along, across := SideBySide, Stacked
	if direction == Up || direction == Down {
		along, across = across, along
	}
	best, shared := "", 0.0
	for _, p := range panes {
		gap := p.area[along].from - from[along].to
		if direction == Left || direction == Up {
			gap = from[along].from - p.area[along].to
		}
		if overlap := p.area[across].overlap(from[across]); gap > -epsilon && gap < epsilon && overlap > shared+epsilon {
			best, shared = p.panel, overlap
		}
	}
	return best
}

// Roomiest says which pane to split, and how, for one more that stays usable in
// a landscape window: none is halved below half its width or height.
func (n *Node) Roomiest() (panel string, axis Axis, ok bool) {
	const divisible = 0.7
	best := 0.0
	for _, p := range n.panes(whole) {
		width, height := p.area[SideBySide].size(), p.area[Stacked].size()
		// On a tie the later pane gives way, so the first keeps its size longest.
		if room := width * height; room > best-epsilon && max(width, height) > divisible {
			panel, axis, ok, best = p.panel, Stacked, true, room
			if width > divisible {
				axis = SideBySide
			}
		}
	}
	return panel, axis, ok
}
