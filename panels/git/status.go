package git

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Status is what the rail shows of a checkout.
type Status struct {
	// Branch is the branch's name, or a short commit id when HEAD is detached.
	Branch string
	// Added and Removed count lines, new files included. The main checkout is
	// compared with its last commit. A worktree is compared with the commit
	// where it left the main checkout, so the count holds as its agent commits.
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
	newLines := make(chan int, 1)
	go func() { newLines <- git.countNewLines() }()

	// Not `git diff`, which refreshes the index under a lock whatever it is told.
	files, err := git.withoutOwnFilters().lines("diff-index", "--numstat", "--find-renames", "--ignore-submodules", git.base(p), "--")
	status.Added = <-newLines
	for _, line := range files {
		if fields := strings.SplitN(line, "\t", 3); len(fields) == 3 {
			added, _ := strconv.Atoi(fields[0]) // "-" for a binary file
			removed, _ := strconv.Atoi(fields[1])
			status.Added += added
			status.Removed += removed
		}
	}
	return status, err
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
	if p.IsWorktree() {
		if fork, err := r.output("merge-base", "HEAD", "main-worktree/HEAD"); err == nil {
			return fork
		}
	}
	if head, err := r.head(); err == nil {
		return head
	}
	emptyTree, _ := r.output("hash-object", "-t", "tree", "--stdin")
	return emptyTree
}

// head fails on a branch that has no commit yet.
func (r runner) head() (string, error) {
	return r.output("rev-parse", "--quiet", "--verify", "HEAD^{commit}")
}

func (r runner) countNewLines() int {
	names, _ := r.list("ls-files", "-z", "--others", "--exclude-standard")
	total := 0
	buffer := make([]byte, 0, 64<<10)
	for _, name := range names[:min(len(names), maxNewFiles)] {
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
