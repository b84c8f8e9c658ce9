package git

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// Detach keeps a console window from flashing up for each command.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}
