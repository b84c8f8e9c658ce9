package rig

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
)

// repository is the root of the checkout that this package was built from.
func repository() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "../../../..")
}

var (
	quayBinary = sync.OnceValues(func() (string, error) {
		if builtWithRace() {
			return build("cmd/quay", "race/quay", "-race")
		}
		return build("cmd/quay", "quay")
	})
	standInBinary = sync.OnceValues(func() (string, error) { return build("cmd/quay/e2e/rig/standin", "standin") })
)

func builtWithRace() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// build compiles a package to a fixed place, where Go skips the link if nothing changed.
func build(pkg, name string, flags ...string) (string, error) {
	// Go's test cache knows only the files that the test process itself looks at. Listing
	// the folders makes any change to the program's source run the tests again.
	err := filepath.WalkDir(repository(), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == "bin" || entry.Name() == ".git") {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		return "", err
	}
	binary := filepath.Join(repository(), "bin", "e2e", name)
	cmd := exec.Command("go", slices.Concat([]string{"build", "-tags", "novulkan", "-o", binary}, flags, []string{"./" + pkg})...)
	cmd.Dir = repository()
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", pkg, err, out)
	}
	return binary, nil
}

// agentCommands are the names under which Quay looks for an agent CLI.
var agentCommands = []string{"claude", "codex", "opencode", "agy", "pi", "gemini", "agent", "grok", "aider", "kiro-cli", "copilot", "gh", "archon"}

// systemTools is a folder of links to the system's commands, less any agent CLI. It stands in
// for /usr/bin on PATH, where a global npm install would put the developer's own signed-in agents.
var systemTools = sync.OnceValues(func() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "quay-dev", "system")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	for _, system := range []string{"/usr/bin", "/bin"} {
		entries, err := os.ReadDir(system)
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			if slices.Contains(agentCommands, entry.Name()) {
				continue
			}
			err := os.Symlink(filepath.Join(system, entry.Name()), filepath.Join(dir, entry.Name()))
			if err != nil && !errors.Is(err, fs.ErrExist) {
				return "", err
			}
		}
	}
	return dir, nil
})
