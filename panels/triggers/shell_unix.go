//go:build unix

package triggers

import (
	"context"
	"os/exec"
	"syscall"
)

// shellCommand has a session of its own, so that it cannot read Quay's terminal and all of it ends with ctx.
func shellCommand(ctx context.Context, text string) *exec.Cmd {
	command := exec.CommandContext(ctx, "/bin/sh", "-c", text)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}
