package panels

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"quay/agents/swarm"
	"quay/panels/git"
	"quay/panels/layout"
	"quay/panels/settings"
)

const maxSwarmBytes = 1 << 20

// The methods of this file block.

// SavedSwarm is a swarm that can be chosen.
type SavedSwarm struct {
	swarm.Swarm
	// File is empty for one that comes with Quay.
	File string
	// Err says why the file cannot be used. Only Name is set beside it.
	Err error
}

func swarmFile(config, name string) string { return filepath.Join(config, "swarms", name+".toml") }

// Swarms lists, by name, the swarms in the settings' folder and the shipped ones that none of those replaces.
func Swarms(config string) []SavedSwarm {
	var all []SavedSwarm
	entries, _ := os.ReadDir(filepath.Join(config, "swarms")) // Most users have none.
	for _, entry := range entries {
		name, isTOML := strings.CutSuffix(entry.Name(), ".toml")
		if !isTOML || strings.HasPrefix(name, ".") {
			continue
		}
		saved := SavedSwarm{File: swarmFile(config, name)}
		var err error
		if saved.Swarm, err = readSwarm(saved.File, name); err != nil {
			saved.Swarm, saved.Err = swarm.Swarm{Name: name}, fmt.Errorf("%s: %w", saved.File, err)
		}
		all = append(all, saved)
	}
	for _, s := range swarm.Shipped() {
		if !slices.ContainsFunc(all, func(own SavedSwarm) bool { return own.Name == s.Name }) {
			all = append(all, SavedSwarm{Swarm: s})
		}
	}
	slices.SortFunc(all, func(a, b SavedSwarm) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

func readSwarm(path, name string) (swarm.Swarm, error) {
	text, err := settings.ReadText(path, maxSwarmBytes)
	if err != nil {
		return swarm.Swarm{}, err
	}
	var file swarm.File
	// An unknown key is an error, since a misspelt placement would put an agent in the wrong folder.
	if mistake := cmp.Or(settings.DecodeTOML(text, swarm.FormatVersion, &file)); mistake != nil {
		return swarm.Swarm{}, fmt.Errorf("line %d: %s", mistake.Line, mistake.Problem)
	}
	return file.Named(name)
}

// Swarms lists this Quay's swarms.
func (w *Workspace) Swarms() []SavedSwarm { return Swarms(w.config.Folders.Config) }

// SaveSwarm writes a swarm's file. Only the swarm named replacing may be written over.
func (w *Workspace) SaveSwarm(s swarm.Swarm, replacing string) error {
	text, err := s.Format()
	if err != nil {
		return err
	}
	path := swarmFile(w.config.Folders.Config, s.Name)
	if _, err := os.Lstat(path); s.Name != replacing && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("You have a swarm named %s already. Choose another name.", s.Name)
	}
	if swarm.CheckName(replacing) == nil {
		old, _ := settings.ReadText(swarmFile(w.config.Folders.Config, replacing), maxSwarmBytes) // A shipped swarm has no file.
		text = settings.WithComments(text, old)
	}
	return settings.WritePrivate(path, text)
}

// DeleteSwarm deletes the file of one of the user's swarms.
func (w *Workspace) DeleteSwarm(name string) error {
	if err := swarm.CheckName(name); err != nil {
		return err
	}
	return os.Remove(swarmFile(w.config.Folders.Config, name))
}

// SwarmLaunch is the user's wish to start a swarm.
type SwarmLaunch struct {
	Name, Goal string
	// Dir is the checkout that the swarm shares, and that its worktrees start from.
	Dir string
	// Focus gives the swarm the window and its first agent the keyboard.
	Focus bool
}

// StartSwarm starts all of a swarm's agents or none, and returns their ids.
func (w *Workspace) StartSwarm(launch SwarmLaunch) (ids []string, err error) {
	goal, asked := tidyBrief(launch.Goal), time.Now()
	if goal == "" || len(goal) > swarm.MaxGoalBytes {
		return nil, fmt.Errorf("A swarm needs a goal, of at most %d bytes.", swarm.MaxGoalBytes)
	}
	s, err := w.swarmNamed(launch.Name)
	if err != nil {
		return nil, err
	}
	team, err := w.muster(s, launch.Dir)
	if err != nil {
		return nil, err
	}
	var trees []git.Place
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("The swarm did not start. %w", err), w.disband(ids, trees))
			ids = nil
		}
	}()
	// The worktrees come first, so that each prompt can say where the others work.
	for i, member := range team {
		if member.Placement != swarm.Worktree {
			continue
		}
		tree, err := w.makeWorktree(Spec{Dir: launch.Dir, Name: member.Name + " " + goal, newBranch: true}, w.machine.environment())
		if !tree.IsWorktree() {
			return nil, cmp.Or(err, fmt.Errorf("%s could not be given a worktree.", member.Name))
		} else if err != nil {
			w.update(func() { w.notice("The worktree was made, but " + err.Error()) })
		}
		trees, team[i].Dir = append(trees, tree), tree.Checkout
		team[i].Branch, _ = git.BaseBranch(context.Background(), tree.Checkout, "") // It was made on one.
	}
	for i, member := range team {
		id, err := w.NewPanel(Spec{Kind: member.CLI, Name: member.Panel, Dir: member.Dir, Flags: member.Flags, Prompt: swarm.Prompt(goal, team, i)})
		if err != nil {
			return ids, fmt.Errorf("%s: %w", member.Name, err)
		}
		ids = append(ids, id)
	}
	w.update(func() { w.seat(s.Layout, ids, launch.Focus && w.stillAwaited(asked)) })
	for _, tree := range trees {
		w.runSetup(Spec{task: filepath.Base(tree.Checkout)}, tree)
	}
	return ids, nil
}

