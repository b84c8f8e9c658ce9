package git

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"quay/panels/git/diff"
)

// LastCommit is the base that compares a checkout with its own last commit.
const LastCommit = "HEAD"

// Changes is a checkout's work, committed or not, as it stood at one moment.
type Changes struct {
	Checkout string
	// Branch is empty when HEAD is detached, and Head before the first commit.
	Branch, Head string
	// Base is a branch, or LastCommit. The files are compared with the commit
	// where Branch left it, so what has landed on it since does not show.
	Base string
	// Into is the branch that a merge or a pull request goes into: Base without its remote. It is empty if there is none.
	Into string
	// Branches are the repository's other branches, local and remote.
	Branches []string
	// Commits are the subjects of those that Base lacks, newest first.
	Commits []string
	Files   []diff.File
	// Size is that of the diff in bytes, all of which Files holds on to.
	Size int
	// Uncommitted counts the changed and new files that no commit holds, apart from Copied.
	Uncommitted int
	// Pending are those of them that Files accounts for, which is what Commit takes.
	Pending []Pending
	// Copied came in through .worktreeinclude, and are not ignored. Files leaves out those that no commit holds.
	Copied []string
	// Omitted says what Files leaves out, if anything.
	Omitted string
}

// ReadChanges compares the checkout around dir with base. An empty base means
// a worktree's own base, and LastCommit for any other checkout. It
// takes no lock, runs nothing of the repository's, and leaves the index alone.
func ReadChanges(ctx context.Context, dir, base string) (Changes, error) {
	p := Identify(ctx, dir)
	if !p.IsRepository() || p.Bare {
		return Changes{}, fmt.Errorf("%s is not a checkout of a git repository, so it has no changes to show", dir)
	}
	git := inspecting(ctx, p.Checkout)
	c := Changes{Checkout: p.Checkout}
	comparing := git.withoutOwnFilters().withoutHooks()
	var untracked, status []string
	var untrackedErr, statusErr error
	var reading sync.WaitGroup
	reading.Go(func() { untracked, untrackedErr = git.untracked() })
	reading.Go(func() { status, statusErr = comparing.status() })
	fork, err := c.locate(git, p, base)
	copies, copiesErr := pathSet{}, error(nil)
	if p.IsWorktree() {
		copies, copiesErr = git.copies(p, git.base(p))
	}
	if reading.Wait(); cmp.Or(err, untrackedErr, statusErr, copiesErr) != nil {
		return Changes{}, cmp.Or(err, untrackedErr, statusErr, copiesErr)
	}
	shown, stagedCopies := c.sort(status, untracked, copies)
	// Before the diff is taken, so that an edit in between can only stop a commit.
	for i, file := range c.Pending {
		if ctx.Err() != nil {
			return Changes{}, ctx.Err()
		}
		c.Pending[i].Fingerprint = fingerprint(ctx, filepath.Join(p.Checkout, file.Path))
	}
	complete, err := c.compare(comparing, p, fork, shown)
	if err != nil {
		return Changes{}, err
	}
	c.Files = slices.DeleteFunc(c.Files, func(file diff.File) bool { return file.Change == diff.Added && stagedCopies[file.Path] })
	if p.isMidway() {
		c.allowForMerge(git)
	}
	if !complete {
		c.Omitted = fmt.Sprintf("The diff is over %d MiB, so only its first %d files are shown.", maxOutput>>20, len(c.Files))
		inDiff := pathSet{}
		for _, file := range c.Files {
			inDiff[file.Path], inDiff[file.OldPath] = true, true
		}
		c.Pending = slices.DeleteFunc(c.Pending, func(file Pending) bool { return !inDiff[file.Path] })
	}
	return c, nil
}

