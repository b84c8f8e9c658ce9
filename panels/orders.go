package panels

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"quay/agents"
	"quay/panels/git"
	"quay/panels/orders"
)

// desks holds the work orders of each project that has been opened.
type desks struct {
	// opening guards open and closed, and is taken before a desk's lock, which
	// is taken before the workspace's.
	opening sync.Mutex
	open    map[string]*orders.Desk
	closed  bool
	// shown is guarded by the workspace's lock.
	shown map[string]orders.Board
}

// folderKey names the file or folder that holds what Quay keeps about dir.
func folderKey(dir string) string {
	hash := sha256.Sum256([]byte(dir))
	return fmt.Sprintf("%x", hash[:8])
}

// atDesk runs act on a project's desk, which is read from disk the first time.
func (w *Workspace) atDesk(project string, act func(*orders.Desk) error) error {
	w.desks.opening.Lock()
	desk, closed := w.desks.open[project], w.desks.closed
	if desk == nil && !closed {
		if w.desks.open == nil {
			w.desks.open = map[string]*orders.Desk{}
		}
		desk = orders.Open(project, filepath.Join(w.config.Folders.Data, "orders", folderKey(project)), crew{w, project})
		w.desks.open[project] = desk
		go w.watchDesk(project, desk)
	}
	w.desks.opening.Unlock()
	if closed {
		return errQuitting
	}
	return act(desk)
}

// openDesk takes up a project's orders.
func (w *Workspace) openDesk(project string) {
	_ = w.atDesk(project, func(*orders.Desk) error { return nil }) // The board shows its own error.
}

// closeDesks stops the checks under way, which the next Quay runs again.
func (w *Workspace) closeDesks() {
	w.desks.opening.Lock()
	defer w.desks.opening.Unlock()
	w.desks.closed = true
	for _, desk := range w.desks.open {
		desk.Close()
	}
}

// ProposeOrder files the calling agent's work order for the user to admit. The
// brief's Kind is as in ProposeAgent, and an empty Base is the project's branch. It blocks.
func (w *Workspace) ProposeOrder(caller string, brief orders.Brief) (proposed orders.Order, err error) {
	from, err := w.Peer(caller, caller)
	if err != nil {
		return proposed, err
	}
	brief.Objective = tidyBrief(brief.Objective)
	if err := cmp.Or(checkReadable("title", brief.Title), checkReadable("objective", brief.Objective)); err != nil {
		return proposed, err
	}
	named := strings.TrimSpace(string(brief.Kind))
	brief.Kind = cmp.Or(agents.Kind(strings.ToLower(named)), from.Kind)
	if peer, err := w.Peer(caller, named); err == nil && w.checkCanDeliver(brief.Kind) != nil {
		brief.Kind = peer.Kind
	}
	if brief.Base, err = w.checkBrief(from.Project, brief); err != nil {
		return proposed, err
	}
	err = w.atDesk(from.Project, func(desk *orders.Desk) (err error) {
		proposed, err = desk.Propose(orders.Agent{Panel: from.ID, Name: from.Name}, brief)
		return err
	})
	return proposed, err
}

// checkBrief checks what a desk cannot, and returns the base branch.
func (w *Workspace) checkBrief(project string, brief orders.Brief) (string, error) {
	if err := w.checkCanDeliver(brief.Kind); err != nil {
		return "", err
	}
	base, err := git.BaseBranch(context.Background(), project, strings.TrimSpace(brief.Base))
	if err != nil {
		return "", fmt.Errorf("The order has no base: %w.", err)
	}
	return base, nil
}

// Authors lists the CLIs that can carry out an order: delivering takes Quay's tools.
func (w *Workspace) Authors() (clis agents.Catalog) {
	for _, cli := range w.Catalog() {
		if cli.Level == agents.FullPeer {
			clis = append(clis, cli)
		}
	}
	return clis
}

func (w *Workspace) checkCanDeliver(kind agents.Kind) error {
	var kinds []string
	for _, cli := range w.Authors() {
		if kinds = append(kinds, string(cli.Kind)); cli.Kind == kind {
			return nil
		}
	}
	return fmt.Errorf("%.60q cannot be the author of an order. Choose one of %s.", kind, strings.Join(kinds, ", "))
}

// OrdersBeside returns the orders of the calling agent's project. It blocks.
func (w *Workspace) OrdersBeside(caller string) (board orders.Board, err error) {
	from, err := w.Peer(caller, caller)
	if err != nil {
		return board, err
	}
	err = w.atDesk(from.Project, func(desk *orders.Desk) error {
		board = desk.Board()
		return nil
	})
	return board, err
}

// DeliverOrder commits the work of an order, if the calling agent is its author, and has it checked. It blocks.
func (w *Workspace) DeliverOrder(caller, id string) (delivered orders.Order, err error) {
	from, err := w.Peer(caller, caller)
	if err != nil {
		return delivered, err
	}
	err = w.atDesk(from.Project, func(desk *orders.Desk) (err error) {
		delivered, err = desk.Deliver(id, from.ID)
		return err
	})
	return delivered, err
}

// The methods below are the user's decisions. Only the window may call them, and they block.

// Checks are what an order admitted now would have to pass.
func (w *Workspace) Checks(project string) orders.Checks {
	saved := w.config.Settings.Current().Projects[project]
	checks := orders.Checks{Setup: strings.TrimSpace(saved.WorktreeSetup), Seconds: saved.CheckLimit()}
	for _, command := range saved.Checks {
		if command = strings.TrimSpace(command); command != "" {
			checks.Commands = append(checks.Commands, command)
		}
	}
	return checks
}

// AdmitOrder lets an order go ahead as the user has edited it. The checks of
// terms are those that the user was shown, and must still be the project's.
func (w *Workspace) AdmitOrder(project, id string, brief orders.Brief, terms orders.Terms) (err error) {
	if !terms.Checks.Equal(w.Checks(project)) {
		return errors.New("The checks in Workspace Settings have just changed. Read them again.")
	}
	brief.Objective = tidyBrief(brief.Objective)
	if brief.Base, err = w.checkBrief(project, brief); err != nil {
		return err
	}
	if _, err := w.findCLI(brief.Kind, project); err != nil {
		return err
	}
	return w.atDesk(project, func(desk *orders.Desk) error { return desk.Admit(id, brief, terms) })
}

// DeclineOrder closes an order for good. Its agent and its worktree stay.
func (w *Workspace) DeclineOrder(project, id string) error {
	return w.atDesk(project, func(desk *orders.Desk) error { return desk.Decline(id) })
}

// CheckOrder delivers an order's worktree as it stands, in its author's place.
func (w *Workspace) CheckOrder(project, id string) error {
	return w.atDesk(project, func(desk *orders.Desk) error {
		_, err := desk.Deliver(id, ByUser)
		return err
	})
}
