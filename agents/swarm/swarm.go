// Package swarm describes saved teams of agents, and writes their launch prompts.
package swarm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"quay/agents"
)

// Layout is how a swarm's panes share the window.
type Layout string

const (
	Columns Layout = "columns"
	Rows    Layout = "rows"
	Grid    Layout = "grid"
	// Lead gives the first agent the left half, and stacks the others beside it.
	Lead Layout = "lead"
)

// Layouts lists them all, the default first.
var Layouts = []Layout{Columns, Rows, Grid, Lead}

// Placement is where an agent works.
type Placement string

const (
	Checkout Placement = "checkout"
	Worktree Placement = "worktree"
)

// The limits of a swarm. With a goal, a role must fit on a command line and in a message.
const (
	MaxAgents     = 12
	MaxRoleBytes  = 20_000
	MaxGoalBytes  = 50_000
	maxNameLength = 40
)

// FormatVersion is that of a swarm's file.
const FormatVersion = 1

// Swarm is a saved team.
type Swarm struct {
	// Name is its file's, less ".toml".
	Name        string  `toml:"-"`
	Description string  `toml:"description,omitempty"`
	Layout      Layout  `toml:"layout"`
	Agents      []Agent `toml:"agent"`
}

// Agent is one member of a swarm.
type Agent struct {
	Name      string      `toml:"name"`
	CLI       agents.Kind `toml:"cli"`
	Flags     string      `toml:"flags,omitempty"`
	Placement Placement   `toml:"placement"`
	Role      string      `toml:"role,multiline"`
}

// File is what a swarm's TOML file holds.
type File struct {
	Version int `toml:"version"`
	Swarm
}

// Named returns the swarm of a file with that name, or says what is wrong with it.
func (f File) Named(name string) (Swarm, error) {
	f.Name = name
	return f.tidy()
}

// Format returns the swarm's file, or says what is wrong with the swarm.
func (s Swarm) Format() ([]byte, error) {
	s, err := s.tidy()
	if err != nil {
		return nil, err
	}
	return toml.Marshal(File{FormatVersion, s})
}

// tidy fills in the defaults and checks the rest.
func (s Swarm) tidy() (Swarm, error) {
	s.Description, s.Layout, s.Agents = strings.TrimSpace(s.Description), cmp.Or(s.Layout, Columns), slices.Clone(s.Agents)
	if err := CheckName(s.Name); err != nil {
		return s, err
	}
	if !slices.Contains(Layouts, s.Layout) {
		return s, fmt.Errorf("the layout %.40q is not columns, rows, grid or lead", s.Layout)
	}
	if len(s.Agents) == 0 || len(s.Agents) > MaxAgents {
		return s, fmt.Errorf("a swarm has 1 to %d agents, each under [[agent]], and this has %d", MaxAgents, len(s.Agents))
	}
	for i := range s.Agents {
		a := &s.Agents[i]
		a.Placement, a.Role = cmp.Or(a.Placement, Checkout), strings.TrimSpace(strings.ReplaceAll(a.Role, "\r", ""))
		switch err := CheckName(a.Name); {
		case err != nil:
			return s, fmt.Errorf("agent %d: %w", i+1, err)
		case slices.ContainsFunc(s.Agents[:i], func(other Agent) bool { return strings.EqualFold(other.Name, a.Name) }):
			return s, fmt.Errorf("two agents are named %s, so a message could not tell them apart", a.Name)
		case a.CLI == "":
			return s, fmt.Errorf("%s needs a cli, which is a kind of agent that `quay new` takes", a.Name)
		case a.Placement != Checkout && a.Placement != Worktree:
			return s, fmt.Errorf("the placement of %s is %.40q, and must be checkout or worktree", a.Name, a.Placement)
		case a.Role == "" || len(a.Role) > MaxRoleBytes:
			return s, fmt.Errorf("%s needs a role, of at most %d bytes", a.Name, MaxRoleBytes)
		}
	}
	return s, nil
}

// CheckName keeps the name of a swarm or an agent to what can be a file's name and one word of a command.
func CheckName(name string) error {
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	if name == "" || name[0] == '-' || utf8.RuneCountInString(name) > maxNameLength || strings.ContainsFunc(name, odd) {
		return fmt.Errorf("the name %.60q must be 1 to %d letters, digits, hyphens and underscores, and not begin with a hyphen", name, maxNameLength)
	}
	return nil
}
