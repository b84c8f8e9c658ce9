package pty

import (
	"errors"
	"hash/crc32"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A daemon sheds its parent, its session and its environment, but not its
// resource limits. So a tag is the soft value of RLIMIT_LOCKS, which Linux has
// not enforced since 2.4.25.
func tagValue(tag string) uint64 { return 1<<28 | uint64(crc32.ChecksumIEEE([]byte(tag))>>4) }

var tagging sync.Mutex

// tagged runs start with the tag on this process, so that its child has it from birth.
func tagged(tag string, start func() error) error {
	tagging.Lock()
	defer tagging.Unlock()
	var own unix.Rlimit
	if tag == "" || unix.Getrlimit(unix.RLIMIT_LOCKS, &own) != nil ||
		unix.Setrlimit(unix.RLIMIT_LOCKS, &unix.Rlimit{Cur: tagValue(tag), Max: own.Max}) != nil {
		return start()
	}
	return errors.Join(start(), unix.Setrlimit(unix.RLIMIT_LOCKS, &own))
}

// sessionServers exist to outlive terminals, and hold sessions that were started elsewhere.
var sessionServers = []string{"tmux: server", "screen", "zellij"}

// EndTagged ends, as End does, every process that descends from a program with
// one of the tags, daemons included. It spares tmux, screen and Zellij, and this
// process's own children with theirs: one that another goroutine started during tagged
// has the tag by accident, and the program itself is for End.
func EndTagged(grace time.Duration, tags ...string) {
	var values []uint64
	for _, tag := range tags {
		values = append(values, tagValue(tag))
	}
	isTagged := func(pid int) bool {
		var limit unix.Rlimit
		return unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) == nil && slices.Contains(values, limit.Cur)
	}
	find := func(map[identity]bool) (pids []int) {
		table := map[int]process{}
		for _, row := range processesThat(isTagged) {
			table[row.pid] = row
		}
		spared := func(row process) bool {
			return row.parent == unix.Getpid() || slices.Contains(sessionServers, row.name)
		}
		for pid, row := range table {
			for steps := len(table); steps > 0 && row.pid != 0 && !spared(row); steps-- {
				row = table[row.parent]
			}
			if row.pid == 0 && pid != unix.Getpid() {
				pids = append(pids, pid)
			}
		}
		return pids
	}
	end(grace, find, func() bool { return true })
}
