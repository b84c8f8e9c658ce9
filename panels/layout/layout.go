// Package layout is the tree of split panes. A tree is immutable: every change
// returns a new one, so the window can draw one without a lock.
package layout

import (
	"cmp"
	"math"
)

// Axis says how a split sets its halves.
type Axis int

const (
	SideBySide Axis = iota
	Stacked
)

// Node is a pane, which shows a panel, or a split of two nodes. nil is no panes.
type Node struct {
	Panel string `json:"panel,omitempty"`

	Axis Axis `json:"axis,omitempty"`
	// Ratio is First's share.
	Ratio  float64 `json:"ratio,omitempty"`
	First  *Node   `json:"first,omitempty"`
	Second *Node   `json:"second,omitempty"`
}

// Path leads from the root to a node: '0' for First, '1' for Second.
type Path string

// minShare keeps a dragged divider from hiding a pane.
const minShare = 0.1

// IsPane reports whether n shows a panel.
func (n *Node) IsPane() bool { return n != nil && n.First == nil }

// Panels lists the shown panels in reading order.
func (n *Node) Panels() []string {
	var panels []string
	for _, pane := range n.panes(whole) {
		panels = append(panels, pane.panel)
	}
	return panels
}

// Shows reports whether panel has a pane.
func (n *Node) Shows(panel string) bool {
	return n != nil && (n.Panel == panel && n.IsPane() || n.First.Shows(panel) || n.Second.Shows(panel))
}

// Split gives added the right or lower half of panel's pane, or all of an empty tree.
func (n *Node) Split(panel, added string, axis Axis) *Node {
	if n == nil {
		return &Node{Panel: added}
	}
	return n.swap(panel, &Node{Axis: axis, Ratio: 0.5, First: &Node{Panel: panel}, Second: &Node{Panel: added}})
}

// Replace shows other in panel's pane.
func (n *Node) Replace(panel, other string) *Node { return n.swap(panel, &Node{Panel: other}) }

// Remove gives panel's pane to its sibling.
func (n *Node) Remove(panel string) *Node { return n.swap(panel, nil) }

func (n *Node) swap(panel string, with *Node) *Node {
	switch {
	case !n.Shows(panel):
		return n
	case n.IsPane():
		return with
	}
	split := *n
	split.First, split.Second = n.First.swap(panel, with), n.Second.swap(panel, with)
	switch {
	case split.First == nil:
		return split.Second
	case split.Second == nil:
		return split.First
	}
	return &split
}

// WithRatio moves the divider of the split at path.
func (n *Node) WithRatio(path Path, ratio float64) *Node {
	if n == nil || n.IsPane() || math.IsNaN(ratio) {
		return n
	}
	split := *n
	switch {
	case path == "":
		split.Ratio = min(max(ratio, minShare), 1-minShare)
	case path[0] == '0':
		split.First = n.First.WithRatio(path[1:], ratio)
	default:
		split.Second = n.Second.WithRatio(path[1:], ratio)
	}
	return &split
}

// Keep returns a sound tree of the panes whose panels pass, from one that was
// stored and may be malformed.
func (n *Node) Keep(passes func(panel string) bool) *Node {
	if n == nil || n.First == nil && n.Second == nil {
		if n != nil && passes(n.Panel) {
			return &Node{Panel: n.Panel}
		}
		return nil
	}
	first := n.First.Keep(passes)
	second := n.Second.Keep(func(panel string) bool { return passes(panel) && !first.Shows(panel) })
	if first == nil || second == nil {
		return cmp.Or(first, second)
	}
	return (&Node{Axis: min(max(n.Axis, SideBySide), Stacked), First: first, Second: second}).WithRatio("", n.Ratio)
}
