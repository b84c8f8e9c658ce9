package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"quay/panels/git/diff"
)

// taskFile, in a worktree's git directory, has the first thing that its agent was asked.
const taskFile = "quay-task"

// RememberTask keeps a worktree's task, unless it has one.
func RememberTask(ctx context.Context, dir, task string) {
	if p := Identify(ctx, dir); p.IsWorktree() && !isPresent(p.gitDir, taskFile) {
		_ = os.WriteFile(filepath.Join(p.gitDir, taskFile), []byte(task), 0o600) // It only improves a draft.
	}
}

// Account is what has been said of a worktree's work.
type Account struct {
	// Task is what RememberTask kept.
	Task string
	// Messages are those of the commits that the base lacks, oldest first, merges left out.
	Messages []string
}

// ReadAccount is empty outside a worktree.
func ReadAccount(ctx context.Context, dir string) (d Account, err error) {
	p := Identify(ctx, dir)
	git := inspecting(ctx, p.Checkout)
	from := git.baseOf(p)
	if from.name == "" {
		return d, nil
	}
	task, _ := os.ReadFile(filepath.Join(p.gitDir, taskFile))
	d.Task = string(task)
	args := []string{"rev-list", "--no-commit-header", "--format=%B%x00", "--no-merges", "--reverse", "--max-count=100", "HEAD", "--not"}
	messages, err := git.list(slices.Concat(args, from.commits(), []string{"--"})...)
	for _, message := range messages {
		if message = strings.TrimSpace(message); message != "" {
			d.Messages = append(d.Messages, message)
		}
	}
	return d, err
}

// Head is the commit that the checkout at dir is on.
func Head(ctx context.Context, dir string) (string, error) { return inspecting(ctx, dir).head() }

// IsOn reports whether the checkout at dir is on a branch.
func IsOn(ctx context.Context, dir, branch string) bool {
	return inspecting(ctx, dir).onBranch() == branch
}

// CanAskToPull reports whether a branch has a remote to be pushed to, and is not that remote's default one.
func CanAskToPull(ctx context.Context, dir, branch string) bool {
	git := inspecting(ctx, dir)
	remote, err := git.pushRemote(branch)
	main, _ := git.output("symbolic-ref", "--quiet", remotePrefix+remote+"/HEAD")
	return err == nil && main != remotePrefix+remote+"/"+branch && (main != "" || branch != "main" && branch != "master")
}

// FetchBase brings the remote side of a worktree's base up to date, if it has one.
func FetchBase(ctx context.Context, dir string, env []string) error {
	if from := inspecting(ctx, dir).baseOf(Identify(ctx, dir)); from.remote.Name != "" {
		return acting(ctx, dir, env).fetch(from.remote)
	}
	return nil
}

