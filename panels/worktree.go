package panels

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"quay/agents"
	"quay/panels/git"
	"quay/panels/settings"
)

// WorktreePlanner tells a dialog where a new worktree of dir would go. It blocks.
func (w *Workspace) WorktreePlanner(dir string) *git.Planner {
	return git.NewPlanner(context.Background(), dir, filepath.Join(w.config.Folders.Data, "worktrees"))
}

// locate finds the checkout of a spec's folder, and its port if it is a worktree.
func (w *Workspace) locate(spec *Spec) error { return w.locatePanel(spec, false) }

// locatePanel lets a restored panel keep its port even if that is busy, since its
// own dev server may have outlived the last Quay.
func (w *Workspace) locatePanel(spec *Spec, restored bool) (err error) {
	if spec.place = git.Identify(context.Background(), spec.Dir); spec.place.IsWorktree() {
		spec.port, err = w.choosePort(spec.place.Checkout, restored)
	}
	return err
}

// newInWorktree is NewPanel for a spec that asks for a worktree.
func (w *Workspace) newInWorktree(spec Spec, cli agents.CLI) (string, error) {
	spec.Worktree = false
	source := git.Identify(context.Background(), spec.Dir)
	environment := w.machine.environment()
	// Before anything is made, for the commonest failure.
	if _, err := cli.Find(w.launchOptions(spec, source.Root), agents.ThisHost(environment, "", "")); err != nil {
		return "", err
	}
	tree, err := w.makeWorktree(spec, environment)
	if !tree.IsWorktree() {
		if err != nil {
			return "", err
		}
		return w.NewPanel(spec)
	}
	if err != nil {
		w.update(func() { w.notice("The worktree was made, but " + err.Error()) })
	}

	// From a folder of the checkout, start in the same folder of the worktree.
	within, _ := filepath.Rel(source.Checkout, spec.Dir)
	if spec.Dir, err = ExistingFolder(filepath.Join(tree.Checkout, within)); err != nil || source.Bare {
		spec.Dir = tree.Checkout
	}
	spec.task = filepath.Base(tree.Checkout)
	id, err := w.NewPanel(spec)
	if err != nil {
		// Nothing has run in it, so it holds only what was just put there.
		made, _ := git.Inspect(context.Background(), tree.Checkout)
		return "", errors.Join(err, git.Remove(context.Background(), tree.Checkout, made))
	}
	w.runSetup(spec, tree)
	return id, nil
}

// makeWorktree gives no worktree and no error where there can be none.
func (w *Workspace) makeWorktree(spec Spec, environment []string) (git.Place, error) {
	// One at a time, so that two tasks of one name get two names.
	w.worktrees.Lock()
	defer w.worktrees.Unlock()
	planner := w.WorktreePlanner(spec.Dir)
	if spec.newBranch {
		planner = planner.Fresh()
	}
	plan := planner.Plan(w.Task(spec))
	if plan.Dir == "" {
		w.update(func() { w.notice(plan.Explanation) })
		return git.Place{}, nil
	}
	return git.Create(context.Background(), plan, environment)
}

// runSetup runs the project's set-up command in a panel of its own, beside the
// one that the worktree was made for.
func (w *Workspace) runSetup(beside Spec, tree git.Place) {
	command := w.config.Settings.Current().Projects[tree.Root].WorktreeSetup
	if strings.TrimSpace(command) == "" {
		return
	}
	spec := Spec{Kind: agents.CustomCommand, Dir: tree.Checkout, Command: command, Variables: beside.Variables, task: "set up " + beside.task}
	if beside.Focus {
		spec.Place = Below
	}
	if _, err := w.NewPanel(spec); err != nil {
		w.update(func() { w.notice("The worktree's set-up command did not start. " + err.Error()) })
	}
}

// Worktrees' ports lie below those that systems hand out by themselves, and
// above the usual ones of dev servers.
const (
	firstWorktreePort, worktreePorts = 20000, 10000
	portsFormat                      = 1
)

// worktreePort returns a worktree's QUAY_PORT. A worktree keeps its port, across
// restarts too, unless something else has taken it while it was not in use.
func (w *Workspace) worktreePort(checkout string) (int, error) { return w.choosePort(checkout, false) }

