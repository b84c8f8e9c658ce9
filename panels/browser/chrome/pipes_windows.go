package chrome

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// passPipes hands Chrome its pipes as inherited handles, named on its command line.
func passPipes(cmd *exec.Cmd, reads, writes *os.File) {
	// Started by an administrator, Chrome would start itself again as an ordinary user, without the handles.
	cmd.Args = append(cmd.Args, "--do-not-de-elevate", fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", reads.Fd(), writes.Fd()))
	cmd.SysProcAttr = &syscall.SysProcAttr{
		AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(reads.Fd()), syscall.Handle(writes.Fd())},
	}
}
