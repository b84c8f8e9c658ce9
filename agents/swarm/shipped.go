package swarm

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed shipped/*.toml
var shipped embed.FS

// Shipped returns the swarms that come with Quay. It panics on a bad file: they
// are compiled in, and a test reads each.
func Shipped() []Swarm {
	entries, _ := shipped.ReadDir("shipped")
	var swarms []Swarm
	for _, entry := range entries {
		text, _ := shipped.ReadFile("shipped/" + entry.Name())
		s, err := Parse(strings.TrimSuffix(entry.Name(), ".toml"), text)
		if err != nil {
			panic(fmt.Sprintf("built-in swarm %s: %v", entry.Name(), err))
		}
		swarms = append(swarms, s)
	}
	return swarms
}
