package git

import (
	"context"
	"os"
	"path/filepath"
)

// CopyWork gives a new worktree the uncommitted changes of the checkout that it was made from, with
// its untracked files and without its ignored ones. They arrive unstaged, and the source does not change.
// If the source is a task's worktree, the copy's work is meant for the same base.
func CopyWork(ctx context.Context, from, to Place, env []string) error {
	if base, err := os.ReadFile(filepath.Join(from.gitDir, baseFile)); err == nil {
		if err := os.WriteFile(filepath.Join(to.gitDir, baseFile), base, 0o600); err != nil {
			return err
		}
	}
	source, discard, err := acting(ctx, from.Checkout, env).withoutHooks().onIndexCopy(from)
	if err != nil {
		return err
	}
	defer discard()
	if _, err := source.output("add", "--all"); err != nil {
		return err
	}
	tree, err := source.output("write-tree")
	if err != nil {
		return err
	}
	target := acting(ctx, to.Checkout, env).withoutHooks()
	if _, err := target.output("read-tree", "--reset", "-u", tree); err != nil {
		return err
	}
	_, err = target.output("reset", "--quiet")
	return err
}