func (w *Workspace) swarmNamed(name string) (swarm.Swarm, error) {
	var names []string
	for _, saved := range w.Swarms() {
		if names = append(names, saved.Name); saved.Name == name {
			return saved.Swarm, saved.Err
		}
	}
	return swarm.Swarm{}, fmt.Errorf("There is no swarm named %.60q. There are: %s.", name, strings.Join(names, ", "))
}

// muster names the members, and says at once all that would keep any from starting.
func (w *Workspace) muster(s swarm.Swarm, dir string) (team []swarm.Member, err error) {
	if dir, err = ExistingFolder(dir); err != nil {
		return nil, err
	}
	project := w.ProjectOf(dir)
	var problems []error
	for i, agent := range s.Agents {
		cli, err := w.findCLI(agent.CLI, project)
		err = cmp.Or(w.checkTakesBrief(agent.CLI), err)
		if err != nil && !slices.ContainsFunc(s.Agents[:i], func(other swarm.Agent) bool { return other.CLI == agent.CLI }) {
			problems = append(problems, fmt.Errorf("%s: %w", agent.Name, err))
		}
		team = append(team, swarm.Member{Agent: agent, Runs: cli, Dir: dir})
	}
	// Sharing the folder instead, as one panel would, lets rival attempts overwrite each other.
	apart := slices.IndexFunc(s.Agents, func(agent swarm.Agent) bool { return agent.Placement == swarm.Worktree })
	if apart >= 0 && w.WorktreePlanner(dir).Plan("").Dir == "" {
		problems = append(problems, fmt.Errorf("%s needs a worktree, and %s is not a git repository with a commit.", s.Agents[apart].Name, dir))
	}
	if len(problems) > 0 {
		return nil, fmt.Errorf("Nothing was started. %w", errors.Join(problems...))
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for i := range team {
		name := w.unusedName(team[i].Name)
		for slices.ContainsFunc(team, func(m swarm.Member) bool { return strings.EqualFold(m.Panel, name) }) {
			name = w.unusedName(name + "-2")
		}
		team[i].Panel = name
	}
	return team, nil
}

// disband undoes a start that failed part of the way. A worktree that already holds work stays.
func (w *Workspace) disband(ids []string, trees []git.Place) (err error) {
	w.vacate(ids)
	for _, tree := range trees {
		err = errors.Join(err, git.Remove(context.Background(), tree.Checkout, git.Contents{}))
	}
	return err
}

// seat lays a new swarm's panels out. Without the focus, the pane that has the keyboard stays beside them.
func (w *Workspace) seat(arrangement swarm.Layout, ids []string, focus bool) {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return w.panel(id) == nil })
	if len(ids) == 0 {
		return
	}
	first := w.panel(ids[0])
	project, seats := first.project, seating(arrangement, ids)
	switch {
	case focus:
		project.layout, project.zoomed = seats, false
		w.focus(first)
	case slices.Contains(ids, project.focused):
		project.layout = seats
	default:
		project.layout = &layout.Node{Ratio: 1.0 / 3, First: &layout.Node{Panel: project.focused}, Second: seats}
	}
}

func seating(arrangement swarm.Layout, ids []string) *layout.Node {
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