// allowForMerge marks the conflicts of a merge under way. What the merge brings in from the base
// is not in Files, so it is not counted as uncommitted either, though a commit takes it.
func (c *Changes) allowForMerge(git runner) {
	unresolved, inDiff := setOf(git.unresolved()), pathSet{}
	for i, file := range c.Files {
		if inDiff[file.Path], inDiff[file.OldPath] = true, true; unresolved[file.Path] {
			c.Files[i].Change = diff.Conflicted
		}
	}
	for _, file := range c.Pending {
		if unresolved[file.Path] && !inDiff[file.Path] { // as when one side deleted it
			c.Files = append(c.Files, diff.File{Path: file.Path, OldPath: file.Path, Change: diff.Conflicted})
		} else if !inDiff[file.Path] && c.Uncommitted > 1 { // The merge itself is always still to commit.
			c.Uncommitted--
		}
	}
}

// sort divides what is uncommitted between Pending, Copied and Omitted. It
// returns the untracked files to show, and the copies that only the index has.
func (c *Changes) sort(status, untracked []string, copies pathSet) (shown []string, stagedCopies pathSet) {
	stagedCopies = pathSet{}
	for _, entry := range status {
		// Taking a copy out of git is a change like any other.
		if state, path := entry[:2], entry[len("XY "):]; copies[path] && !strings.Contains(state, "D") {
			c.Copied, stagedCopies[path] = append(c.Copied, path), strings.Contains(state, "A")
		} else {
			c.Pending = append(c.Pending, Pending{Path: path})
		}
	}
	var own []string
	for _, path := range untracked {
		if copies[path] {
			c.Copied = append(c.Copied, path)
		} else {
			own = append(own, path)
		}
	}
	c.Uncommitted, shown = len(c.Pending)+len(own), shownOf(own)
	for _, path := range shown {
		c.Pending = append(c.Pending, Pending{Path: path, Untracked: true})
	}
	if len(shown) < len(own) {
		c.Omitted = fmt.Sprintf("%d untracked paths are left out: nested repositories, and files past the first %d.", len(own)-len(shown), maxNewFiles)
	}
	return shown, stagedCopies
}

// locate fills in the branches and commits, and returns what to compare with.
func (c *Changes) locate(git runner, p Place, name string) (fork string, err error) {
	c.Branch = git.onBranch()
	c.Head, _ = git.head()
	all, _ := git.branches()
	for _, branch := range all {
		if !branch.Current {
			c.Branches = append(c.Branches, branch.Name)
		}
	}
	if c.Base = LastCommit; c.Head == "" {
		return git.emptyTree(), nil
	}
	var from base
	if name == "" {
		from = git.baseOf(p)
	} else if name != LastCommit {
		if from, err = git.baseNamed(name); err != nil {
			return "", err
		}
	}
	if from.name == "" {
		return c.Head, nil
	}
	c.Base, c.Into = from.name, git.into(from)
	if fork, err = git.forkFrom(from.name, c.Head, from.commits()...); err != nil {
		return "", err
	}
	c.Commits, err = git.lines(slices.Concat([]string{"rev-list", "--no-commit-header", "--format=%s", "--max-count=500", c.Head, "--not"}, from.commits(), []string{"--"})...)
	return fork, err
}

// onBranch is the branch that HEAD is on, or "".
func (r runner) onBranch() string {
	ref, _ := r.output("symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, "refs/heads/")
}

// tip is a local branch's last commit.
func (r runner) tip(branch string) (string, error) {
	commit, err := r.output("show-ref", "--verify", "--hash", "refs/heads/"+branch)
	if err != nil {
		return "", fmt.Errorf("this repository has no local branch %.80q with a commit", branch)
	}
	return commit, nil
}

// fork is where commit left a branch. A merge under way counts as made.
func (r runner) fork(branch, commit string) (string, error) {
	tip, err := r.tip(branch)
	if err != nil {
		return "", err
	}
	return r.forkFrom(branch, commit, tip)
}

// status has "XY PATH" for each tracked file that differs from the last commit.
func (r runner) status() ([]string, error) {
	return r.list("status", "-z", "--porcelain", "--no-renames", "--untracked-files=no", "--ignore-submodules=dirty")
}

// edited lists the paths of status.
func (r runner) edited() ([]string, error) {
	entries, err := r.status()
	for i, entry := range entries {
		entries[i] = entry[len("XY "):]
	}
	return entries, err
}
