package orders

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// endStrays kills the processes that have variable in their environment: the
// daemons of a check, which have left both its session and its family.
func endStrays(variable string) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			environment, _ := os.ReadFile("/proc/" + entry.Name() + "/environ") // Another user's is not ours to end.
			if bytes.Contains(append([]byte{0}, environment...), []byte("\x00"+variable+"\x00")) {
				_ = syscall.Kill(pid, syscall.SIGKILL) // It fails if the process has just gone.
			}
		}
	}
}
