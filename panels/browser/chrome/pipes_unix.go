//go:build unix

package chrome

import (
	"os"
	"os/exec"
	"syscall"
)

// passPipes hands Chrome its pipes as descriptors 3 and 4. Its own session keeps
// signals meant for Quay away from it: they would cost it its newest cookies.
func passPipes(cmd *exec.Cmd, reads, writes *os.File) {
	cmd.ExtraFiles = []*os.File{reads, writes}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}
