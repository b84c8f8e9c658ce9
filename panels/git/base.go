package git

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// baseFile, in a worktree's git directory, has the full name of the branch that its work
// is meant for, or the commit that it started from if there is no such branch.
const baseFile = "quay-base"

// base is what a task's work is measured from. A branch and its twin, such as main and
// origin/main, count as one: a task may be rebased on either.
type base struct {
	// name is empty if there is none.
	name   string
	commit string
	// local and remote have no Name where that side does not exist.
	local, remote Branch
}

func (b base) commits() []string {
	all := []string{b.commit, b.local.Commit, b.remote.Commit}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(commit string) bool { return commit == "" })
}

// baseNamed takes a branch's short or full name, or a commit's id.
func (r runner) baseNamed(name string) (base, error) {
	short := shortName(name)
	_, bare, _ := strings.Cut(short, "/")
	patterns := []string{localPrefix + short, remotePrefix + short, remotePrefix + "*/" + short}
	if bare != "" {
		patterns = append(patterns, localPrefix+bare)
	}
	near, err := r.branches(patterns...)
	if err != nil {
		return base{}, err
	}
	branch, found := findBranch(near, name)
	b := base{name: branch.Name, commit: branch.Commit}
	switch {
	case !found:
		if b.commit, err = r.commitOf(name); err != nil {
			return base{}, err
		}
		if b.name = name; name == b.commit {
			b.name = name[:12]
		}
	case branch.Remote != "":
		b.remote = branch
		b.local, _ = findBranch(near, localPrefix+branch.Bare())
	case branch.Upstream != "":
		b.local = branch
		if b.remote, found = findBranch(near, remotePrefix+branch.Upstream); !found {
			far, _ := r.branches(remotePrefix + branch.Upstream) // It may be gone.
			b.remote, _ = findBranch(far, remotePrefix+branch.Upstream)
		}
	default:
		b.local = branch
		b.remote, _ = findOnRemote(near, branch.Name)
	}
	// A task's own branch holds all of its work, and would hide it.
	if b.local.Current && b.local.Name != b.name {
		b.local = Branch{}
	}
	return b, nil
}

// into is the bare name of the branch that takes work on b. For a tag or a commit it is the main checkout's.
func (r runner) into(b base) string {
	if name := cmp.Or(b.local.Name, b.remote.Bare()); name != "" {
		return name
	}
	ref, _ := r.output("symbolic-ref", "--quiet", "main-worktree/HEAD")
	return shortName(ref)
}

func (r runner) commitOf(name string) (string, error) {
	commit, err := r.output("rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("this repository has no branch, tag or commit named %.80q", name)
	}
	return commit, nil
}

// baseOf is the base that a worktree remembers. If that is gone, or another tool made the
// worktree, it is the main checkout's branch, or else the repository's default one.
func (r runner) baseOf(p Place) base {
	if !p.IsWorktree() {
		return base{}
	}
	usable := func(name string) (base, bool) {
		if name == "" {
			return base{}, false
		}
		b, err := r.baseNamed(name)
		return b, err == nil && !b.local.Current
	}
	remembered, _ := os.ReadFile(filepath.Join(p.gitDir, baseFile))
	if b, ok := usable(string(remembered)); ok {
		return b
	}
	for _, link := range []string{"main-worktree/HEAD", remotePrefix + "origin/HEAD"} {
		ref, _ := r.output("symbolic-ref", "--quiet", link)
		if b, ok := usable(ref); ok {
			return b
		}
	}
	detached, _ := r.commitOf("main-worktree/HEAD")
	for _, name := range []string{localPrefix + "main", localPrefix + "master", detached} {
		if b, ok := usable(name); ok {
			return b
		}
	}
	return base{}
}

// forkFrom is the last commit that commit shares with any of tips. A merge under way counts as made.
func (r runner) forkFrom(name, commit string, tips ...string) (string, error) {
	sides := []string{commit}
	if merging, err := r.output("rev-parse", "--quiet", "--verify", "MERGE_HEAD"); err == nil {
		sides = append(sides, merging)
	}
	fork := ""
	for _, tip := range tips {
		if shared, err := r.output(append([]string{"merge-base", tip}, sides...)...); err == nil && (fork == "" || r.contains(shared, fork)) {
			fork = shared
		}
	}
	if fork == "" {
		return "", fmt.Errorf("this work has no commit in common with %s", name)
	}
	return fork, nil
}
