package checkout

import (
	"context"
	"maps"
	"path/filepath"

	"quay/panels/git"
	"quay/panels/identity"
	"quay/panels/settings"
)

const filtersFormat = 1

func (c *Checkouts) filtersFile() string {
	return filepath.Join(c.workspace.Folders.Data, "filters.json")
}

// changeTrust edits what is trusted, by project, and puts that into effect. An unreadable file costs only the old trust.
func (c *Checkouts) changeTrust(edit func(map[string]git.Trust) (changed bool)) error {
	c.trusting.Lock()
	defer c.trusting.Unlock()
	stored, _ := settings.LoadJSON[map[string]git.Trust](c.filtersFile(), filtersFormat)
	all := map[string]git.Trust{}
	maps.Copy(all, stored)
	changed := edit(all)
	for project, trust := range all {
		git.SetTrust(project, trust)
	}
	if !changed {
		return nil
	}
	return settings.SaveJSON(c.filtersFile(), filtersFormat, all)
}

// Filters implements api.Worktrees.
func (c *Checkouts) Filters(project string) []git.Filter {
	return git.OwnFilters(context.Background(), project)
}

// TrustFilters implements api.Worktrees.
func (c *Checkouts) TrustFilters(project string, seen []git.Filter) error {
	if len(seen) == 0 {
		return nil
	}
	defer c.RefreshAll()
	trust := git.TrustOf(seen, c.launcher.UserEnvironment(project))
	return c.changeTrust(func(all map[string]git.Trust) bool {
		all[project] = trust
		return true
	})
}

func (c *Checkouts) moveTrust(move identity.Move) error {
	return c.changeTrust(func(all map[string]git.Trust) (changed bool) {
		for project, trust := range maps.Clone(all) {
			if to := move.Path(project); to != project {
				delete(all, project)
				git.SetTrust(project, git.Trust{})
				all[to], changed = trust, true
			}
		}
		return changed
	})
}
