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
