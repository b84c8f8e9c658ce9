package link

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

func withoutTerminal() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

func terminate(ssh *os.Process) { _ = ssh.Kill() } // It may have exited.
