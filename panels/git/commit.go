package git

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Pending is an uncommitted file as the user was shown it.
type Pending struct {
	Path string
	// Untracked and Fingerprint are what Commit checks the path against.
	Untracked   bool
	Fingerprint string
}

// fingerprint changes with whatever a commit would record of a path. Nothing
// past bigFileBytes is shown, so there its size and time stand for its contents.
func fingerprint(ctx context.Context, path string) string {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "absent"
	case info.IsDir():
		head, _ := inspecting(ctx, path).head() // It may be a submodule.
		return "folder " + head
	case !info.Mode().IsRegular():
		target, _ := os.Readlink(path)
		return "link " + target
	case info.Size() > bigFileBytes:
		return fmt.Sprint(info.Mode()&0o100, info.Size(), info.ModTime().UnixNano())
	}
	hash := sha256.New()
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		_, err = io.Copy(hash, io.LimitReader(file, info.Size()+1)) // The limit sizes the buffer too.
	}
	return fmt.Sprintf("%v %x %v", info.Mode()&0o100, hash.Sum(nil), err)
}

// Commit commits seen.Pending and nothing else, as the user would from a terminal
// with env: hooks run, and may refuse. It refuses if one of those files has
// changed since. What else is staged stays staged, and a refusal stages nothing.
func Commit(ctx context.Context, seen Changes, message string, env []string) error {
	const lookAgain = "close this dialog and look again"
	if strings.TrimSpace(message) == "" {
		return errors.New("a commit needs a message")
	}
	p, git := Identify(ctx, seen.Checkout), acting(ctx, seen.Checkout, env)
	shown := pathSet{}
	var untracked, changed []string
	for _, file := range seen.Pending {
		if shown[file.Path] = true; file.Untracked {
			untracked = append(untracked, file.Path)
		}
	}
	aside, discard, err := git.onIndexCopy(p)
	if err != nil {
		return err
	}
	defer discard()
	parent := cmp.Or(seen.Head, git.emptyTree())
	left, err := aside.stage(parent, shown.has, untracked)
	// Compared after staging, which an edit from here on no longer reaches.
	for _, file := range seen.Pending {
		if fingerprint(ctx, filepath.Join(seen.Checkout, file.Path)) != file.Fingerprint {
			changed = append(changed, file.Path)
		}
	}
	left = slices.DeleteFunc(left, setOf(seen.Copied).has)
	switch head, _ := git.head(); {
	case head != seen.Head || git.onBranch() != seen.Branch:
		return errors.New("nothing was committed: the checkout is on another commit or branch than you were shown; " + lookAgain)
	case len(changed) > 0:
		return fmt.Errorf("nothing was committed: %s changed after you were shown the diff; %s", SomeOf(changed), lookAgain)
	case err != nil:
		return err
	case len(left) > 0 && p.isMidway():
		// The commit would claim to hold the other side's work, and lack some of it.
		return fmt.Errorf("nothing was committed: a merge or the like is under way, and includes %s, which you were not shown; %s, or commit with git", SomeOf(left), lookAgain)
	case !aside.hasStaged():
		return errors.New("there is nothing to commit")
	}
	if aside, err = aside.ignoring(seen.Copied); err != nil {
		return err
	}
	if err := aside.commit(message); err != nil {
		return err
	}
	return git.catchUp(parent, shown)
}

// catchUp brings the checkout's index level with a commit that was made from a copy of it.
func (r runner) catchUp(parent string, shown pathSet) error {
	committed, err := r.list("diff-tree", "-r", "-z", "--name-only", parent, "HEAD") // A hook may have added some.
	if err != nil {
		return err
	}
	inCommit := setOf(committed)
	for range 20 { // An agent's git may hold the index's lock for a moment.
		if _, err = r.unstage("HEAD", func(path string) bool { return shown[path] || inCommit[path] }); err == nil {
			_, _ = r.output("update-index", "-q", "--refresh") // This only spares later readings some work.
			return nil
		}
		time.Sleep(100 * time.Millisecond)
	}
	return fmt.Errorf("the commit was made, but git's index is behind it until you run `git reset`: %w", err)
}

// hasStaged reports whether a commit would record anything. Ending a merge counts.
func (r runner) hasStaged() bool {
	_, differs := r.output("diff-index", "--cached", "--quiet", "HEAD", "--")
	_, notMerging := r.output("rev-parse", "--quiet", "--verify", "MERGE_HEAD")
	return differs != nil || notMerging == nil
}

func (r runner) commit(message string) error {
	_, err := r.given(message).output("commit", "--quiet", "--cleanup=whitespace", "--file=-")
	return err
}
