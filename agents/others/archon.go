// Package others describes, in a file each, the programs that get none of Quay's tools and need little code.
package others

import "quay/agents"

// Archon describes a program that is no agent: it takes flags, and is not on the bus.
func Archon() agents.CLI {
	return agents.CLI{Kind: "archon", Title: "Archon", Program: "archon", Install: "Install the Archon CLI from https://github.com/coleam00/Archon."}
}
