package swarms

import (
	"slices"

	"quay/agents/swarm"
	"quay/panels/layout"
)

// arrange lays out the panes of a swarm's panels.
func arrange(arrangement swarm.Layout, ids []string) *layout.Node {
	var panes []*layout.Node
	for _, id := range ids {
		panes = append(panes, &layout.Node{Panel: id})
	}
	switch {
	case arrangement == swarm.Rows:
		return evenly(layout.Stacked, panes)
	case arrangement == swarm.Lead && len(panes) > 1:
		return evenly(layout.SideBySide, []*layout.Node{panes[0], evenly(layout.Stacked, panes[1:])})
	case arrangement == swarm.Grid:
		columns := 1
		for columns*columns < len(panes) {
			columns++
		}
		var rows []*layout.Node
		for row := range slices.Chunk(panes, columns) {
			rows = append(rows, evenly(layout.SideBySide, row))
		}
		return evenly(layout.Stacked, rows)
	}
	return evenly(layout.SideBySide, panes)
}

func evenly(axis layout.Axis, nodes []*layout.Node) *layout.Node {
	if len(nodes) == 1 {
		return nodes[0]
	}
	half := len(nodes) / 2
	return &layout.Node{Axis: axis, Ratio: float64(half) / float64(len(nodes)), First: evenly(axis, nodes[:half]), Second: evenly(axis, nodes[half:])}
}
