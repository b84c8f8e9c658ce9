package pty

import (
	"fmt"
	"os"
	"strings"
)

func commandLine(pid int) []string {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)) // It may have ended.
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 })
}

// Folder is the program's working directory, or "" if it has ended.
func (p *Process) Folder() string {
	folder, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", p.pid))
	return folder
}
