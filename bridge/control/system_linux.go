package control

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

func peerProcess(socket uintptr) (int, error) {
	credentials, err := unix.GetsockoptUcred(int(socket), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	return int(credentials.Pid), nil
}

func parentProcess(pid int) int {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)) // A process that is gone has no parent.
	var state string
	var parent int
	_, _ = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent)
	return parent
}

// agentLimit marks agents. A daemon sheds its parent, session and environment,
// but it inherits hard resource limits and cannot raise them, and Linux has not
// enforced RLIMIT_LOCKS since 2.4.25. The mark is below Quay's own limit, so an
// agent can still use a Quay that it starts itself.
var agentLimit = sync.OnceValue(func() uint64 {
	var own unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_LOCKS, &own) // It fails only for an unknown resource.
	return max(min(own.Max, 1<<30), 1) - 1
})

// MarkAgent marks a process, and all that it goes on to start, as an agent's.
func MarkAgent(pid int) {
	var limit unix.Rlimit
	err := unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit)
	if err == nil {
		// The soft limit is package pty's tag.
		err = unix.Prlimit(pid, unix.RLIMIT_LOCKS, &unix.Rlimit{Cur: min(limit.Cur, agentLimit()), Max: agentLimit()}, nil)
	}
	if err != nil && !errors.Is(err, unix.ESRCH) {
		slog.Warn("an agent could not be marked", "error", err)
	}
}

func isMarked(pid int, isAgent func(int) bool) bool {
	var limit unix.Rlimit
	return unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) == nil && limit.Max == agentLimit() || inAgentSession(pid, isAgent)
}
