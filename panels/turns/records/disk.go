package records

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"quay/panels/git"
)

// stat is what the system says of a path without reading it.
type stat struct {
	kind Kind
	mode fs.FileMode
	size int64
	// changed is in Unix nanoseconds, and stamp differs whenever the file has been touched.
	changed int64
	stamp   uint64
	// written is the time of the last write, which a move keeps. inode has the low bits, as git's index does.
	written int64
	inode   uint32
}

func stampOf(facts ...int64) (stamp uint64) {
	for _, fact := range facts {
		stamp = (stamp ^ uint64(fact)) * 0x9e3779b97f4a7c15
		stamp ^= stamp >> 29
	}
	return stamp | 1
}

// isSettled reports whether a write after now is sure to give the file another stamp. File
// times advance in ticks, which on some file systems are whole seconds.
func (s stat) isSettled(now time.Time) bool {
	tick := 20 * time.Millisecond
	if s.changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return s.changed < now.Add(-tick).UnixNano()
}

func hashOf(data []byte) Hash { return sha256.Sum256(data) }

// disk is a checkout's open folder.
type disk struct{ top *os.File }

func openDisk(dir string) (disk, error) {
	top, err := os.Open(dir)
	return disk{top}, err
}

// stat counts a path that lies behind a link as absent, as git does.
func (d disk) stat(name string) stat {
	if parent := path.Dir(name); parent != "." {
		if above := d.stat(parent); above.kind == Unreadable {
			return stat{kind: Unreadable}
		} else if above.kind != Folder {
			return stat{}
		}
	}
	return statAt(d.top, name)
}

// read returns the version of a path that was found as s. Its contents are in buffer.
func (d disk) read(name string, s stat, buffer *bytes.Buffer) Version {
	buffer.Reset()
	var err error
	switch whole := filepath.Join(d.top.Name(), name); {
	case s.kind == Link:
		var target string
		target, err = os.Readlink(whole)
		buffer.WriteString(target)
	case s.kind == File && s.size <= MaxFileBytes:
		var file *os.File
		if file, err = os.OpenFile(whole, openFlags, 0); err == nil {
			buffer.Grow(int(s.size) + bytes.MinRead)
			_, err = buffer.ReadFrom(io.LimitReader(file, MaxFileBytes+1))
			file.Close()
		}
	case s.kind != File:
		return Version{Kind: s.kind, Mode: s.mode}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Version{}
	case err != nil:
		return Version{Kind: Unreadable, Mode: s.mode}
	case s.size > MaxFileBytes || buffer.Len() > MaxFileBytes:
		return Version{Kind: TooLarge, Hash: hashOf(fmt.Append(nil, s.stamp))} // so that a change to it is still noticed
	}
	return Version{s.kind, s.mode, hashOf(buffer.Bytes())}
}

// list names the files below a folder of the checkout that is the top of a repository, and what is ignored
// there. It goes on into nested repositories, but not into a linked worktree, which is another task's.
func (d disk) list(ctx context.Context, prefix string) (files, ignored []string, err error) {
	names, ignored, err := git.ListFilesAndIgnored(ctx, filepath.Join(d.top.Name(), prefix))
	if err != nil {
		return nil, nil, err
	}
	for i := range ignored {
		ignored[i] = prefix + ignored[i]
	}
	files = names[:0]
	var nested []string
	for _, name := range names {
		if name = prefix + name; !strings.HasSuffix(name, "/") {
			files = append(files, name)
		} else if d.stat(name+".git").kind == Folder {
			nested = append(nested, name)
		} else {
			ignored = append(ignored, name)
		}
	}
	for _, name := range nested {
		moreFiles, moreIgnored := d.listNested(ctx, name)
		files, ignored = append(files, moreFiles...), append(ignored, moreIgnored...)
	}
	return files, ignored, ctx.Err()
}

// listNested counts a repository that git cannot read as ignored.
func (d disk) listNested(ctx context.Context, prefix string) (files, ignored []string) {
	files, ignored, err := d.list(ctx, prefix)
	if err != nil {
		return nil, []string{prefix}
	}
	return files, ignored
}

// inParallel calls work for each index below count, and gives each goroutine a buffer.
func inParallel(count int, work func(i int, buffer *bytes.Buffer)) {
	const share = 64
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.NumCPU(), 8, (count+share-1)/share) {
		workers.Go(func() {
			var buffer bytes.Buffer
			for from := int(next.Add(share)) - share; from < count; from = int(next.Add(share)) - share {
				for i := from; i < min(from+share, count); i++ {
					work(i, &buffer)
				}
			}
		})
	}
	workers.Wait()
}
