package checkout

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/check"
	"quay/panels/feature"
	"quay/panels/git"
)

// setup is a new worktree's wait for the project's set-up command.
type setup struct {
	command string
	// panel is the id that the command's own panel has or will have.
	panel string
	done  chan struct{}
}

// expectSetup has the programs that start in a new worktree wait, from now until RunSetup's command ends.
func (c *Checkouts) expectSetup(tree git.Place) {
	command := c.workspace.Settings.Current().Projects[tree.Root].WorktreeSetup
	c.mu.Lock()
	defer c.mu.Unlock()
	if delete(c.setups, tree.Checkout); strings.TrimSpace(command) != "" {
		c.setups[tree.Checkout] = &setup{command: command, panel: feature.NewID("term"), done: make(chan struct{})}
	}
}

// SettingUp returns a channel that is closed once a checkout is ready for a panel's program, or nil if it is ready now.
func (c *Checkouts) SettingUp(checkout, panel string) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.setups[checkout]; s != nil && s.panel != panel {
		return s.done
	}
	return nil
}

// RunSetup runs the project's set-up command in a panel of its own, beside the one that
// the worktree was made for. It follows the making of every worktree that is kept.
func (c *Checkouts) RunSetup(beside feature.Request, tree git.Place) {
	c.mu.Lock()
	s := c.setups[tree.Checkout]
	c.mu.Unlock()
	if s == nil {
		return
	}
	spec := api.Spec{Kind: agents.CustomCommand, Dir: tree.Checkout, Command: s.command, Variables: beside.Variables}
	if beside.Focus {
		spec.Place = api.Below
	}
	if _, err := c.workspace.Start(feature.Request{Spec: spec, ID: s.panel, Task: "set up " + beside.Task, Checkout: tree}); err != nil {
		c.workspace.Feed.Notice("The worktree's set-up command did not start. " + err.Error())
	}
	go c.awaitSetup(tree.Checkout, s)
}

// awaitSetup lets the work start when the command has ended or its panel has been closed.
func (c *Checkouts) awaitSetup(checkout string, s *setup) {
	changes, cancel := c.workspace.Feed.Subscribe()
	defer cancel()
	p := c.workspace.Snapshot().Panel(s.panel)
	for ; p != nil && p.Status != status.Exited; p = c.workspace.Snapshot().Panel(s.panel) {
		select {
		case <-changes:
			time.Sleep(listPause) // Its output is a change too.
		case <-c.workspace.Feed.Done():
			return
		}
	}
	if p != nil && p.ExitCode != nil && *p.ExitCode == 0 {
		c.workspace.Remove(s.panel)
	} else if p != nil {
		c.workspace.Feed.Notice(fmt.Sprintf("The set-up command of %s %s. Its output is in %s.", filepath.Base(checkout), p.Reason, p.Name))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if close(s.done); c.setups[checkout] == s {
		delete(c.setups, checkout)
	}
}

// Unattended is how the project's checks and tear-down command run in one of its checkouts. It blocks.
func (c *Checkouts) Unattended(project, dir string) (check.Place, error) {
	limit := time.Duration(c.workspace.Settings.Current().Projects[project].CheckLimit()) * time.Second
	place := check.Place{Dir: dir, Env: c.launcher.UserEnvironment(project), Limit: limit, Distrust: c.distrust}
	if dir == project {
		return place, nil
	}
	port, err := c.Port(dir)
	place.Env = append(place.Env, fmt.Sprint("QUAY_PORT=", port))
	return place, err
}

func (c *Checkouts) tearDown(removal api.Removal) error {
	place, err := c.Unattended(git.Identify(context.Background(), removal.Dir).Root, removal.Dir)
	if err != nil {
		return err
	}
	failure, output, err := place.Run(context.Background(), removal.Teardown)
	if failure != "" {
		lines := strings.Split(c.workspace.Mask(output), "\n")
		return fmt.Errorf("The worktree was not removed: its tear-down command %s.\n%s", failure, strings.Join(lines[max(0, len(lines)-8):], "\n"))
	}
	return err
}
