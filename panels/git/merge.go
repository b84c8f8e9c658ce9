package git

import (
	"cmp"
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
	// KeepMainLine makes a merge commit if the branch has merges of its own. A fast-forward over
	// one from the target would make the branch's commits the target's main line.
	KeepMainLine bool
	// SquashMessage, if set, is the message of one ordinary commit that takes the merge's place.
	SquashMessage string
}

// Obstacle is the error of a merge that would conflict, or whose target has
// work in progress. Nothing has changed.
type Obstacle struct {
	Merge
	// Dirty is the checkout of the target, if that is what stands in the way.
	Dirty string
	// Files conflict, or are uncommitted in Dirty.
	Files []string
	// Revives is set if git would see no conflict in Files, but would keep work there that the branch has taken back.
	Revives bool
}

func (o *Obstacle) Error() string {
	switch {
	case o.Revives:
		return fmt.Sprintf("Nothing was merged: %s has earlier work of %s in %s, and a merge would keep what the task has since taken back.", o.Into, o.Branch, SomeOf(o.Files))
	case o.Dirty == "":
		return fmt.Sprintf("Nothing was merged: %s conflicts with %s in %s.", o.Branch, o.Into, SomeOf(o.Files))
	case len(o.Files) == 0:
		return fmt.Sprintf("Nothing was merged: %s is in the middle of a merge, a rebase or the like, in %s.", o.Into, o.Dirty)
	}
	return fmt.Sprintf("Nothing was merged: the checkout of %s at %s has uncommitted work in %s.", o.Into, o.Dirty, SomeOf(o.Files))
}

// Job asks an agent to clear the obstacle, and to leave the merge to the user.
func (o *Obstacle) Job() string {
	if o.Revives {
		return fmt.Sprintf("%[2]s has earlier work of the branch %[1]s, some of which the branch later took back, in %[3]s. In %[4]s, commit any uncommitted work and merge %[2]s into %[1]s. "+
			"Git will bring that work back without a conflict, so take it out again, run the tests and commit. Leave %[2]s as it is: I will merge.", o.Branch, o.Into, SomeOf(o.Files), o.Checkout)
	}
	if o.Dirty == "" {
		return fmt.Sprintf("The branch %[1]s conflicts with %[2]s in %[3]s. In %[4]s, merge %[2]s into %[1]s, resolve the conflicts so that the intent of both sides survives, "+
			"run the tests and commit. Commit any uncommitted work first, and carry on a merge that is under way. Leave %[2]s as it is: I will merge.", o.Branch, o.Into, SomeOf(o.Files), o.Checkout)
	}
	return fmt.Sprintf("I want to merge %[1]s into %[2]s, but the checkout at %[3]s has work in progress. See what it is with git status, then commit it if it is finished "+
		"or stash it if not, and tell me which. Discard nothing, and do not merge %[1]s: I will.", o.Branch, o.Into, o.Dirty)
}

// SomeOf names the first few of a list of paths.
func SomeOf(names []string) string {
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
// anything. The result is first worked out in the object store, so no checkout
// is touched for a merge that would conflict.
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
	result, forward := m.Commit, m.SquashMessage == "" && git.contains(m.Commit, tip)
	if forward && m.KeepMainLine {
		merges, _ := git.output("rev-list", "--merges", "--max-count=1", m.Commit, "--not", tip, "--")
		forward = merges == ""
	}
	if !forward {
		if result, err = m.tree(target, tip); err != nil {
			return false, err
		}
		// As after a squashed pull request.
		if tree, _ := git.output("rev-parse", tip+"^{tree}"); tree == result {
			return false, nil
		}
	}
	switch {
	case at >= 0:
		if err = m.checkClean(target, tip, result); err == nil {
			err = m.mergeIn(target, forward, result)
		}
	case forward:
		// Unlike update-ref, a fetch refuses a branch that some worktree is rebasing.
		_, err = git.output("fetch", "--quiet", "--no-write-fetch-head", "--no-tags", "--no-recurse-submodules", ".", m.Commit+":refs/heads/"+m.Into)
	default:
		err = m.mergeAside(target, result)
	}
	return err == nil, err
}

