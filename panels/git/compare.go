package git

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"quay/panels/git/diff"
)

// Past bigFile a file counts as binary, and git does not load it.
const bigFile, bigFileBytes = "16m", 16 << 20

// compare sets Files and Size to the diff of the working tree, with its untracked files, against a commit.
func (c *Changes) compare(r runner, p Place, commit string, untracked []string) (complete bool, err error) {
	if len(untracked) > 0 {
		var discard func()
		if r, discard, err = r.announce(p, untracked); err != nil {
			return false, err
		}
		defer discard()
	}
	if c.Files, complete, err = c.diff(r, commit, "--"); err != nil || !complete {
		return false, err
	}
	// .gitattributes can have git call any file binary, and is within an agent's reach.
	var hidden []int
	for i, file := range c.Files {
		if file.Binary && file.Change != diff.Deleted && isText(filepath.Join(p.Checkout, file.Path)) {
			hidden = append(hidden, i)
		}
	}
	for some := range slices.Chunk(hidden, 50) { // as many as any system's command line holds
		args := []string{"--text", commit, "--"}
		for _, i := range some {
			args = append(args, ":(literal)"+c.Files[i].Path, ":(literal)"+c.Files[i].OldPath)
		}
		texts, complete, err := c.diff(r, args...)
		for _, i := range some {
			if at := slices.IndexFunc(texts, func(text diff.File) bool { return text.Path == c.Files[i].Path && text.Change != diff.Deleted }); at >= 0 {
				c.Files[i] = texts[at]
			}
		}
		if err != nil || !complete {
			return true, err // The rest stay listed, as too large to compare.
		}
	}
	return true, nil
}

// diff returns the whole files of a diff that fit in what Size leaves of maxOutput, and adds them to it.
func (c *Changes) diff(r runner, args ...string) (files []diff.File, complete bool, err error) {
	patch, err := r.withConfig("core.bigFileThreshold", bigFile).withConfig("core.quotePath", "true").output(
		append([]string{"diff-index", "--patch", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}, args...)...)
	room := maxOutput - c.Size
	if complete = !errors.Is(err, errTooMuchOutput) && len(patch) <= room; !complete {
		patch = patch[:strings.LastIndex(patch[:min(len(patch), room)], "\ndiff --git ")+1]
	} else if err != nil {
		return nil, false, err
	}
	c.Size += len(patch)
	files, err = diff.Parse(patch)
	return files, complete, err
}

// isText judges a file as git does where no attribute speaks.
func isText(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > bigFileBytes {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 8000))
	return err == nil && bytes.IndexByte(start, 0) < 0
}
