package checkout

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"quay/panels/api"
	"quay/panels/git"
)

const (
	// listPause is the least time between two looks at whether a project's worktrees need listing again.
	listPause = 100 * time.Millisecond
	// maxMeasured bounds the worktrees of a project that are measured for its list alone.
	maxMeasured = 20
)

// listing is a project's worktrees.
type listing struct {
	trees []git.Worktree
	// inUse had panels when they were listed. A change in that is the sign to list them again, as is stale.
	inUse []string
	stale bool
}

func (l *listing) has(dir string) bool {
	return slices.ContainsFunc(l.trees, func(tree git.Worktree) bool { return tree.Dir == dir })
}

// Listed are a project's worktrees, for its snapshot.
func (c *Checkouts) Listed(project string) (tasks []api.Worktree) {
	c.following.Do(func() { c.workspace.Feed.Follow(listPause, c.keepListed) })
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.listed[project] == nil {
		return nil
	}
	for _, tree := range c.listed[project].trees {
		reading, measured := c.readings[tree.Dir]
		if !measured {
			reading.Status.Branch = tree.Branch
		}
		tasks = append(tasks, api.Worktree{Dir: tree.Dir, Git: reading.Status, Standing: reading.Standing, Overlaps: c.overlaps[tree.Dir]})
	}
	return tasks
}

// keepListed runs git only for a project that is new or stale, or whose panels are in other worktrees than before.
func (c *Checkouts) keepListed() {
	snapshot := c.workspace.Snapshot()
	for _, project := range snapshot.Projects {
		var inUse []string
		for _, p := range project.Panels {
			if p.Worktree != "" && !slices.Contains(inUse, p.Worktree) {
				inUse = append(inUse, p.Worktree)
			}
		}
		c.mu.Lock()
		old := c.listed[project.ID]
		due := old == nil || old.stale || !slices.Equal(old.inUse, inUse)
		if old != nil {
			old.stale = false
		}
		c.mu.Unlock()
		if due {
			c.list(project.ID, inUse)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.listed, func(project string, _ *listing) bool { return snapshot.Project(project) == nil })
	for checkout := range c.readings {
		c.forgetIfUnwanted(checkout)
	}
}

func (c *Checkouts) list(project string, inUse []string) {
	trees, _ := c.List(project) // A repository that git cannot read has none to show.
	var places []git.Place
	for _, tree := range trees[:min(len(trees), maxMeasured)] {
		if c.Status(tree.Dir).Branch == "" {
			places = append(places, git.Identify(context.Background(), tree.Dir))
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	old := c.listed[project]
	c.listed[project] = &listing{trees: trees, inUse: inUse, stale: old != nil && old.stale}
	for _, place := range places {
		c.monitor.Follow(place)
	}
	if old == nil && len(trees) > 0 || old != nil && !slices.Equal(old.trees, trees) {
		c.findOverlaps()
		c.workspace.Feed.Changed()
	}
}

// List implements api.Worktrees. It leaves out the checkouts that Quay makes for a moment, for a check or a merge.
func (c *Checkouts) List(project string) ([]git.Worktree, error) {
	trees, err := git.Worktrees(context.Background(), git.Identify(context.Background(), project))
	return slices.DeleteFunc(trees, func(tree git.Worktree) bool {
		isCheck := tree.Branch == "" && filepath.Base(filepath.Dir(tree.Dir)) == "checks"
		return isCheck || strings.HasPrefix(filepath.Base(tree.Dir), git.MergeFolderPrefix)
	}), err
}

// forgetIfUnwanted stops measuring a checkout that has no panel and is on no list. It needs the lock.
func (c *Checkouts) forgetIfUnwanted(checkout string) {
	for _, l := range c.listed {
		if l.has(checkout) {
			return
		}
	}
	if c.used[checkout] == 0 {
		delete(c.readings, checkout)
		c.monitor.Forget(checkout)
	}
}

// findOverlaps needs the lock. Work that has been merged is in nobody's way.
func (c *Checkouts) findOverlaps() {
	c.overlaps = map[string][]api.Overlap{}
	for _, l := range c.listed {
		for i, one := range l.trees {
			for _, other := range l.trees[:i] {
				a, b := c.readings[one.Dir], c.readings[other.Dir]
				if shared := git.Shared(a.Files, b.Files); len(shared) > 0 && !a.Standing.Merged && !b.Standing.Merged {
					c.overlaps[one.Dir] = append(c.overlaps[one.Dir], api.Overlap{Branch: b.Status.Branch, Files: shared})
					c.overlaps[other.Dir] = append(c.overlaps[other.Dir], api.Overlap{Branch: a.Status.Branch, Files: shared})
				}
			}
		}
	}
}
