package git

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
	// Branches are the repository's other local branches.
	Branches []string
	// Commits are the subjects of those that Base lacks, newest first.
	Commits []string
	Files   []diff.File
	// Uncommitted counts the changed and new files that no commit holds.
	Uncommitted int
	// Omitted says what Files leaves out, if anything.
	Omitted string
}

// ReadChanges compares the checkout around dir with base. An empty base means
// the main checkout's branch for a worktree, and LastCommit for any other. It
// takes no lock, runs nothing of the repository's, and leaves the index alone.
func ReadChanges(ctx context.Context, dir, base string) (Changes, error) {
	p := Identify(ctx, dir)
	if !p.IsRepository() || p.Bare {
		return Changes{}, fmt.Errorf("%s is not a checkout of a git repository, so it has no changes to show", dir)
	}
	git := inspecting(ctx, p.Checkout)
	c := Changes{Checkout: p.Checkout}
	var untracked []string
	var untrackedErr error
	var reading sync.WaitGroup
	defer reading.Wait()
	reading.Go(func() { untracked, untrackedErr = git.untracked() })
	fork, err := c.locate(git, p, base)
	if err != nil {
		return Changes{}, err
	}
	comparing := git.withoutOwnFilters().withoutHooks()
	if reading.Wait(); untrackedErr != nil {
		return Changes{}, untrackedErr
	}
	shown := shownOf(untracked)
	if len(shown) < len(untracked) {
		c.Omitted = fmt.Sprintf("%d untracked paths are left out: nested repositories, and files past the first %d.", len(untracked)-len(shown), maxNewFiles)
	}
	var edited []string
	var editedErr error
	if fork != c.Head {
		reading.Go(func() { edited, editedErr = comparing.edited() })
	}
	files, complete, err := comparing.compare(p, fork, shown)
	if reading.Wait(); err != nil || editedErr != nil {
		return Changes{}, cmp.Or(err, editedErr)
	}
	if c.Files, c.Uncommitted = files, len(edited)+len(untracked); fork == c.Head {
		c.Uncommitted = len(files) + len(untracked) - len(shown)
	}
	if !complete {
		c.Omitted = fmt.Sprintf("The diff is over %d MiB, so only its first %d files are shown.", maxOutput>>20, len(files))
	}
	return c, nil
}

// locate fills in the branches and commits, and returns what to compare with.
func (c *Changes) locate(git runner, p Place, base string) (fork string, err error) {
	c.Branch = git.onBranch()
	c.Head, _ = git.head()
	c.Branches, _ = git.lines("for-each-ref", "--format=%(refname:lstrip=2)", "--sort=-committerdate", "refs/heads")
	c.Branches = slices.DeleteFunc(c.Branches, func(branch string) bool { return branch == c.Branch })
	if base == "" && p.IsWorktree() {
		if main := inspecting(git.ctx, p.commonDir).onBranch(); slices.Contains(c.Branches, main) {
			base = main
		}
	}
	if c.Base = cmp.Or(base, LastCommit); c.Head == "" {
		c.Base = LastCommit
		return git.output("hash-object", "-t", "tree", "--stdin")
	} else if c.Base == LastCommit {
		return c.Head, nil
	}
	if fork, err = git.fork(c.Base, c.Head); err != nil {
		return "", err
	}
	c.Commits, err = git.lines("rev-list", "--no-commit-header", "--format=%s", "--max-count=500", "refs/heads/"+c.Base+".."+c.Head, "--")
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
	args := []string{"merge-base", tip, commit}
	if merging, err := r.output("rev-parse", "--quiet", "--verify", "MERGE_HEAD"); err == nil {
		args = append(args, merging)
	}
	fork, err := r.output(args...)
	if err != nil {
		return "", fmt.Errorf("this work has no commit in common with %s", branch)
	}
	return fork, nil
}

// edited lists the tracked files that differ from the last commit.
func (r runner) edited() ([]string, error) {
	entries, err := r.list("status", "-z", "--porcelain", "--no-renames", "--untracked-files=no", "--ignore-submodules=dirty")
	for i, entry := range entries {
		entries[i] = entry[len("XY "):]
	}
	return entries, err
}

// Past bigFile a file counts as binary, and git does not load it.
const bigFile = "16m"

// announce returns a runner that knows the untracked files, from a copy of the
// index, so that git pairs a moved file with its old self.
func (r runner) announce(p Place, untracked []string) (_ runner, discard func(), err error) {
	if r, discard, err = r.onIndexCopy(p); err != nil {
		return r, nil, err
	}
	announcing := r.given(strings.Join(untracked, "\x00"))
	announcing.env = append(announcing.env, "GIT_LITERAL_PATHSPECS=1")
	if _, err := announcing.output("add", "--intent-to-add", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul"); err != nil {
		discard()
		return r, nil, err
	}
	return r, discard, nil
}

// compare diffs the working tree, with its untracked files, against a commit.
func (r runner) compare(p Place, commit string, untracked []string) (files []diff.File, complete bool, err error) {
	if len(untracked) > 0 {
		var discard func()
		if r, discard, err = r.announce(p, untracked); err != nil {
			return nil, false, err
		}
		defer discard()
	}
	patch, err := r.withConfig("core.bigFileThreshold", bigFile).withConfig("core.quotePath", "true").output(
		"diff-index", "--patch", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty", commit, "--")
	complete = !errors.Is(err, errTooMuchOutput)
	if !complete {
		patch = patch[:strings.LastIndex(patch, "\ndiff --git ")+1]
	} else if err != nil {
		return nil, false, err
	}
	files, err = diff.Parse(patch)
	return files, complete, err
}

// onIndexCopy returns a runner that can stage things without the checkout's own index changing.
func (r runner) onIndexCopy(p Place) (_ runner, discard func(), err error) {
	folder, err := os.MkdirTemp("", "quay-index-")
	if err != nil {
		return r, nil, err
	}
	r.index, discard = filepath.Join(folder, "index"), func() { os.RemoveAll(folder) }
	if err := copyIndex(filepath.Join(p.gitDir, "index"), r.index); err != nil {
		discard()
		return r, nil, err
	}
	return r.withConfig("core.splitIndex", "false"), discard, nil
}

// copyIndex keeps the file's time, by which git knows the entries that it cannot trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	index, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return cmp.Or(os.WriteFile(to, index, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