func (w *Workspace) choosePort(checkout string, restored bool) (int, error) {
	w.ports.Lock()
	defer w.ports.Unlock()
	path := filepath.Join(w.config.Folders.Data, "ports.json")
	// An unreadable file costs only the old numbers.
	ports, _ := settings.LoadJSON[map[string]int](path, portsFormat)
	if port := ports[checkout]; port != 0 && (restored || len(w.panelsIn(checkout)) > 0 || portIsFree(port)) {
		return port, nil
	}
	maps.DeleteFunc(ports, func(dir string, _ int) bool {
		_, err := os.Stat(dir)
		return errors.Is(err, os.ErrNotExist)
	})
	taken := slices.Collect(maps.Values(ports))
	// Starting from the folder's hash keeps two Quays on one machine apart.
	hash := fnv.New32()
	hash.Write([]byte(checkout))
	for i := range worktreePorts {
		port := firstWorktreePort + (int(hash.Sum32()%worktreePorts)+i)%worktreePorts
		if !slices.Contains(taken, port) && portIsFree(port) {
			assigned := map[string]int{}
			maps.Copy(assigned, ports)
			assigned[checkout] = port
			return port, settings.SaveJSON(path, portsFormat, assigned)
		}
	}
	return 0, errors.New("No port is free for this worktree's QUAY_PORT.")
}

func portIsFree(port int) bool {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err == nil {
		listener.Close()
	}
	return err == nil
}

func (w *Workspace) panelsIn(checkout string) []*Panel {
	w.mu.Lock()
	defer w.mu.Unlock()
	var inside []*Panel
	for p := range w.allPanels {
		if p.spec.place.Checkout == checkout {
			inside = append(inside, p.view())
		}
	}
	return inside
}

// Worktrees lists a project's linked worktrees, whoever made them. It blocks.
func (w *Workspace) Worktrees(project string) ([]git.Worktree, error) {
	return git.Worktrees(context.Background(), git.Identify(context.Background(), project))
}

// offerRemoval says that a worktree has outlived its last panel.
func (w *Workspace) offerRemoval(closed *panel) {
	if place := closed.spec.place; place.IsWorktree() && wasLastInCheckout(closed) {
		w.notice(fmt.Sprintf("The worktree %s is kept. The palette can reopen or remove it.", filepath.Base(place.Checkout)))
	}
}

// Removal is what removing a worktree would do.
type Removal struct {
	git.Contents
	// Panels run in the worktree, and would be closed.
	Panels []*Panel
}

// PlanRemoval finds out what the user must be shown before a removal. It blocks.
func (w *Workspace) PlanRemoval(dir string) (Removal, error) {
	contents, err := git.Inspect(context.Background(), dir)
	return Removal{contents, w.panelsIn(contents.Dir)}, err
}

// RemoveWorktree carries out a removal that the user has seen. It is the only way
// in which Quay deletes work, and refuses if there is more to lose by now. It blocks.
func (w *Workspace) RemoveWorktree(seen Removal) error {
	now, err := w.PlanRemoval(seen.Dir)
	if err != nil {
		return err
	}
	if !now.Within(seen.Contents) {
		return fmt.Errorf("The worktree was not removed: %w, and some of it is new. Look again.", git.ErrHoldsWork)
	}
	var ids []string
	for _, p := range now.Panels {
		if !slices.ContainsFunc(seen.Panels, func(listed *Panel) bool { return listed.ID == p.ID }) {
			return fmt.Errorf("The worktree was not removed: %s has opened in it since. Look again.", p.Name)
		}
		ids = append(ids, p.ID)
	}
	w.vacate(ids)
	return git.Remove(context.Background(), seen.Dir, seen.Contents)
}

// vacate closes panels before their worktrees are removed. It waits for their programs,
// so that what one writes as it ends is checked like the rest.
func (w *Workspace) vacate(ids []string) {
	var ending []<-chan struct{}
	for _, id := range ids {
		_ = w.withPanel(id, func(p *panel) error { // One that has closed needs no closing.
			if p.isRunning() {
				ending = append(ending, p.run.process.Done())
			}
			w.close(p)
			return nil
		})
	}
	for _, ended := range ending {
		<-ended
	}
}
