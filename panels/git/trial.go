package git

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A trial is a runner that may write objects, as they do not reach the repository.
type trial struct{ runner }

// onTrial begins one, for trying merges unasked. The objects that it writes go to a
// folder that discard deletes, and no merge driver of the repository's own runs.
func (r runner) onTrial(p Place) (_ trial, discard func(), err error) {
	objects, err := os.MkdirTemp("", "quay-objects-")
	if err != nil {
		return trial{}, nil, err
	}
	r = r.withoutOwnFilters().withoutHooks()
	for _, driver := range r.ownSettings(`^merge\..*\.driver$`) {
		r = r.withConfig(driver.Key, "git merge-file %A %O %B")
	}
	own := filepath.Join(p.commonDir, "objects")
	if strings.ContainsRune(own, os.PathListSeparator) {
		own = strconv.Quote(own)
	}
	r.env = append(slices.Clip(r.env), "GIT_OBJECT_DIRECTORY="+objects, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+own)
	return trial{r}, func() { os.RemoveAll(objects) }, nil
}

// tryMerge gives the tree of a merge, and the files that conflict in it. It touches no checkout.
func (r runner) tryMerge(ours, theirs string) (tree string, conflicts []string, err error) {
	fields, err := r.list("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs)
	switch {
	case len(fields) == 0:
		return "", nil, err
	case len(fields) == 1 && err != nil: // Some conflicts, such as that of a split folder, are of no one file.
		return fields[0], []string{"a renamed folder"}, nil
	}
	return fields[0], fields[1:], nil
}

// commitOfFiles is a commit on top of HEAD that has a checkout's files as they are now.
func (r trial) commitOfFiles(p Place, untracked []string) (string, error) {
	aside, discard, err := r.onIndexCopy(p)
	if err != nil {
		return "", err
	}
	defer discard()
	if _, err := aside.stage("HEAD", func(string) bool { return true }, untracked); err != nil {
		return "", err
	}
	tree, err := aside.output("write-tree")
	if err != nil {
		return "", err
	}
	return r.withIdentity().output("commit-tree", "--no-gpg-sign", "-p", "HEAD", "-m", "Trial", tree)
}

// maxSquashTrials bounds the commits of a base that are tried as the one that a squash made.
const maxSquashTrials = 30

// hasWorkOf reports whether tip has the changes of commit, by a merge, a squash or a
// rebase, even if the same lines have been changed again since.
func (r trial) hasWorkOf(tip, commit string) bool {
	fork, err := r.output("merge-base", tip, commit)
	if err != nil || r.contains(tip, commit) {
		return err == nil
	}
	files, _ := r.list("diff-tree", "-r", "-z", "--name-only", fork, commit)
	if len(files) == 0 {
		return false // Commits that cancel out are in no squash.
	}
	args := []string{"--literal-pathspecs", "rev-list", "--no-commit-header", "--format=%H %T", "--first-parent", "--reverse", fork + ".." + tip, "--"}
	touching, _ := r.lines(append(args, files[:min(len(files), 50)]...)...)
	if len(touching) > maxSquashTrials {
		touching = slices.Delete(touching, maxSquashTrials/2, len(touching)-maxSquashTrials/2)
	}
	if len(touching) > 0 {
		// The last commits of a rebase may only take back what the first ones did to other files.
		last, _ := r.lines("rev-list", "--no-commit-header", "--format=%H %T", "--max-count=1", tip, "--")
		touching = slices.Compact(append(touching, last...))
	}
	return slices.ContainsFunc(touching, func(line string) bool {
		candidate, tree, _ := strings.Cut(line, " ")
		merged, conflicts, _ := r.tryMerge(candidate, commit)
		return merged == tree && len(conflicts) == 0 && len(r.takenBack(tree, fork, commit)) == 0
	})
}

// takenBack lists the files in which tree still has work that a branch did after fork and took back before commit.
// A merge compares only a branch's two ends, so it keeps such work if a squash or a rebase has brought it in meanwhile.
func (r trial) takenBack(tree, fork, commit string) []string {
	earlier, _ := r.lines("rev-list", "--ancestry-path", "--max-count="+strconv.Itoa(maxSquashTrials), commit+"^@", "--not", fork, "--")
	if len(earlier) > 0 {
		r.runner = r.withIdentity()
	}
	for _, from := range earlier {
		// With that parent, the merge takes what the branch has done since.
		side, _ := r.output("commit-tree", "--no-gpg-sign", "-p", from, "-m", "Trial", tree)
		if merged, conflicts, err := r.tryMerge(side, commit); err == nil && len(conflicts) == 0 && merged != tree {
			files, _ := r.list("diff-tree", "-r", "-z", "--name-only", tree, merged)
			return files
		}
	}
	return nil
}

// revivedByMerge is takenBack for a clean merge of tip and commit.
func (r runner) revivedByMerge(p Place, tip, commit string) ([]string, error) {
	fork, unrelated := r.output("merge-base", tip, commit)
	if unrelated != nil || fork == tip {
		return nil, nil
	}
	trial, discard, err := r.onTrial(p)
	if err != nil {
		return nil, err
	}
	defer discard()
	if tree, conflicts, err := trial.tryMerge(tip, commit); err == nil && len(conflicts) == 0 {
		return trial.takenBack(tree, fork, commit), nil
	}
	return nil, nil // The merge itself says what is wrong.
}

// anyHasWorkOf is hasWorkOf for several tips, on a trial of its own.
func (r runner) anyHasWorkOf(p Place, tips []string, commit string) bool {
	trial, discard, err := r.onTrial(p)
	if err != nil {
		return false
	}
	defer discard()
	return slices.ContainsFunc(tips, func(tip string) bool { return trial.hasWorkOf(tip, commit) })
}
