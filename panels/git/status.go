package git

import (
	"bytes"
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

// count sets Status's lines and Files by what differs from fork, and returns the untracked files among them.
func (now *Reading) count(git runner, p Place, fork string) (untracked []string, err error) {
	// The two walks of the tree are independent, and each takes about as long.
	var newLines int
	var counting sync.WaitGroup
	counting.Go(func() {
		untracked, _ = git.untracked() // If git fails, the other walk says so.
		copies, _ := p.recordedCopies()
		untracked = shownOf(slices.DeleteFunc(untracked, setOf(copies).has))
		newLines = git.countNewLines(untracked)
	})
	comparing := git.withoutOwnFilters()
	deletes, err := now.countKnown(comparing, fork)
	counting.Wait()
	// A deleted file and an untracked one may be one that was moved, which Changes shows as that.
	if err == nil && deletes && len(untracked) > 0 {
		if announced, discard, announceErr := comparing.withoutHooks().announce(p, untracked); announceErr == nil {
			defer discard()
			newLines = 0
			_, err = now.countKnown(announced, fork)
		}
	}
	now.Status.Added += newLines
	now.Files = slices.Compact(slices.Sorted(slices.Values(append(now.Files, untracked...))))
	return untracked, err
}

// countKnown is count for the files that git knows, and reports whether any of them is deleted.
func (now *Reading) countKnown(r runner, fork string) (deletes bool, err error) {
	// Not `git diff`, which refreshes the index under a lock whatever it is told.
	fields, err := r.withConfig("core.bigFileThreshold", bigFile).list("diff-index", "-z", "--raw", "--numstat", "--find-renames", "--ignore-submodules", fork, "--")
	now.Status.Added, now.Status.Removed, now.Files = 0, 0, nil
	for len(fields) > 0 {
		entry, paths := fields[0], 0       // so many fields follow it
		if strings.HasPrefix(entry, ":") { // ":OLDMODE NEWMODE OLD NEW STATUS"
			deletes, paths = deletes || strings.HasSuffix(entry, " D"), 1
			if strings.Contains(entry, " R") {
				paths = 2
			}
		} else if counts := strings.SplitN(entry, "\t", 3); len(counts) == 3 {
			added, _ := strconv.Atoi(counts[0]) // "-" for a binary file
			removed, _ := strconv.Atoi(counts[1])
			now.Status.Added += added
			now.Status.Removed += removed
			if counts[2] != "" {
				now.Files = append(now.Files, counts[2])
			} else if paths = 2; len(fields) > paths { // a rename
				now.Files = append(now.Files, fields[1], fields[2])
			}
		}
		fields = fields[min(len(fields), 1+paths):]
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