// Update merges its base into the worktree at dir, and returns how that stood before. It merges
// and never rebases, so that what was pushed stays valid. Uncommitted work stays as it is.
// A merge that would conflict is not begun, and its error is an *Obstacle.
func Update(ctx context.Context, dir string, env []string) (Standing, error) {
	p := Identify(ctx, dir)
	reading, err := Read(ctx, p, Reading{})
	s, git := reading.Standing, acting(ctx, p.Checkout, env)
	obstacle := &Obstacle{Merge: Merge{Checkout: p.Checkout, Branch: reading.Status.Branch, Into: s.Base}}
	switch {
	case err != nil:
		return s, err
	case s.Base == "":
		return s, fmt.Errorf("%s is not a worktree with a base to bring in", dir)
	case len(s.Unresolved) > 0:
		obstacle.Files = s.Unresolved
		return s, obstacle
	case p.isMidway():
		return s, errors.New("a merge, a rebase or the like is under way here; finish or abort it first")
	case s.Behind == 0:
		return s, nil
	}
	_, tip := git.furthest(git.baseOf(p))
	// The commits are merged first and the uncommitted work after them, so either may conflict.
	if obstacle.Files = s.Conflicts; len(obstacle.Files) == 0 {
		if _, obstacle.Files, err = git.tryMerge("HEAD", tip); err != nil {
			return s, err
		}
	}
	if len(obstacle.Files) == 0 {
		if obstacle.Files, err = inspecting(ctx, p.Checkout).revivedByMerge(p, tip, "HEAD"); err != nil {
			return s, err
		}
		obstacle.Revives = len(obstacle.Files) > 0
	}
	if len(obstacle.Files) > 0 {
		return s, obstacle
	}
	submodules := git.submodulesInStep()
	message := fmt.Sprintf("Merge %s into %s", s.Base, reading.Status.Branch)
	merging := git.withIdentity().withConfig("branch."+reading.Status.Branch+".mergeOptions", "")
	if _, err := merging.output("merge", "--quiet", "--ff", "--no-edit", "--autostash", "--no-overwrite-ignore", "--message", message, tip); err != nil {
		if p.isMidway() {
			_, abortErr := git.withoutHooks().output("merge", "--abort")
			err = errors.Join(err, abortErr)
		}
		return s, err
	}
	if left := git.unresolved(); len(left) > 0 {
		return s, fmt.Errorf("%s was merged, but your uncommitted work conflicts with it in %s; git keeps that work in its stash too", s.Base, SomeOf(left))
	}
	// A submodule that stayed behind would look like a change, and the next commit would move it back.
	if len(submodules) > 0 {
		_, err = git.output(append([]string{"--literal-pathspecs", "submodule", "--quiet", "update", "--checkout", "--recursive", "--"}, submodules...)...)
	}
	return s, err
}

// submodulesInStep lists those that are checked out at the commit that the index has for them.
func (r runner) submodulesInStep() (paths []string) {
	if !isPresent(r.dir, ".gitmodules") {
		return nil
	}
	entries, _ := r.list("ls-files", "-z", "--stage")
	for _, entry := range entries {
		if about, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(about, diff.ModeRepository) && isPresent(r.dir, path, ".git") {
			if head, err := inspecting(r.ctx, filepath.Join(r.dir, path)).head(); err == nil && strings.Contains(about, head) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// Land is Run for a worktree's finished work. With a message, the work becomes one commit that has it.
func (m Merge) Land(ctx context.Context, squashMessage string, env []string) (changed bool, err error) {
	p, git := Identify(ctx, m.Checkout), acting(ctx, m.Checkout, env)
	from := git.baseOf(p)
	tip, err := git.tip(m.Into)
	if err != nil && from.remote.Name != "" && from.remote.Bare() == m.Into {
		if _, err = git.output("branch", "--no-track", "--", m.Into, from.remote.Commit); err == nil {
			tip, err = from.remote.Commit, git.follow(from.remote)
		}
	}
	if err != nil {
		return false, err
	}
	if inspecting(ctx, m.Checkout).anyHasWorkOf(p, []string{tip}, m.Commit) {
		return false, nil
	}
	if files, err := inspecting(ctx, m.Checkout).revivedByMerge(p, tip, m.Commit); err != nil {
		return false, err
	} else if len(files) > 0 {
		return false, &Obstacle{Merge: m, Files: files, Revives: true}
	}
	if squashMessage == "" {
		return m.Run(ctx, env)
	}
	// What the work has taken in from the remote is not its own, and must not go into its commit.
	if shared, err := git.output("merge-base", cmp.Or(from.remote.Commit, tip), m.Commit); err == nil && !git.contains(tip, shared) {
		if _, err := (Merge{Checkout: m.Checkout, Branch: from.remote.Name, Commit: shared, Into: m.Into}).Run(ctx, env); err != nil {
			return false, err
		}
	}
	m.SquashMessage = strings.TrimSpace(squashMessage) + "\n"
	return m.Run(ctx, env)
}
