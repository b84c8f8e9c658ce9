package browsertest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
)

// LookPath is exec.LookPath, but for Node, which is the tests' pinned one wherever there is one:
// Debian 12's is too old for Playwright.
func LookPath(program string) (string, error) {
	if program == "node" && runtime.GOOS == "linux" {
		return pinnedNode()
	}
	return exec.LookPath(program)
}

var pinnedNode = sync.OnceValues(func() (string, error) {
	_, file, _, _ := runtime.Caller(0)
	folder, err := exec.Command(filepath.Join(filepath.Dir(file), "../../../.ci/agents/install")).Output()
	if err != nil {
		return "", fmt.Errorf("the pinned Node is not installed; run make setup: %w", err)
	}
	return filepath.Join(strings.TrimSpace(string(folder)), "node"), nil
})
