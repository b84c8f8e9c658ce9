package playwright

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

const fetchLimit = 5 * time.Minute

// OldestNode is the first major version of Node.js in which Playwright starts, whatever its package says.
const OldestNode = 20

// ErrNoNode is what an agent reads on a computer without Node.js.
var ErrNoNode = fmt.Errorf("Driving a browser panel needs Node.js %d or later, with npm. Ask the user to install it, then try again.", OldestNode)

// Installation is Quay's copy of Playwright MCP.
type Installation struct {
	// Dir is the folder that holds it.
	Dir string
	// Environ returns the user's environment, and LookPath finds a program in
	// it. A program started from a launcher may not have their PATH itself.
	Environ  func() []string
	LookPath func(program string) (string, error)

	fetching sync.Mutex
}

// Script returns the path of the server's entry point, fetching the package on
// first use. It lands by one rename, so a folder that exists is complete.
func (i *Installation) Script(ctx context.Context) (string, error) {
	i.fetching.Lock()
	defer i.fetching.Unlock()
	installed := filepath.Join(i.Dir, "playwright-mcp-"+Version)
	script := filepath.Join(installed, "node_modules", "@playwright", "mcp", "cli.js")
	if _, err := os.Stat(script); err == nil {
		return script, nil
	}
	npm, err := i.LookPath("npm")
	if err != nil {
		return "", ErrNoNode
	}
	if err := i.fetch(ctx, npm, installed, script); err != nil {
		return "", fmt.Errorf("Quay could not fetch Playwright MCP %s with npm: %w. Ask the user to check npm's access to its registry, then try again.", Version, err)
	}
	return script, nil
}

func (i *Installation) fetch(ctx context.Context, npm, installed, script string) error {
	if err := os.MkdirAll(i.Dir, 0o700); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(i.Dir, stagingPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	ctx, cancel := context.WithTimeout(ctx, fetchLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, npm, "install", "--prefix=.", "--ignore-scripts", "--no-audit", "--no-fund",
		"--omit=optional", "--loglevel=error", "@playwright/mcp@"+Version)
	cmd.Dir, cmd.Env, cmd.WaitDelay = staging, i.Environ(), time.Second
	if output, err := cmd.CombinedOutput(); err != nil {
		first, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
		return fmt.Errorf("%w (%s)", err, first)
	}
	if _, err := os.Stat(script); err == nil {
		return nil // another process was quicker
	}
	if err := os.RemoveAll(installed); err != nil {
		return err
	}
	return os.Rename(staging, installed)
}
