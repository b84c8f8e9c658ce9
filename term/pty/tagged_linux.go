package pty

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// Tagged returns every process that descends from a program with one of the tags, and which. It reads no file of any process.
func Tagged(tags []string) map[int]string {
	byValue, found := map[uint64]string{}, map[int]string{}
	for _, tag := range tags {
		byValue[tagValue(tag)] = tag
	}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		var limit unix.Rlimit
		pid, err := strconv.Atoi(entry.Name())
		// This process carries a tag for the moment in which it starts a program.
		if err == nil && pid != os.Getpid() && unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) == nil && byValue[limit.Cur] != "" {
			found[pid] = byValue[limit.Cur]
		}
	}
	return found
}