// mergeIn runs `git merge`, and so the user's hooks, in a clean checkout of the target.
func (m Merge) mergeIn(target runner, forward bool, result string) error {
	how := "--no-ff"
	if forward {
		how = "--ff-only"
	}
	target = target.withIdentity().withConfig("branch."+m.Into+".mergeOptions", "")
	options := []string{how, "--no-edit", "--message", fmt.Sprintf("Merge branch '%s' into %s", m.Branch, m.Into)}
	if m.SquashMessage != "" {
		options = []string{"--squash", "--ff"} // It refuses a merge.ff of false.
	}
	_, err := target.output(slices.Concat([]string{"merge", "--quiet", "--no-autostash", "--no-overwrite-ignore"}, options, []string{m.Commit})...)
	squashed := err == nil && m.SquashMessage != ""
	if squashed {
		err = target.commit(m.SquashMessage)
	}
	if err == nil {
		return nil
	}
	// Git's advice is for a merge that is left under way.
	reason, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(err.Error(), "git merge failed: "), "git commit failed: "), "Not committing merge;")
	reason = cmp.Or(strings.TrimSpace(reason), "a hook refused it")
	if merging, _ := target.output("rev-parse", "--quiet", "--verify", "MERGE_HEAD"); squashed || merging == m.Commit {
		kept, err := target.withoutHooks().abortMerge(result)
		if err != nil {
			return fmt.Errorf("the merge was refused (%s), and is still under way in %s: %w", reason, target.dir, err)
		} else if kept != "" {
			reason += fmt.Sprintf("\nWhat was staged or edited in the merged files meanwhile was undone with it, and is kept in the commit %.12s.", kept)
		}
	}
	return fmt.Errorf("nothing was merged: %s", reason)
}

// abortMerge undoes a merge or a squash that was to give the tree result. Git alone would drop
// what has been staged since, and give up if a hook has rewritten a merged file.
// Either could be someone's work, so it returns a commit that keeps them.
func (r runner) abortMerge(result string) (kept string, err error) {
	// With conflicts there is no tree, and no hook has run.
	if staged, conflicts := r.output("write-tree"); staged == result || conflicts != nil {
		if _, err := r.output("reset", "--quiet", "--merge"); err == nil {
			return "", nil
		}
	}
	if kept, err = r.output("stash", "create"); err != nil {
		return "", err
	}
	merged, err := r.output("diff-index", "--cached", "-z", "--name-only", "--diff-filter=d", "HEAD", "--")
	if err == nil {
		_, err = r.given(merged).output("checkout-index", "--force", "--index", "-z", "--stdin")
	}
	if err == nil {
		_, err = r.output("reset", "--quiet", "--merge")
	}
	return kept, err
}

// MergeFolderPrefix begins the name of a worktree that lasts only as long as a merge.
const MergeFolderPrefix = "quay-merge-"

// mergeAside checks the target out for as long as the merge takes, since hooks expect its files.
func (m Merge) mergeAside(root runner, result string) error {
	// The hooks may lie in a folder of the main checkout that is not tracked.
	hooks, err := root.output("rev-parse", "--path-format=absolute", "--git-path", "hooks")
	if err != nil {
		return err
	}
	aside := root.withConfig("core.hooksPath", hooks)
	if aside.dir, err = os.MkdirTemp("", MergeFolderPrefix); err != nil {
		return err
	}
	defer DropScratch(root.dir, aside.dir) //nolint:errcheck // What stays is listed among the worktrees.
	if err := root.withoutHooks().addWorktree(aside.dir, m.Into); err != nil {
		return err
	}
	return m.mergeIn(aside, false, result)
}

func (r runner) contains(descendant, ancestor string) bool {
	_, err := r.output("merge-base", "--is-ancestor", ancestor, descendant)
	return err == nil
}

// tree works out the files that the merge would give.
func (m Merge) tree(git runner, tip string) (string, error) {
	tree, conflicts, err := git.tryMerge(tip, m.Commit)
	switch {
	case len(conflicts) > 0:
		return "", &Obstacle{Merge: m, Files: conflicts}
	case err != nil:
		return "", fmt.Errorf("nothing was merged (merging needs git 2.38 or later): %w", err)
	}
	return tree, nil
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

// IsMerged reports whether a branch or its remote twin has a commit's work, by a merge, a squash or a rebase.
func IsMerged(ctx context.Context, dir, commit, branch string) bool {
	git := inspecting(ctx, dir)
	into, err := git.baseNamed(localPrefix + branch)
	return err == nil && git.anyHasWorkOf(Identify(ctx, dir), into.commits(), commit)
}
