package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"quay/panels/git/diff"
)

// Content is a file, or a symbolic link and its target, apart from any checkout.
type Content struct {
	// Path has slashes, and starts at the top of a checkout.
	Path string
	// Absent is set if there is no such file.
	Absent bool
	Mode   fs.FileMode
	Data   []byte
}

// inScratchFolder runs work in an empty folder, where no repository's or user's configuration reaches git.
func inScratchFolder(ctx context.Context, work func(runner) error) error {
	dir, err := os.MkdirTemp("", "quay-compare-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	r := inspecting(ctx, dir)
	r.env = append(r.env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	return work(r.withConfig("core.attributesFile", os.DevNull))
}

// DiffContents compares two sets of files byte for byte, and pairs those that were renamed. size is that of the diff.
func DiffContents(ctx context.Context, before, after []Content) (files []diff.File, size int, err error) {
	if len(before)+len(after) == 0 {
		return nil, 0, nil
	}
	var stream strings.Builder
	for side, contents := range [][]Content{before, after} {
		fmt.Fprintf(&stream, "commit refs/heads/side%d\ncommitter quay <> 0 +0000\ndata 0\n", side)
		for _, c := range contents {
			if !c.Absent {
				fmt.Fprintf(&stream, "M %s inline %s\ndata %d\n%s\n", modeOf(c.Mode), octalQuoted(c.Path), len(c.Data), c.Data)
			}
		}
	}
	err = inScratchFolder(ctx, func(r runner) error {
		if _, err := r.output("init", "--quiet", "--bare", "--template="); err != nil {
			return err
		}
		r = r.withConfig("core.compression", "0").withConfig("fastimport.unpackLimit", "0").withConfig("core.ignoreCase", "false")
		if _, err := r.given(stream.String()).output("fast-import", "--quiet", "--depth=0"); err != nil {
			return err
		}
		patch, err := r.output("diff-tree", "-r", "--patch", "--find-renames", "side0", "side1")
		if err == nil {
			size = len(patch)
			files, err = diff.Parse(patch)
		}
		return err
	})
	return files, size, err
}

func modeOf(mode fs.FileMode) string {
	switch {
	case mode&fs.ModeSymlink != 0:
		return diff.ModeLink
	case mode&0o100 != 0:
		return diff.ModeExecutable
	}
	return "100644"
}

// octalQuoted is a path in the quotes that git reads, whatever bytes it holds.
func octalQuoted(path string) string {
	quoted := []byte{'"'}
	for _, b := range []byte(path) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		} else {
			quoted = append(quoted, b)
		}
	}
	return string(append(quoted, '"'))
}

// IsBinary judges contents as git does where no attribute speaks.
func IsBinary(data []byte) bool { return bytes.IndexByte(data[:min(len(data), 8000)], 0) >= 0 }

// MergeText gives ours the edits that lead from base to theirs. It reports false if the two sets of
// edits touch, or one of the three is not text.
func MergeText(ctx context.Context, base, ours, theirs []byte) (merged []byte, clean bool, err error) {
	if IsBinary(base) || IsBinary(ours) || IsBinary(theirs) {
		return nil, false, nil
	}
	err = inScratchFolder(ctx, func(r runner) error {
		write := func(name string, data []byte) error { return os.WriteFile(filepath.Join(r.dir, name), data, 0o600) }
		if err := errors.Join(write("base", base), write("ours", ours), write("theirs", theirs)); err != nil {
			return err
		}
		// Its status is the number of conflicts, and any other failure leaves nothing to use either.
		if _, conflicts := r.output("merge-file", "--quiet", "ours", "base", "theirs"); conflicts != nil {
			return ctx.Err()
		}
		clean = true
		merged, err = os.ReadFile(filepath.Join(r.dir, "ours"))
		return err
	})
	return merged, clean, err
}

// BaseContent returns a file as it is in the commit that seen was compared with, converted as a
// checkout would convert it. With env, the filters run as they would from a terminal. Without,
// those that the repository configures stay off.
func BaseContent(ctx context.Context, seen Changes, file diff.File, env []string) (c Content, err error) {
	if c.Path, c.Absent = file.OldPath, file.Change == diff.Added; c.Absent {
		return c, nil
	}
	git, commit := acting(ctx, seen.Checkout, env), seen.Head
	if env == nil {
		git = inspecting(ctx, seen.Checkout).withoutOwnFilters()
	}
	if seen.Base != LastCommit {
		if commit, err = git.fork(seen.Base, seen.Head); err != nil {
			return c, err
		}
	}
	entry, err := git.output("ls-tree", "--full-tree", commit, "--", ":(literal)"+c.Path)
	if err != nil {
		return c, err
	}
	how := "--filters"
	switch mode, _, _ := strings.Cut(entry, " "); mode {
	case diff.ModeRepository:
		return c, fmt.Errorf("%s is a submodule, which only git itself can move", diff.Visible(c.Path))
	case diff.ModeLink:
		c.Mode, how = fs.ModeSymlink, "blob"
	case diff.ModeExecutable:
		c.Mode = 0o755
	default:
		c.Mode = 0o644
	}
	text, err := git.wholeOutput("cat-file", how, commit+":"+c.Path)
	c.Data = []byte(text)
	return c, err
}
