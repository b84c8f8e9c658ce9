package git

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
)

// copySubmodules checks out, in r's new checkout, the submodules that are checked out in source. Each
// is cloned from source's, which takes no network and finds commits that were never pushed.
func (r runner) copySubmodules(source string) (err error) {
	if !isPresent(r.dir, ".gitmodules") {
		return nil
	}
	entries, _ := r.list("config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`) // It fails if there are none.
	for _, entry := range entries {
		key, path, _ := strings.Cut(entry, "\n")
		if !filepath.IsLocal(path) || !isPresent(source, path, ".git") || !isPresent(r.dir, path) {
			continue
		}
		if failure := r.copySubmodule(strings.TrimSuffix(key, "path")+"url", path, filepath.Join(source, path)); failure != nil {
			err = errors.Join(err, fmt.Errorf("the submodule %s is not checked out: %w", path, failure))
		}
	}
	return err
}

func (r runner) copySubmodule(urlKey, path, source string) error {
	only := ":(literal)" + path
	if _, err := r.output("submodule", "--quiet", "init", "--", only); err != nil {
		return err
	}
	url, err := r.output("config", "--get", urlKey)
	if err != nil {
		return err
	}
	update := []string{"submodule", "--quiet", "update", "--checkout", "--", only}
	_, err = r.withConfig(urlKey, source).withConfig("protocol.file.allow", "always").output(update...)
	if !isPresent(r.dir, path, ".git") {
		return err
	}
	inner := r
	inner.dir = filepath.Join(r.dir, path)
	// From here on it is as if it had been cloned from its real remote.
	const remotes = remotePrefix + "origin/*"
	_, fetchErr := inner.withConfig("protocol.file.allow", "always").output("fetch", "--quiet", "--prune", "--no-recurse-submodules", "--", source, "+"+remotes+":"+remotes)
	_, urlErr := inner.output("config", "remote.origin.url", url)
	if err != nil { // This branch wants a commit that source lacks.
		_, err = r.output(update...)
	}
	if err = errors.Join(err, fetchErr, urlErr); err != nil {
		return err
	}
	return inner.copySubmodules(source)
}

// submoduleCommits lists the commits and stashes that only a worktree's submodules have. Git
// stores those with the worktree, even after a submodule's folder is gone.
func (r runner) submoduleCommits(p Place) (only []string, err error) {
	modules := filepath.Join(p.gitDir, "modules")
	if !isPresent(modules) {
		return nil, nil
	}
	err = filepath.WalkDir(modules, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if parent := filepath.Dir(dir); isGitDir(parent) && parent != p.gitDir && entry.Name() != "modules" {
			return fs.SkipDir
		} else if !isGitDir(dir) {
			return nil
		}
		name, _ := filepath.Rel(modules, dir)
		commits, err := r.lines("--git-dir="+dir, "--work-tree=.", "rev-list", "--no-commit-header", "--format=%H %s", "--all", "--not", "--remotes")
		if err != nil || len(commits) == 0 {
			return err
		}
		// A line comes back as "ID missing" for a commit that the main checkout's submodule lacks, and empty for the rest.
		answers, failed := r.given(strings.Join(commits, "\n")).output("--git-dir="+filepath.Join(p.commonDir, "modules", name), "--work-tree=.", "cat-file", "--batch-check=%(rest)")
		for _, commit := range commits {
			if id, subject, _ := strings.Cut(commit, " "); failed != nil || strings.Contains(answers, id+" missing") {
				only = append(only, fmt.Sprintf("%s: the commit %.7s %s", filepath.ToSlash(name), id, subject))
			}
		}
		return nil
	})
	return only, err
}

func isGitDir(dir string) bool { return isPresent(dir, "HEAD") && isPresent(dir, "objects") }
