//go:build unix

package keeper

import (
	"bytes"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"quay/term/pty"
)

const (
	// headerSize is a whole page on every system.
	headerSize = 64 << 10
	// window is the most that one read puts in the ring.
	window = 16 << 10
)

// ring is a program's latest output, in memory that outlives the process that
// wrote it. Positions count bytes since the program started. Quay and the keeper
// take turns: only one of them uses it at a time. One goroutine may fill it while another takes.
type ring struct {
	file    *os.File
	mapping []byte
	data    []byte
	*positions
	// blank is where the zeroes after filled end.
	blank uint64
	// forgetting holds fill back, which could else wrap into memory that is being freed.
	forgetting sync.Mutex
}

// positions is the start of the shared memory, and so part of the protocol.
type positions struct {
	// filled is the end of the output, and seen of what a terminal was given.
	filled, seen atomic.Uint64
}

func newRingFile() (*os.File, error) {
	file, err := memoryFile()
	if err != nil {
		return nil, err
	}
	if err := file.Truncate(headerSize + RingSize); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// mapRing takes its turn at a ring.
func mapRing(file *os.File) (*ring, error) {
	r := &ring{file: file}
	err := pty.WithDescriptor(file, func(fd int) (err error) {
		r.mapping, err = unix.Mmap(fd, 0, headerSize+RingSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
		return err
	})
	if err != nil {
		return nil, err
	}
	r.positions, r.data = (*positions)(unsafe.Pointer(&r.mapping[0])), r.mapping[headerSize:]
	// A reader that was killed between its read and the next instruction left
	// output past filled. It stands out, because that space was all zeroes, and
	// a terminal ignores any zeroes that it ended with.
	r.filled.Add(uint64(len(bytes.TrimRight(r.span(r.filled.Load(), window), "\x00"))))
	r.blank = r.filled.Load()
	r.clearAhead(r.blank)
	return r, nil
}

func (r *ring) unmap() error { return unix.Munmap(r.mapping) }

// span is up to size bytes from a position, ending early where the ring wraps.
func (r *ring) span(position, size uint64) []byte {
	start := position % RingSize
	return r.data[start:min(start+size, RingSize)]
}

// clearAhead zeroes the window after a position, before filled is moved there.
func (r *ring) clearAhead(position uint64) {
	for r.blank < position+window {
		stretch := r.span(r.blank, position+window-r.blank)
		clear(stretch)
		r.blank += uint64(len(stretch))
	}
}

// fill reads once, straight into the ring.
func (r *ring) fill(read func([]byte) (int, error)) error {
	filled := r.filled.Load()
	n, err := read(r.span(filled, window))
	if n > 0 {
		r.forgetting.Lock()
		defer r.forgetting.Unlock()
		r.clearAhead(filled + uint64(n))
		r.filled.Store(filled + uint64(n))
	}
	return err
}

func (r *ring) unseen() uint64 { return r.filled.Load() - r.seen.Load() }

// take hands out unseen output. It counts as seen from then on, so that a query
// in it is never answered twice.
func (r *ring) take(buffer []byte) int {
	n := copy(buffer, r.span(r.seen.Load(), r.unseen()))
	r.seen.Add(uint64(n))
	return n
}

// oldest is the first position that has not been overwritten.
func (r *ring) oldest() uint64 { return max(r.filled.Load()+2*window, RingSize) - RingSize }

// replay copies the seen output from a position on, or as much as is left of it.
func (r *ring) replay(from uint64) []byte {
	var output []byte
	for from = max(from, r.oldest()); from < r.seen.Load(); {
		stretch := r.span(from, r.seen.Load()-from)
		output, from = append(output, stretch...), from+uint64(len(stretch))
	}
	return output
}

// forget gives the memory before a position back to the system.
func (r *ring) forget(before uint64) {
	const page = headerSize
	r.forgetting.Lock()
	defer r.forgetting.Unlock()
	from, to := (r.oldest()+page-1)/page*page, min(before, r.seen.Load())/page*page
	for from < to {
		stretch := r.span(from, to-from)
		releaseMemory(stretch)
		from += uint64(len(stretch))
	}
}
