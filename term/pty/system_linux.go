package pty

import (
	"bytes"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const getTermios, setTermios = unix.TCGETS, unix.TCSETS

func flushInput(slave int) error { return unix.IoctlSetInt(slave, unix.TCFLSH, unix.TCIFLUSH) }

// processes returns the live processes.
func processes() []process { return processesThat(func(int) bool { return true }) }

// processesThat spares the reading of a file for each process that does not pass.
func processesThat(pass func(pid int) bool) (table []process) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || !pass(pid) {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		// The name, in parentheses, may hold anything. See proc_pid_stat(5) for what follows.
		const state, parent, session, started = 0, 1, 3, 19
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) <= started || fields[state] == "Z" {
			continue
		}
		row := process{identity: identity{pid: pid}}
		row.name = string(stat[bytes.IndexByte(stat, '(')+1 : bytes.LastIndexByte(stat, ')')])
		row.parent, _ = strconv.Atoi(fields[parent])
		row.session, _ = strconv.Atoi(fields[session])
		row.started, _ = strconv.ParseInt(fields[started], 10, 64)
		table = append(table, row)
	}
	return table
}
