//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// Detach keeps git and its hooks from prompting on the terminal that Quay was
// started from, and lets a cancelled git remove its lock files.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
