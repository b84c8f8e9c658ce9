package swarm

import (
	"bytes"
	"embed"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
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
		s, err := parse(strings.TrimSuffix(entry.Name(), ".toml"), text)
		if err != nil {
			panic(fmt.Sprintf("built-in swarm %s: %v", entry.Name(), err))
		}
		swarms = append(swarms, s)
	}
	return swarms
}

func parse(name string, text []byte) (Swarm, error) {
	var f File
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&f); err != nil {
		return Swarm{}, err
	}
	return f.Named(name)
}
