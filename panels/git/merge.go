package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"quay/panels/git/diff"
)

// Merge asks for one commit of a branch to join another branch.
type Merge struct {
	// Checkout is any checkout of the repository.
	Checkout string
	// Commit is the one that the user looked at: the branch may have moved on.
	Branch, Commit string
	Into           string
}

// Obstacle is the error of a merge that would conflict, or whose target has
// work in progress. Nothing has changed.
type Obstacle struct {
	Merge
	// Dirty is the checkout of the target, if that is what stands in the way.
	Dirty string
	// Files conflict, or are uncommitted in Dirty.
	Files []string
}

func (o *Obstacle) Error() string {
	switch {
	case o.Dirty == "":
		return fmt.Sprintf("Nothing was merged: %s conflicts with %s in %s.", o.Branch, o.Into, someOf(o.Files))
	case len(o.Files) == 0:
		return fmt.Sprintf("Nothing was merged: %s is in the middle of a merge, a rebase or the like, in %s.", o.Into, o.Dirty)
	}
	return fmt.Sprintf("Nothing was merged: the checkout of %s at %s has uncommitted work in %s.", o.Into, o.Dirty, someOf(o.Files))
}

// Job asks an agent to clear the obstacle, and to leave the merge to the user.
func (o *Obstacle) Job() string {
	if o.Dirty == "" {
		return fmt.Sprintf("The branch %[1]s conflicts with %[2]s in %[3]s. In %[4]s, merge %[2]s into %[1]s, resolve the conflicts so that the intent of both sides survives, "+
			"run the tests and commit. Leave %[2]s as it is: I will merge.", o.Branch, o.Into, someOf(o.Files), o.Checkout)
	}
	return fmt.Sprintf("I want to merge %[1]s into %[2]s, but the checkout at %[3]s has work in progress. See what it is with git status, then commit it if it is finished "+
		"or stash it if not, and tell me which. Discard nothing, and do not merge %[1]s: I will.", o.Branch, o.Into, o.Dirty)
}

// someOf names the first few of a list of paths.
func someOf(names []string) string {
	const named = 5
	var shown []string
	for _, name := range names[:min(len(names), named)] {
		shown = append(shown, diff.Visible(name))
	}
	if len(names) > named {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-named)
	}
	return strings.Join(shown, ", ")
}

// Run merges, by fast-forward if it can, and reports whether the target lacked
// anything. The result is worked out in the object store and only then made the
// target's tip, so no checkout ever holds half a merge.
func (m Merge) Run(ctx context.Context, env []string) (changed bool, err error) {
	git := acting(ctx, m.Checkout, env)
	tip, err := git.tip(m.Into)
	if err != nil || git.contains(tip, m.Commit) {
		return false, err
	}
	trees, err := git.worktrees()
	if err != nil {
		return false, err
	}
	// Git takes merge drivers from the .gitattributes of the folder that it runs in. Those of
	// the branch's own checkout are its author's, and could settle a conflict unseen.
	target := acting(ctx, Identify(ctx, m.Checkout).Root, env)
	at := slices.IndexFunc(trees, func(tree Worktree) bool { return tree.Branch == m.Into })
	if at >= 0 {
		target.dir = trees[at].Dir
	}
	merged := m.Commit
	if !git.contains(m.Commit, tip) {
		if merged, err = m.commit(target, tip); err != nil || merged == tip {
			return false, err
		}
	}
	if at < 0 {
		// Unlike update-ref, a fetch refuses a branch that some worktree is rebasing.
		_, err = git.output("fetch", "--quiet", "--no-write-fetch-head", "--no-tags", "--no-recurse-submodules", ".", merged+":refs/heads/"+m.Into)
		return err == nil, err
	}
	if err := m.checkClean(target, tip, merged); err != nil {
		return false, err
	}
	// If the target has moved since, this is no fast-forward and git refuses.
	_, err = target.withConfig("branch."+m.Into+".mergeOptions", "").output("merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", merged)
	return err == nil, err
}

func (r runner) contains(descendant, ancestor string) bool {
	_, err := r.output("merge-base", "--is-ancestor", ancestor, descendant)
	return err == nil
}

// commit makes the merge commit, on no branch. It returns tip if the merge
// would add nothing, as after a squashed pull request.
func (m Merge) commit(git runner, tip string) (string, error) {
	fields, err := git.list("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", tip, m.Commit)
	switch {
	case err != nil && len(fields) > 0:
		return "", &Obstacle{Merge: m, Files: fields[1:]}
	case err != nil:
		return "", fmt.Errorf("nothing was merged (merging needs git 2.38 or later): %w", err)
	}
	if tree, _ := git.output("rev-parse", tip+"^{tree}"); tree == fields[0] {
		return tip, nil
	}
	args := []string{"commit-tree", fields[0], "-p", tip, "-p", m.Commit, "-m", fmt.Sprintf("Merge branch '%s' into %s", m.Branch, m.Into)}
	if signs, _ := git.output("config", "--type=bool", "--get", "commit.gpgSign"); signs == "true" {
		args = append(args, "--gpg-sign") // commit-tree does not read the setting
	}
	return git.withIdentity().output(args...)
}

// checkClean refuses a target with uncommitted edits, an operation under way, or
// a file of its own where the merge would put one.
func (m Merge) checkClean(target runner, tip, merged string) error {
	files, err := target.edited()
	if err != nil {
		return err
	}
	arriving, err := target.list("diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", tip, merged)
	if err != nil {
		return err
	}
	for _, name := range arriving {
		if info, err := os.Lstat(filepath.Join(target.dir, name)); err == nil && !info.IsDir() && !target.tracksInAnyCase(name) {
			files = append(files, name)
		}
	}
	if len(files) > 0 || Identify(target.ctx, target.dir).isMidway() {
		return &Obstacle{Merge: m, Dirty: target.dir, Files: files}
	}
	return nil
}

// tracksInAnyCase lets Readme become README where the file system ignores case.
func (r runner) tracksInAnyCase(name string) bool {
	_, err := r.output("ls-files", "--error-unmatch", "--", ":(icase,literal)"+name)
	return err == nil
}

// isMidway reports whether git has stopped in the middle of an operation there.
func (p Place) isMidway() bool {
	return slices.ContainsFunc([]string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(p.gitDir, name))
		return err == nil
	})
}

// IsMerged reports whether a local branch holds a commit.
func IsMerged(ctx context.Context, dir, commit, branch string) bool {
	return inspecting(ctx, dir).contains("refs/heads/"+branch, commit)
}
