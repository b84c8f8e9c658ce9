package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"quay/panels/git/diff"
)

// Contents is what a worktree holds that exists nowhere else.
type Contents struct {
	Worktree
	// Uncommitted are the changed and new files, with those whose changes git
	// passes over. Removal deletes them.
	Uncommitted []string
	// Unmerged are the commits whose work neither the base nor another local branch has, each as its id
	// and subject. They stay on Branch; with a detached HEAD they are lost.
	Unmerged []string
	// Local are the files and nested repositories that git does not look at, and
	// that nothing could make again, with the commits that only a submodule here has. Removal deletes them.
	Local []string
	// Ignored are build output, and files that the main checkout has too. Removal deletes them.
	Ignored []string
}

// HoldsWork reports whether removal needs the user to confirm a loss.
func (c Contents) HoldsWork() bool { return len(c.Uncommitted)+len(c.Local)+len(c.Unmerged) > 0 }

// Within reports whether seen lists all of this work.
func (c Contents) Within(seen Contents) bool {
	return within(c.Uncommitted, seen.Uncommitted) && within(c.Local, seen.Local) && within(c.Unmerged, seen.Unmerged)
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
	git := inspecting(ctx, p.Checkout)
	c := Contents{Worktree: Worktree{Dir: p.Checkout, Branch: git.onBranch()}}
	if err := c.addFiles(ctx, p, ""); err != nil {
		return p, c, err
	}
	commits, err := git.submoduleCommits(p)
	if c.Local = append(c.Local, commits...); err != nil {
		return p, c, err
	}
	if head, unborn := git.head(); unborn == nil {
		tips := git.baseOf(p).commits()
		c.Unmerged, err = git.lines(slices.Concat([]string{"rev-list", "--oneline", head, "--not"}, tips, []string{"--exclude=" + c.Branch, "--branches", "--"})...)
		if len(c.Unmerged) > 0 && git.anyHasWorkOf(p, tips, head) {
			c.Unmerged = nil
		}
	}
	return p, c, err
}

// addFiles looks through the worktree, or through its submodule at prefix, which ends in a slash.
func (c *Contents) addFiles(ctx context.Context, p Place, prefix string) error {
	git := inspecting(ctx, filepath.Join(p.Checkout, prefix)).withoutOwnFilters()
	// The options override any setting of the user's that would hide a file. What is in a submodule is listed below.
	entries, err := git.list("status", "-z", "--porcelain", "--no-renames", "--untracked-files=all", "--ignored=matching", "--ignore-submodules=dirty")
	if err != nil {
		return err
	}
	recorded, _ := p.recordedCopies() // Without the record, a copy counts as work.
	copies := setOf(recorded)
	for _, entry := range entries {
		switch state, name := entry[:2], prefix+entry[len("XY "):]; {
		case state == "!!":
			if local := irreplaceable(ctx, p, name); len(local) > 0 {
				c.Local = append(c.Local, local...)
			} else {
				c.Ignored = append(c.Ignored, name)
			}
		case state == "??" && copies[name] && isAsInMain(ctx, p, name):
			c.Ignored = append(c.Ignored, name)
		default:
			c.Uncommitted = append(c.Uncommitted, name)
		}
	}
	// Nor does status show a change to a file marked assume-unchanged or skip-worktree.
	tracked, err := git.list("ls-files", "-z", "-v", "--stage")
	for _, entry := range tracked {
		about, name, _ := strings.Cut(entry, "\t")
		if strings.HasPrefix(about[2:], diff.ModeRepository) && isPresent(git.dir, name, ".git") {
			if strings.HasPrefix(Identify(ctx, filepath.Join(git.dir, name)).gitDir, filepath.Join(p.gitDir, "modules")+string(filepath.Separator)) {
				err = errors.Join(err, c.addFiles(ctx, p, prefix+name+"/"))
			} else {
				c.Local = append(c.Local, prefix+name+"/") // Only the id of its commit is tracked.
			}
		} else if strings.ContainsAny(about[:1], "hsS") && isPresent(git.dir, name) { // A sparse checkout lacks most.
			if id, err := git.output("hash-object", "--", name); err == nil && !strings.Contains(about, id) {
				c.Uncommitted = append(c.Uncommitted, prefix+name)
			}
		}
	}
	return err
}

// ErrHoldsWork is wrapped by the error of a removal that would affect work the
// user has not been shown.
var ErrHoldsWork = errors.New("it holds work that is not committed or not merged")

// Remove deletes the worktree at dir. It refuses if that holds any
// work beyond that in confirmed, which is what the user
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
	git := acting(ctx, p.Root, nil).withoutOwnFilters()
	tip, _ := git.tip(now.Branch)
	args := []string{"worktree", "remove"}
	// Unforced, git checks once more, but refuses any worktree with submodules.
	if copies, _ := p.recordedCopies(); len(now.Uncommitted)+len(now.Local) > 0 || slices.ContainsFunc(now.Ignored, setOf(copies).has) || isPresent(p.gitDir, "modules") {
		args = append(args, "--force")
	}
	if _, err := git.output(append(args, "--", p.Checkout)...); err != nil {
		return err
	}
	if still, _ := git.tip(now.Branch); now.Branch != "" && now.Branch == string(ownBranch) && len(now.Unmerged) == 0 && still == tip {
		// By force, as git knows nothing of a squash, or of a base that the main checkout is not on.
		_, _ = git.output("branch", "--delete", "--force", "--", now.Branch) // It may be checked out elsewhere.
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
