package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Worktree is one checkout of a repository.
type Worktree struct {
	Dir string
	// Branch is empty when HEAD is detached.
	Branch string
}

// Worktrees lists the linked worktrees of a place's repository whose folders exist.
func Worktrees(ctx context.Context, p Place) ([]Worktree, error) {
	if !p.IsRepository() {
		return nil, nil
	}
	all, err := inspecting(ctx, p.Root).worktrees()
	var linked []Worktree
	for i, tree := range all {
		if _, missing := os.Stat(tree.Dir); i > 0 && missing == nil {
			linked = append(linked, tree)
		}
	}
	return linked, err
}

// worktrees lists all that git knows of, the main checkout first.
func (r runner) worktrees() ([]Worktree, error) {
	lines, err := r.lines("worktree", "list", "--porcelain")
	var trees []Worktree
	for _, line := range lines {
		if dir, ok := strings.CutPrefix(line, "worktree "); ok {
			trees = append(trees, Worktree{Dir: canonicalToBe(dir)})
		} else if branch, ok := strings.CutPrefix(line, "branch refs/heads/"); ok && len(trees) > 0 {
			trees[len(trees)-1].Branch = branch
		}
	}
	return trees, err
}

// ownBranchFile, in a worktree's git directory, names the branch that was made
// for it. Only that branch may be deleted with the worktree.
const ownBranchFile = "quay-branch"

// Create makes a planned worktree, and copies into it the untracked files that
// .worktreeinclude names. Git's hooks run with env, or Quay's own if it is nil.
//
// When the worktree was made and only something after that failed, such as a
// hook or a copy, the Place is valid beside the error.
func Create(ctx context.Context, plan Plan, env []string) (Place, error) {
	git := acting(ctx, plan.source.Checkout, env)
	start, stale, err := git.resolve(plan.start)
	if err != nil {
		return Place{}, err
	}
	remembered := plan.base.ref()
	if plan.base.Commit == "" {
		commit := start
		if plan.base != plan.start {
			if commit, _, err = git.resolve(plan.base); err != nil {
				return Place{}, err
			}
		}
		if plan.base.Remote == "" {
			remembered = commit
		}
	}
	if err := os.MkdirAll(filepath.Dir(plan.Dir), 0o700); err != nil {
		return Place{}, fmt.Errorf("cannot make a folder for the worktree: %w", err)
	}
	if _, missing := git.tip(plan.Branch); start != "" && missing == nil {
		return Place{}, fmt.Errorf("the branch %s has just been made by something else; try again", plan.Branch)
	}
	// Making the folder first settles a race between two plans for one name.
	if err := os.Mkdir(plan.Dir, 0o777); err != nil {
		return Place{}, fmt.Errorf("cannot make a folder for the worktree: %w", err)
	}
	var addErr error
	if start == "" {
		addErr = git.addWorktree(plan.Dir, plan.Branch)
	} else {
		addErr = git.addWorktree(plan.Dir, start, "-b", plan.Branch)
	}
	place := Identify(ctx, plan.Dir)
	if !place.IsWorktree() || place.Checkout != plan.Dir {
		_ = os.Remove(plan.Dir) // only if it is still empty
		if start != "" {
			_, _ = git.output("update-ref", "-d", localPrefix+plan.Branch, start) // Git makes the branch first, and leaves it.
		}
		return Place{}, errors.Join(errors.New("the worktree was not made"), addErr)
	}
	var markErr error
	if !plan.Reused {
		markErr = os.WriteFile(filepath.Join(place.gitDir, ownBranchFile), []byte(plan.Branch), 0o600)
	} else if plan.start.Remote != "" {
		markErr = git.follow(plan.start)
	}
	baseErr := os.WriteFile(filepath.Join(place.gitDir, baseFile), []byte(remembered), 0o600)
	git.dir = place.Checkout
	return place, errors.Join(stale, addErr, markErr, baseErr, git.copySubmodules(plan.source.Checkout), copyIncluded(ctx, plan.source, place))
}

// cryptKeys is git-crypt's folder in a git directory. It looks only in that of the checkout where it runs.
const cryptKeys = "git-crypt"

// addWorktree is `git worktree add`.
func (r runner) addWorktree(dir, commit string, options ...string) error {
	// A worker for each core: most of the time goes to writing files.
	r = r.withConfig("checkout.workers", "0")
	add := func(more ...string) error {
		_, err := r.output(slices.Concat([]string{"worktree", "add", "--quiet"}, options, more, []string{"--", dir, commit})...)
		return err
	}
	keys := filepath.Join(Identify(r.ctx, r.dir).commonDir, cryptKeys)
	if !isPresent(keys) {
		return add()
	}
	if err := add("--no-checkout"); err != nil {
		return err
	}
	inside := r
	inside.dir = dir
	err := os.Symlink(keys, filepath.Join(Identify(r.ctx, dir).gitDir, cryptKeys))
	if err == nil {
		_, err = inside.output("reset", "--quiet", "--hard", "--no-recurse-submodules")
	}
	if err != nil {
		return errors.Join(err, DropScratch(r.dir, dir))
	}
	_, err = inside.output("checkout", "--quiet", "--no-recurse-submodules") // This runs the hook that add would have.
	return err
}

// resolve gives the commit of a plan's branch, or "" for none. A remote one is fetched
// first. If that fails, what was last fetched serves, and stale says so.
func (r runner) resolve(b Branch) (commit string, stale, err error) {
	switch {
	case b.Name == "":
		return "", nil, nil
	case b.Remote != "":
		if err := r.fetch(b); err != nil && b.Commit == "" {
			return "", nil, fmt.Errorf("cannot fetch %s: %w", b.Name, err)
		} else if err != nil {
			stale = fmt.Errorf("it starts from %s as that was last fetched: %w", b.Name, err)
		}
		commit, err = r.commitOf(b.ref())
	case b.Commit != "":
		commit, err = r.commitOf(b.ref())
	default:
		commit, err = r.commitOf(b.Name)
	}
	return commit, stale, err
}
