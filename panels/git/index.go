package git

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// onIndexCopy returns a runner that can stage things without the checkout's own index changing.
func (r runner) onIndexCopy(p Place) (_ runner, discard func(), err error) {
	folder, err := os.MkdirTemp("", "quay-index-")
	if err != nil {
		return r, nil, err
	}
	r.index, discard = filepath.Join(folder, "index"), func() { os.RemoveAll(folder) }
	if err := copyIndex(filepath.Join(p.gitDir, "index"), r.index); err != nil {
		discard()
		return r, nil, err
	}
	// Git 2.39 crashes when a file outside the cone is added to a sparse index.
	return r.withConfig("core.splitIndex", "false").withConfig("index.sparse", "false"), discard, nil
}

// copyIndex keeps the file's time, by which git knows the entries that it cannot trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	index, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return cmp.Or(os.WriteFile(to, index, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// announce returns a runner that knows the untracked files, from a copy of the
// index, so that git pairs a moved file with its old self.
func (r runner) announce(p Place, untracked []string) (_ runner, discard func(), err error) {
	if r, discard, err = r.onIndexCopy(p); err != nil {
		return r, nil, err
	}
	announcing := r.given(strings.Join(untracked, "\x00"))
	announcing.env = append(announcing.env, "GIT_LITERAL_PATHSPECS=1")
	if _, err := announcing.output("add", "--intent-to-add", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul"); err != nil {
		discard()
		return r, nil, err
	}
	return r, discard, nil
}

// stage makes the index hold the working tree's version of the tracked files that
// take accepts and of untracked, and parent's version of the rest. It returns those
// of the rest that had been staged. It refuses unresolved conflicts, which staging would declare resolved.
func (r runner) stage(parent string, take func(path string) bool, untracked []string) (left []string, err error) {
	fields, err := r.list("diff-files", "-z", "--name-status", "--ignore-submodules=dirty")
	if err != nil {
		return nil, err
	}
	var conflicted, deleted, present []string
	for entry := range slices.Chunk(fields, 2) {
		switch status, path := entry[0], entry[len(entry)-1]; {
		case status == "U":
			conflicted = append(conflicted, path)
		case take(path) && status == "D":
			deleted = append(deleted, path)
		case take(path):
			present = append(present, path)
		}
	}
	if len(conflicted) > 0 {
		return nil, fmt.Errorf("a conflict is unresolved in %s; resolve it and mark it with `git add`", SomeOf(conflicted))
	}
	if left, err = r.unstage(parent, func(path string) bool { return !take(path) }); err != nil {
		return nil, err
	}
	for _, path := range untracked {
		present = append(present, strings.TrimSuffix(path, "/")) // as a nested repository ends
	}
	if _, err = r.given(nulTerminated(deleted)).output("update-index", "--force-remove", "-z", "--stdin"); err == nil {
		_, err = r.given(nulTerminated(present)).output("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	}
	return left, err
}

// unstage gives the chosen paths of the index a commit's version, and returns those that had another.
func (r runner) unstage(commit string, chosen func(path string) bool) (paths []string, err error) {
	fields, err := r.list("diff-index", "--cached", "-z", "--raw", "--ignore-submodules=none", commit, "--")
	var entries []string
	for entry := range slices.Chunk(fields, 2) { // ":OLDMODE NEWMODE OLD NEW STATUS", and the path
		if about, path := strings.Fields(entry[0][1:]), entry[len(entry)-1]; chosen(path) {
			paths, entries = append(paths, path), append(entries, about[0]+" "+about[2]+"\t"+path)
		}
	}
	if err == nil && len(entries) > 0 {
		_, err = r.given(nulTerminated(entries)).output("update-index", "-z", "--index-info")
	}
	return paths, err
}
