package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Standing is how a worktree's work stands against its base. It is empty for any other checkout.
type Standing struct {
	// Base names the base, or its twin if that is further on: "main", or "origin/main".
	Base string
	// Ahead counts the commits that the base lacks, and Behind those that the worktree lacks.
	Ahead, Behind int
	// Conflicts would conflict in a merge with the base, uncommitted work included.
	Conflicts []string
	// Unresolved have a conflict now, in a merge or a rebase that is under way.
	Unresolved []string
	// Merged is set once the base has the worktree's commits through a squash or a rebase.
	Merged bool
	// Pushed changes with each push of the branch, and is empty if it is on no remote.
	Pushed string
}

// Reading is one look at a checkout.
type Reading struct {
	Status   Status
	Standing Standing
	// Files are those that Status counts, sorted.
	Files []string

	// refs are the full names of the branches whose moves bear on Standing.
	refs []string
	// commits are those that Standing.Merged was found for, which is too slow to ask at every edit.
	commits []string
}

// Read measures a checkout. It takes no lock and writes nothing. last is the reading before, if there was one.
func Read(ctx context.Context, p Place, last Reading) (Reading, error) {
	git := inspecting(ctx, p.Checkout)
	now := Reading{Status: Status{Branch: git.branch()}}
	if p.Bare {
		return now, nil
	}
	from := git.baseOf(p)
	fork := git.startOf(from)
	untracked, err := now.count(git, p, fork)
	if err != nil || from.name == "" {
		return now, err
	}
	head, err := git.head()
	if err != nil {
		return now, err
	}
	s := &now.Standing
	name, tip := git.furthest(from)
	s.Base = name
	pushed := git.pushed(now.Status.Branch)
	s.Pushed, now.commits = pushed.Commit, append(from.commits(), head)
	for _, branch := range []Branch{from.local, from.remote, pushed} {
		if branch.Name != "" {
			now.refs = append(now.refs, branch.ref())
		}
	}
	counts, err := git.output("rev-list", "--left-right", "--count", head+"..."+tip, "--")
	if ahead, behind, found := strings.Cut(counts, "\t"); found {
		s.Ahead, _ = strconv.Atoi(ahead)
		s.Behind, _ = strconv.Atoi(behind)
	}
	if p.isMidway() {
		s.Unresolved = git.unresolved()
		return now, err
	}
	if s.Merged = last.Standing.Merged; !slices.Equal(now.commits, last.commits) {
		s.Merged = s.Ahead > 0 && s.Behind > 0 && git.anyHasWorkOf(p, from.commits(), head)
	}
	if s.Behind > 0 && len(now.Files) > 0 && !s.Merged {
		s.Conflicts, _ = git.conflictsWith(p, tip, fork, now.Files, untracked) // An old git cannot tell.
	}
	return now, err
}

// furthest is the base itself, unless its twin has all of that and more.
func (r runner) furthest(b base) (name, commit string) {
	for _, twin := range []Branch{b.local, b.remote} {
		if twin.Commit != "" && twin.Commit != b.commit && r.contains(twin.Commit, b.commit) {
			return twin.Name, twin.Commit
		}
	}
	return b.name, b.commit
}

// pushed is the remote's copy of a branch. A pull request from a fork has none, and is known by its ref.
func (r runner) pushed(branch string) Branch {
	copies, _ := r.branches(remotePrefix + "*/" + branch)
	if found, ok := findOnRemote(copies, branch); ok {
		return found
	} else if len(copies) > 0 {
		return copies[0]
	} else if ref, _ := r.output("config", "--get", "branch."+branch+".merge"); strings.HasPrefix(ref, "refs/pull/") {
		return Branch{Name: ref, Commit: ref}
	}
	return Branch{}
}

// unresolved lists the files that git holds as conflicted.
func (r runner) unresolved() (paths []string) {
	entries, _ := r.list("ls-files", "-z", "--unmerged")
	for _, entry := range entries {
		_, path, _ := strings.Cut(entry, "\t")
		paths = append(paths, path)
	}
	return slices.Compact(paths)
}

// conflictsWith tries a merge of tip with the checkout, whose sorted files differ from fork.
func (r runner) conflictsWith(p Place, tip, fork string, files, untracked []string) ([]string, error) {
	trial, discard, err := r.onTrial(p)
	if err != nil {
		return nil, err
	}
	defer discard()
	theirs, err := r.list("diff-tree", "-r", "-z", "--name-only", fork, tip)
	ours := "HEAD"
	// Reading the files is the slow part, and matters only if both sides have changed one.
	if err == nil && len(Shared(files, theirs)) > 0 {
		ours, err = trial.commitOfFiles(p, untracked)
	}
	if err != nil {
		return nil, err
	}
	_, conflicts, err := trial.tryMerge(ours, tip)
	return conflicts, err
}

// Shared returns those of paths that are in sorted.
func Shared(sorted, paths []string) (both []string) {
	for _, path := range paths {
		if _, found := slices.BinarySearch(sorted, path); found {
			both = append(both, path)
		}
	}
	return both
}
