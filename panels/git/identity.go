package git

import (
	"context"
	"path/filepath"
	"strings"
)

// Place says which repository, and which checkout of it, a folder is in.
// Its paths are absolute and free of symbolic links.
type Place struct {
	// Root identifies the repository, and is the same from all of its
	// worktrees: the main checkout, or a bare repository's folder. Outside a
	// repository it is the folder itself.
	Root string
	// Checkout is the top of the working tree that holds the folder. It is
	// Root where there is no working tree.
	Checkout string
	// Bare is set in a repository where the folder is in no working tree.
	Bare bool

	gitDir, commonDir string
	// notRepository is git's reason for finding no repository.
	notRepository error
}

// IsRepository reports whether git found a repository there.
func (p Place) IsRepository() bool { return p.gitDir != "" }

// IsWorktree reports whether the checkout is a linked worktree, not the main one.
func (p Place) IsWorktree() bool { return p.gitDir != p.commonDir }

// Name is the repository's name, or the folder's.
func (p Place) Name() string { return strings.TrimSuffix(filepath.Base(p.Root), ".git") }

// Identify finds the place of a folder. It cannot fail: a folder that git does
// not know, or a machine with no git, gives a Place that is no repository.
func Identify(ctx context.Context, dir string) Place {
	dir = canonical(dir)
	// With no working tree, git prints the first two and then fails.
	paths, err := inspecting(ctx, dir).lines("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-toplevel")
	if len(paths) != 2 && len(paths) != 3 {
		return Place{Root: dir, Checkout: dir, notRepository: err}
	}
	p := Place{gitDir: canonical(paths[0]), commonDir: canonical(paths[1]), Bare: len(paths) == 2}
	if p.Bare {
		p.Root = mainFolder(ctx, p.commonDir)
		p.Checkout = p.Root
		return p
	}
	p.Checkout = canonical(paths[2])
	p.Root = p.Checkout
	if p.IsWorktree() {
		p.Root = mainFolder(ctx, p.commonDir)
	}
	return p
}

// mainFolder returns the folder that a repository's git directory belongs to.
func mainFolder(ctx context.Context, commonDir string) string {
	// ".git", or the ".bare" of a folder that holds only worktrees.
	if name := filepath.Base(commonDir); name == ".git" || name == ".bare" {
		return filepath.Dir(commonDir)
	}
	// A submodule's git directory lies elsewhere, and names its checkout.
	if top, err := inspecting(ctx, commonDir).output("--git-dir=.", "config", "--local", "core.worktree"); err == nil {
		if !filepath.IsAbs(top) {
			top = filepath.Join(commonDir, top)
		}
		return canonical(top)
	}
	return commonDir
}

func canonical(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
