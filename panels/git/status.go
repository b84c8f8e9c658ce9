package git

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Status is what the rail shows of a checkout.
type Status struct {
	// Branch is the branch's name, or a short commit id when HEAD is detached.
	Branch string
	// Added and Removed count lines, new files included. The main checkout is
	// compared with its last commit. A worktree is compared with the commit
	// where it left its base, so the count holds as its agent commits.
	Added, Removed int
}

// The limits on counting new files, which a build folder missing from
// .gitignore would otherwise make endless.
const (
	maxNewFiles    = 2000
	maxNewFileSize = 1 << 20
)

// ReadStatus measures a checkout. It takes no lock and writes nothing.
func ReadStatus(ctx context.Context, p Place) (Status, error) {
	git := inspecting(ctx, p.Checkout)
	status := Status{Branch: git.branch()}
	if p.Bare {
		return status, nil
	}
	// The two walks of the tree are independent, and each takes about as long.
	var untracked []string
	var newLines int
	var counting sync.WaitGroup
	counting.Go(func() {
		untracked, _ = git.untracked() // If git fails, the other walk says so.
		copies, _ := p.recordedCopies()
		untracked = shownOf(slices.DeleteFunc(untracked, setOf(copies).has))
		newLines = git.countNewLines(untracked)
	})
	comparing, base := git.withoutOwnFilters(), git.base(p)
	deletes, err := status.count(comparing, base)
	counting.Wait()
	// A deleted file and an untracked one may be one that was moved, which Changes shows as that.
	if err == nil && deletes && len(untracked) > 0 {
		if announced, discard, err := comparing.withoutHooks().announce(p, untracked); err == nil {
			defer discard()
			_, err = status.count(announced, base)
			return status, err
		}
	}
	status.Added += newLines
	return status, err
}

// count sets the lines by which the files that git knows differ from base, and
// reports whether any of them is deleted.
func (s *Status) count(r runner, base string) (deletes bool, err error) {
	// Not `git diff`, which refreshes the index under a lock whatever it is told.
	lines, err := r.withConfig("core.bigFileThreshold", bigFile).lines("diff-index", "--numstat", "--summary", "--find-renames", "--ignore-submodules", base, "--")
	s.Added, s.Removed = 0, 0
	for _, line := range lines {
		if strings.HasPrefix(line, " delete mode ") {
			deletes = true
		} else if fields := strings.SplitN(line, "\t", 3); len(fields) == 3 {
			added, _ := strconv.Atoi(fields[0]) // "-" for a binary file
			removed, _ := strconv.Atoi(fields[1])
			s.Added += added
			s.Removed += removed
		}
	}
	return deletes, err
}

func (r runner) branch() string {
	if ref, err := r.output("symbolic-ref", "--quiet", "HEAD"); err == nil {
		return strings.TrimPrefix(ref, "refs/heads/")
	}
	commit, _ := r.output("rev-parse", "--short", "HEAD")
	return commit
}

// base returns the commit or tree that a checkout's work is measured from.
func (r runner) base(p Place) string {
	return r.startOf(r.baseOf(p))
}

func (r runner) startOf(b base) string {
	if b.name != "" {
		if fork, err := r.forkFrom(b.name, "HEAD", b.commits()...); err == nil {
			return fork
		}
	}
	if head, err := r.head(); err == nil {
		return head
	}
	return r.emptyTree()
}

func (r runner) emptyTree() string {
	tree, _ := r.output("hash-object", "-t", "tree", "--stdin")
	return tree
}

// head fails on a branch that has no commit yet.
func (r runner) head() (string, error) {
	return r.output("rev-parse", "--quiet", "--verify", "HEAD^{commit}")
}

func (r runner) untracked() ([]string, error) {
	return r.list("ls-files", "-z", "--others", "--exclude-standard")
}

// shownOf leaves out the untracked paths past the limit, and nested
// repositories, which end in a slash and have no lines to show.
func shownOf(untracked []string) []string {
	files := slices.DeleteFunc(slices.Clone(untracked), func(name string) bool { return strings.HasSuffix(name, "/") })
	return files[:min(len(files), maxNewFiles)]
}

func (r runner) countNewLines(names []string) int {
	total := 0
	buffer := make([]byte, 0, 64<<10)
	for _, name := range names {
		total += countLines(filepath.Join(r.dir, name), bytes.NewBuffer(buffer))
	}
	return total
}

// countLines gives zero for anything but a text file within the size limit.
func countLines(path string, buffer *bytes.Buffer) int {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxNewFileSize {
		return 0
	}
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	_, err = buffer.ReadFrom(io.LimitReader(file, maxNewFileSize))
	text := buffer.Bytes()
	if err != nil || len(text) == 0 || bytes.IndexByte(text, 0) >= 0 {
		return 0
	}
	return bytes.Count(text[:len(text)-1], []byte("\n")) + 1
}
