package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// includeFile lists, in the syntax of .gitignore, untracked files such as .env
// that a checkout needs in order to work.
const includeFile = ".worktreeinclude"

// copiedFile, in a worktree's git directory, names the files that were copied
// into it, each followed by a NUL. They are often secrets, which no rule of the
// worktree's own need ignore, so Quay commits none of them.
const copiedFile = "quay-copied"

// pathSet is a set of paths from the top of a checkout.
type pathSet map[string]bool

func setOf(paths []string) pathSet {
	set := make(pathSet, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}

func (s pathSet) has(path string) bool { return s[path] }

// copyIncluded copies into a new worktree what includeFile names in source.
func copyIncluded(ctx context.Context, source, tree Place) error {
	var names []string
	if _, err := os.Stat(filepath.Join(source.Checkout, includeFile)); err == nil && !source.Bare {
		if names, err = inspecting(ctx, source.Checkout).list("ls-files", "-z", "--others", "--ignored", "--exclude-from="+includeFile); err != nil {
			return err
		}
	}
	// A Root keeps a link on the new branch from leading a copy out of the worktree.
	to, err := os.OpenRoot(tree.Checkout)
	if err != nil {
		return err
	}
	defer to.Close()
	// What the branch itself tracks under that name stays.
	names = slices.DeleteFunc(names, func(name string) bool {
		_, err := to.Lstat(filepath.Clean(name))
		return err == nil
	})
	// The record comes first, so that a crash leaves no copy that it lacks.
	if err := os.WriteFile(filepath.Join(tree.gitDir, copiedFile), []byte(nulTerminated(names)), 0o600); err != nil {
		return err
	}
	var firstErr error
	for _, name := range names {
		if err := copyFile(filepath.Join(source.Checkout, name), to, filepath.Clean(name)); err != nil && firstErr == nil {
			firstErr = fmt.Errorf("cannot copy %s, which %s names: %w", name, includeFile, err)
		}
	}
	return firstErr
}

func (p Place) recordedCopies() ([]string, error) {
	record, err := os.ReadFile(filepath.Join(p.gitDir, copiedFile))
	return nulFields(string(record)), err
}

// copies are the files that were copied into a worktree. One that the commit
// base holds has become the project's own, and is none.
func (r runner) copies(p Place, base string) (pathSet, error) {
	if !p.IsWorktree() {
		return pathSet{}, nil
	}
	names, err := p.recordedCopies()
	if errors.Is(err, fs.ErrNotExist) {
		names, err = r.possibleCopies()
	}
	copies := setOf(names)
	if err != nil || len(copies) == 0 {
		return copies, err
	}
	tracked, err := r.list("ls-tree", "-r", "-z", "--name-only", base)
	for _, name := range tracked {
		delete(copies, name)
	}
	return copies, err
}

// possibleCopies stands in for the record of a worktree that has none. Any
// checkout may have been its source, so the patterns of each count.
func (r runner) possibleCopies() (names []string, err error) {
	trees, err := r.worktrees()
	if err != nil {
		return nil, err
	}
	tried := map[string]bool{}
	for _, tree := range trees {
		path := filepath.Join(tree.Dir, includeFile)
		if patterns, err := os.ReadFile(path); err == nil && !tried[string(patterns)] {
			tried[string(patterns)] = true
			matching, err := r.list("ls-files", "-z", "--cached", "--others", "--ignored", "--exclude-from="+path)
			if err != nil {
				return nil, err
			}
			names = append(names, matching...)
		}
	}
	return names, nil
}

// ignoring keeps a hook's `git add --all` off some files. r must be on an index copy, beside which the rules are written.
func (r runner) ignoring(names []string) (runner, error) {
	if len(names) == 0 {
		return r, nil
	}
	// The new file takes the place of the user's own, so it begins with that.
	own, err := r.output("config", "--type=path", "--get", "core.excludesFile")
	if err != nil {
		own = filepath.Join(cmp.Or(r.variable("XDG_CONFIG_HOME"), filepath.Join(r.variable("HOME"), ".config")), "git", "ignore")
	} else if !filepath.IsAbs(own) {
		own = filepath.Join(r.dir, own)
	}
	rules, _ := os.ReadFile(own) // Most users have none.
	for _, name := range names {
		rules = append(rules, "\n/"+literalPattern.Replace(name)...)
	}
	path := r.index + ".ignore"
	return r.withConfig("core.excludesFile", path), os.WriteFile(path, rules, 0o600)
}

var literalPattern = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?", "\r", "?")

func copyFile(from string, to *os.Root, name string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if err := to.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return to.Symlink(target, name)
	}
	if !info.Mode().IsRegular() {
		return nil // a nested repository
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := to.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
