// Package runner connects each project's work orders to the workspace. It takes
// the user's decisions and the agents' calls, and gives orders their worktrees and panels.
package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/brief"
	"quay/panels/checkout"
	"quay/panels/feature"
	"quay/panels/folder"
	"quay/panels/git"
	"quay/panels/identity"
	"quay/panels/launch"
	"quay/panels/messages"
	"quay/panels/orders"
)

// Parts are the features that orders are built from.
type Parts struct {
	Launcher  *launch.Launcher
	Checkouts *checkout.Checkouts
	Messages  *messages.Messages
	// Distrust is told of each process that runs an agent's code.
	Distrust func(pid int)
}

// Orders implements api.Orders.
type Orders struct {
	workspace feature.Workspace
	parts     Parts

	// opening guards open and closed, and is taken before a manager's lock.
	opening sync.Mutex
	open    map[string]*orders.Manager
	closed  bool
	// shown has the orders.Board of each open project.
	shown sync.Map
}

// New reads no order yet.
func New(workspace feature.Workspace, parts Parts) *Orders {
	return &Orders{workspace: workspace, parts: parts, open: map[string]*orders.Manager{}}
}

// Shown returns a project's orders, once it has been opened.
func (o *Orders) Shown(project string) orders.Board {
	shown, _ := o.shown.Load(project)
	board, _ := shown.(orders.Board)
	return board
}

func (o *Orders) folder() string { return filepath.Join(o.workspace.Folders.Data, "orders") }

func (o *Orders) folderOf(project string) string {
	return filepath.Join(o.folder(), folder.Key(project))
}

// with runs act on a project's manager, which reads the disk the first time.
func (o *Orders) with(project string, act func(*orders.Manager) error) error {
	o.opening.Lock()
	manager, closed := o.open[project], o.closed
	if manager == nil && !closed {
		r := runner{o, project}
		manager = orders.Open(project, o.folderOf(project), r)
		o.open[project] = manager
		go r.watch(manager)
	}
	o.opening.Unlock()
	if closed {
		return feature.ErrQuitting
	}
	return act(manager)
}

// Open takes up a project's orders. It blocks.
func (o *Orders) Open(project string) {
	_ = o.with(project, func(*orders.Manager) error { return nil }) // The board shows its own error.
}

// Close stops the checks under way, which the next Quay runs again.
func (o *Orders) Close() {
	o.opening.Lock()
	defer o.opening.Unlock()
	o.closed = true
	for _, manager := range o.open {
		manager.Close()
	}
}

// Store lets the orders follow a project that moves. moved is told where, to open them there.
func (o *Orders) Store(moved func(project string)) identity.Store {
	paths := func() (projects []string) {
		for _, stored := range folder.List(o.folder(), "") {
			projects = append(projects, orders.ProjectIn(stored))
		}
		return projects
	}
	return identity.Store{Name: "work orders", Paths: paths, Move: func(move identity.Move) error {
		defer moved(move.To)
		o.opening.Lock()
		defer o.opening.Unlock()
		for _, project := range []string{move.From, move.To} {
			if manager := o.open[project]; manager != nil {
				manager.Close()
				delete(o.open, project)
			}
		}
		o.shown.Delete(move.From)
		o.workspace.Feed.Changed()
		return orders.Move(o.folderOf(move.From), o.folderOf(move.To), move.To, move.Path)
	}}
}

// Authors implements api.Orders.
func (o *Orders) Authors() (clis agents.Catalog) {
	for _, cli := range o.parts.Launcher.Catalog() {
		if cli.Level == agents.FullPeer {
			clis = append(clis, cli)
		}
	}
	return clis
}

func (o *Orders) checkCanDeliver(kind agents.Kind) error {
	var kinds []string
	for _, cli := range o.Authors() {
		if kinds = append(kinds, string(cli.Kind)); cli.Kind == kind {
			return nil
		}
	}
	return fmt.Errorf("%.60q cannot be the author of an order. Choose one of %s.", kind, strings.Join(kinds, ", "))
}

// checkBrief checks what a manager cannot, and returns the base branch.
func (o *Orders) checkBrief(project string, asked orders.Brief) (string, error) {
	if err := o.checkCanDeliver(asked.Kind); err != nil {
		return "", err
	}
	base, err := git.BaseBranch(context.Background(), project, strings.TrimSpace(asked.Base))
	if err != nil {
		return "", fmt.Errorf("The order has no base: %w.", err)
	}
	return base, nil
}

// Checks implements api.Orders.
func (o *Orders) Checks(project string) orders.Checks {
	saved := o.workspace.Settings.Current().Projects[project]
	checks := orders.Checks{Setup: strings.TrimSpace(saved.WorktreeSetup), Seconds: saved.CheckLimit()}
	for _, command := range saved.Checks {
		if command = strings.TrimSpace(command); command != "" {
			checks.Commands = append(checks.Commands, command)
		}
	}
	return checks
}

// Admit implements api.Orders.
func (o *Orders) Admit(project, id string, edited orders.Brief, terms orders.Terms) (err error) {
	if !terms.Checks.Equal(o.Checks(project)) {
		return errors.New("The checks in Workspace Settings have just changed. Read them again.")
	}
	edited.Objective = brief.Tidy(edited.Objective)
	if edited.Base, err = o.checkBrief(project, edited); err != nil {
		return err
	}
	if _, err := o.parts.Launcher.FindCLI(api.Spec{Kind: edited.Kind, Dir: project}, project); err != nil {
		return err
	}
	return o.with(project, func(m *orders.Manager) error { return m.Admit(id, edited, terms) })
}

// Decline implements api.Orders.
func (o *Orders) Decline(project, id string) error {
	return o.with(project, func(m *orders.Manager) error { return m.Decline(id) })
}

// Check implements api.Orders.
func (o *Orders) Check(project, id string) error {
	return o.with(project, func(m *orders.Manager) error {
		_, err := m.Deliver(id, "") // by no agent
		return err
	})
}

// Merged closes the order that a merged checkout was made for, if there is one. It blocks.
func (o *Orders) Merged(seen api.Review) error {
	return o.with(seen.Project, func(m *orders.Manager) error {
		if order, found := m.Board().At(seen.Checkout); found && order.Branch == seen.Branch && order.Base == seen.Into {
			return m.MarkMerged(order.ID)
		}
		return nil
	})
}
