package layout

// Swap has two panels change panes.
func (n *Node) Swap(panel, other string) *Node {
	if !n.Shows(panel) || !n.Shows(other) {
		return n
	}
	const vacant = "\x00" // No panel has this id.
	return n.Replace(panel, vacant).Replace(other, panel).Replace(vacant, other)
}

// Move takes panel's pane to one side of target's, which it halves. With no target it goes along that edge of the whole.
func (n *Node) Move(panel, target string, side Direction) *Node {
	rest := n.Remove(panel)
	if rest == nil || !n.Shows(panel) || target != "" && !rest.Shows(target) {
		return n
	}
	split := &Node{Ratio: 0.5, First: &Node{Panel: target}, Second: &Node{Panel: panel}}
	if target == "" {
		split.First = rest
	}
	if side == Up || side == Down {
		split.Axis = Stacked
	}
	if side == Left || side == Up {
		split.First, split.Second = split.Second, split.First
	}
	if target == "" {
		return split
	}
	return rest.swap(target, split)
}
