//go:build unix

package link

import (
	"os"
	"syscall"
)

// withoutTerminal keeps ssh from asking on the terminal that Quay was started from, and from its Ctrl+C.
func withoutTerminal() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// terminate lets ssh restore the terminal and end its ProxyCommand.
func terminate(ssh *os.Process) { _ = ssh.Signal(syscall.SIGTERM) } // It may have exited.
