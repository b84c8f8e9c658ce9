package api

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"quay/panels/paths"
)

// ErrCallerGone answers an agent whose panel closed while it called.
var ErrCallerGone = errors.New("Your panel has been closed.")

// Find resolves what the user wrote: an id, or a name that is unique among all panels.
func (s *Snapshot) Find(reference string) (*Panel, error) {
	found := Matching(s.AllPanels(), reference)
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("No panel has the id or name %q. `quay list` shows them all.", reference)
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%d panels are named %q. Use an id: %s.", len(found), reference, NamesAndIDs(found))
}

// Caller returns a calling agent's panel, and its project.
func (s *Snapshot) Caller(id string) (*Panel, *Project, error) {
	p := s.Panel(id)
	if p == nil {
		return nil, nil, ErrCallerGone
	}
	return p, s.Project(p.Project), nil
}

// Matching prefers an id to a name, and a name as written to one in another case. A host's
// panel is named with its host, so that no host can stand in for a panel of this machine.
func Matching(panels []*Panel, reference string) []*Panel {
	for _, matches := range []func(*Panel) bool{
		func(p *Panel) bool { return p.ID == reference },
		func(p *Panel) bool { return paths.On(p.Host, p.Name) == reference },
		func(p *Panel) bool { return strings.EqualFold(paths.On(p.Host, p.Name), strings.TrimSpace(reference)) },
	} {
		if found := Filter(panels, matches); len(found) > 0 {
			return found
		}
	}
	return nil
}

// Filter returns the panels that keep accepts, and leaves the list as it is.
func Filter(panels []*Panel, keep func(*Panel) bool) []*Panel {
	return slices.DeleteFunc(slices.Clone(panels), func(p *Panel) bool { return !keep(p) })
}

// NamesAndIDs lists panels for a sentence.
func NamesAndIDs(panels []*Panel) string {
	var parts []string
	for _, p := range panels {
		parts = append(parts, fmt.Sprintf("%s (%s)", p.Name, p.ID))
	}
	return strings.Join(parts, ", ")
}
