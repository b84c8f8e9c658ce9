// Package swarms keeps the user's saved teams of agents, and starts them.
package swarms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"quay/agents/swarm"
	"quay/panels/api"
	"quay/panels/brief"
	"quay/panels/checkout"
	"quay/panels/feature"
	"quay/panels/folder"
	"quay/panels/git"
	"quay/panels/launch"
	"quay/panels/layout"
)

// Swarms implements api.Swarms.
type Swarms struct {
	Saved
	workspace feature.Workspace
	launcher  *launch.Launcher
	checkouts *checkout.Checkouts
}

// New reads no swarm yet.
func New(workspace feature.Workspace, launcher *launch.Launcher, checkouts *checkout.Checkouts) *Swarms {
	return &Swarms{Saved(workspace.Folders.Config), workspace, launcher, checkouts}
}

// Start implements api.SwarmStarter.
func (s *Swarms) Start(launch api.SwarmLaunch) (ids []string, err error) {
	goal, asked := brief.Tidy(launch.Goal), time.Now()
	if goal == "" || len(goal) > swarm.MaxGoalBytes {
		return nil, fmt.Errorf("A swarm needs a goal, of at most %d bytes.", swarm.MaxGoalBytes)
	}
	chosen, err := s.named(launch.Name)
	if err != nil {
		return nil, err
	}
	team, err := s.planTeam(chosen, launch.Dir)
	if err != nil {
		return nil, err
	}
	var trees []git.Place
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("The swarm did not start. %w", err), s.undoStart(ids, trees))
			ids = nil
		}
	}()
	// The worktrees come first, so that each prompt can say where the others work.
	for i, member := range team {
		if member.Placement != swarm.Worktree {
			continue
		}
		tree, err := s.checkouts.MakeOnNewBranch(launch.Dir, member.Name+" "+goal)
		if !tree.IsWorktree() {
			return nil, cmp.Or(err, fmt.Errorf("%s could not be given a worktree.", member.Name))
		}
		trees, team[i].Dir = append(trees, tree), tree.Checkout
		team[i].Branch, _ = git.BaseBranch(context.Background(), tree.Checkout, "") // It was made on one.
	}
	for i, member := range team {
		spec := api.Spec{Kind: member.CLI, Name: member.Panel, Dir: member.Dir, Flags: member.Flags, Prompt: swarm.Prompt(goal, team, i)}
		id, err := s.workspace.Start(feature.Request{Spec: spec})
		if err != nil {
			return ids, fmt.Errorf("%s: %w", member.Name, err)
		}
		ids = append(ids, id)
	}
	view := s.workspace.View
	view.ShowGroup(ids, func(open []string) *layout.Node { return arrange(chosen.Layout, open) }, launch.Focus && view.MayTakeFocus(asked))
	for _, tree := range trees {
		s.checkouts.RunSetup(feature.Request{Task: filepath.Base(tree.Checkout)}, tree)
	}
	return ids, nil
}

// planTeam names the members, and says at once all that would keep any from starting.
func (s *Swarms) planTeam(chosen swarm.Swarm, dir string) (team []swarm.Member, err error) {
	if dir, err = folder.Existing(dir); err != nil {
		return nil, err
	}
	project := s.workspace.ProjectOf(dir)
	var problems []error
	for i, agent := range chosen.Agents {
		cli, err := s.launcher.FindCLI(api.Spec{Kind: agent.CLI, Dir: project}, project)
		err = cmp.Or(s.launcher.CheckTakesBrief(agent.CLI), err)
		if err != nil && !slices.ContainsFunc(chosen.Agents[:i], func(other swarm.Agent) bool { return other.CLI == agent.CLI }) {
			problems = append(problems, fmt.Errorf("%s: %w", agent.Name, err))
		}
		team = append(team, swarm.Member{Agent: agent, Runs: cli, Dir: dir})
	}
	// Sharing the folder instead, as one panel would, lets rival attempts overwrite each other.
	apart := slices.IndexFunc(chosen.Agents, func(agent swarm.Agent) bool { return agent.Placement == swarm.Worktree })
	if apart >= 0 && s.checkouts.Planner(dir)(api.Spec{}).Dir == "" {
		problems = append(problems, fmt.Errorf("%s needs a worktree, and %s is not a git repository with a commit.", chosen.Agents[apart].Name, dir))
	}
	if len(problems) > 0 {
		return nil, fmt.Errorf("Nothing was started. %w", errors.Join(problems...))
	}
	for i := range team {
		name := s.workspace.UnusedName(team[i].Name)
		for slices.ContainsFunc(team, func(m swarm.Member) bool { return strings.EqualFold(m.Panel, name) }) {
			name = s.workspace.UnusedName(name + "-2")
		}
		team[i].Panel = name
	}
	return team, nil
}

// undoStart is for one that failed part of the way. A worktree that already holds work stays.
func (s *Swarms) undoStart(ids []string, trees []git.Place) (err error) {
	s.checkouts.ClosePanels(ids)
	for _, tree := range trees {
		err = errors.Join(err, git.Remove(context.Background(), tree.Checkout, git.Contents{}))
	}
	return err
}
