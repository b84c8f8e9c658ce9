package keeper

import (
	"os"

	"quay/term/pty"
)

func memoryFile() (*os.File, error) {
	file, err := os.CreateTemp("", "quay-output")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

// releaseMemory leaves it to the system, which can page a file out.
func releaseMemory([]byte) {}

// macOS has no subreapers: orphans go to launchd.
func adoptOrphans() error { return nil }

func children() []int { return nil }

func awaitNonChild(pid int) int {
	pollForExit(pid)
	return pty.UnknownExit
}
