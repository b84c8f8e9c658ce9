package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Contents is what a worktree holds that exists nowhere else.
type Contents struct {
	Worktree
	// Uncommitted are the changed and new files, with those whose changes git
	// passes over. Removal deletes them.
	Uncommitted []string
	// Unmerged are the commits that no other local branch has, each as its id
	// and subject. They stay on Branch; with a detached HEAD they are lost.
	Unmerged []string
	// Ignored are the files and folders that git ignores. Removal deletes them.
	Ignored []string
}

// HoldsWork reports whether removal needs the user to confirm a loss.
func (c Contents) HoldsWork() bool { return len(c.Uncommitted)+len(c.Unmerged) > 0 }

// Within reports whether seen lists all of this work.
func (c Contents) Within(seen Contents) bool {
	return within(c.Uncommitted, seen.Uncommitted) && within(c.Unmerged, seen.Unmerged)
}

// Inspect lists what removing the worktree at dir would affect.
func Inspect(ctx context.Context, dir string) (Contents, error) {
	_, contents, err := inspect(ctx, dir)
	return contents, err
}

func inspect(ctx context.Context, dir string) (Place, Contents, error) {
	p := Identify(ctx, dir)
	if !p.IsWorktree() || p.Checkout != canonical(dir) {
		return p, Contents{}, fmt.Errorf("%s is not a linked worktree, so Quay will not remove it", dir)
	}
	// A submodule's commits and stashes are stored with the worktree, and no list below would show them.
	if _, err := os.Stat(filepath.Join(p.gitDir, "modules")); err == nil {
		return p, Contents{}, fmt.Errorf("%s has submodules, whose commits would go with it; push those, then use git worktree remove --force", dir)
	}
	git := inspecting(ctx, p.Checkout).withoutOwnFilters()
	c := Contents{Worktree: Worktree{Dir: p.Checkout}}
	// The options override any setting of the user's that would hide a file.
	entries, err := git.list("status", "-z", "--porcelain", "--no-renames", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=none")
	if err != nil {
		return p, c, err
	}
	for _, entry := range entries {
		if name := entry[len("XY "):]; strings.HasPrefix(entry, "!!") && !isEditedCopy(p, name) {
			c.Ignored = append(c.Ignored, name)
		} else {
			c.Uncommitted = append(c.Uncommitted, name)
		}
	}
	// Nor does status show a change to a file marked assume-unchanged or skip-worktree.
	tracked, err := git.list("ls-files", "-z", "-v", "--stage")
	if err != nil {
		return p, c, err
	}
	for _, entry := range tracked {
		if about, name, _ := strings.Cut(entry, "\t"); strings.ContainsAny(about[:1], "hsS") {
			// A file that is not there, as in a sparse checkout, has no id and holds no work.
			if id, err := git.output("hash-object", "--", name); err == nil && !strings.Contains(about, id) {
				c.Uncommitted = append(c.Uncommitted, name)
			}
		}
	}
	if ref, err := git.output("symbolic-ref", "--quiet", "HEAD"); err == nil {
		c.Branch = strings.TrimPrefix(ref, "refs/heads/")
	}
	if head, unborn := git.head(); unborn == nil {
		c.Unmerged, err = git.lines("rev-list", "--oneline", head, "--not", "--exclude="+c.Branch, "--branches", "--")
	}
	return p, c, err
}

// isEditedCopy reports whether an ignored file, such as .env, differs from the
// main checkout's. One too large for that to be settings is taken for a build's.
func isEditedCopy(p Place, name string) bool {
	const largest = 1 << 20
	var texts [2][]byte
	for i, checkout := range []string{p.Root, p.Checkout} {
		path := filepath.Join(checkout, name)
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
			return false
		}
		texts[i], _ = os.ReadFile(path) // One that cannot be read differs.
	}
	return !bytes.Equal(texts[0], texts[1])
}

// ErrHoldsWork is wrapped by the error of a removal that would affect work the
// user has not been shown.
var ErrHoldsWork = errors.New("it holds work that is not committed or not merged")

// Remove deletes the worktree at dir. It refuses if that holds any uncommitted
// file or unmerged commit beyond those in confirmed, which is what the user
// saw and gave up: an agent may have gone on working since.
//
// The branch stays, unless it was made for this worktree and is fully merged.
func Remove(ctx context.Context, dir string, confirmed Contents) error {
	p, now, err := inspect(ctx, dir)
	if err != nil {
		return err
	}
	if !now.Within(confirmed) {
		return fmt.Errorf("the worktree %s was not removed: %w", filepath.Base(dir), ErrHoldsWork)
	}
	ownBranch, _ := os.ReadFile(filepath.Join(p.gitDir, ownBranchFile))
	git := acting(ctx, p.Root, nil)
	args := []string{"worktree", "remove"}
	// Unforced, git checks once more.
	if len(now.Uncommitted) > 0 {
		args = append(args, "--force")
	}
	if _, err := git.output(append(args, "--", p.Checkout)...); err != nil {
		return err
	}
	if now.Branch != "" && now.Branch == string(ownBranch) && len(now.Unmerged) == 0 {
		_, _ = git.output("branch", "--delete", "--", now.Branch) // git may still see a reason to keep it
	}
	return nil
}

func within(items, allowed []string) bool {
	allowed = slices.Sorted(slices.Values(allowed))
	return !slices.ContainsFunc(items, func(item string) bool {
		_, found := slices.BinarySearch(allowed, item)
		return !found
	})
}
