package claude

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"quay/agents"
)

// hookVerb is the hidden verb of Quay's executable that posts the hook
// payload on its standard input. Unlike an HTTP hook it gets SessionStart, uses no
// proxy, and knows which Claude Code it speaks for.
const hookVerb = "quay-claude-hook"

// pidVariable is where Claude Code tells a hook its own process id.
const pidVariable = "CLAUDE_PID"

const (
	// pluginDirsVariable loads a plugin for one run, even behind a wrapper that
	// drops flags. Claude Code loads it once if --plugin-dir names it too.
	pluginDirsVariable = "CLAUDE_CODE_PLUGIN_DIRS"
	pluginFolder       = "quay-bridge"
)

// pluginFiles post the hook events to the bridge. Strings in double braces are filled in as they are written.
//
//go:embed all:plugin
var pluginFiles embed.FS

func hookSender() int {
	pid, _ := strconv.Atoi(os.Getenv(pidVariable)) // Older versions do not set it.
	return cmp.Or(pid, os.Getppid())
}

// isQuayPlugin recognises the plugin of a Quay that this one was started from.
func isQuayPlugin(dir string) bool {
	return strings.HasSuffix(dir, "/"+pluginFolder) || strings.HasSuffix(dir, `\`+pluginFolder)
}

// writePlugin writes Quay's Claude Code plugin into a folder under parent,
// and returns that folder for Host.PluginDir. One copy serves every terminal:
// its hooks take the bridge's address and the token from the environment.
func writePlugin(parent, executable string) (string, error) {
	dir := filepath.Join(parent, pluginFolder)
	fill := strings.NewReplacer(
		`"{{executable}}"`, agents.CompactJSON(executable),
		`"{{hook_verb}}"`, agents.CompactJSON(hookVerb))
	plugin, _ := fs.Sub(pluginFiles, "plugin") // It fails only for an invalid name.
	err := fs.WalkDir(plugin, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		path := filepath.Join(dir, filepath.FromSlash(name))
		if entry.IsDir() {
			return os.MkdirAll(path, 0o700)
		}
		template, err := fs.ReadFile(plugin, name)
		if err != nil {
			return err
		}
		// Writing empties a file first: for a moment under an agent that is reading it, and for good on a full disk.
		text := fill.Replace(string(template))
		if present, err := os.ReadFile(path); err == nil && string(present) == text {
			return nil
		}
		return os.WriteFile(path, []byte(text), 0o600)
	})
	if err != nil {
		return "", fmt.Errorf("cannot write the Claude Code plugin, so Claude Code will report no turns: %w", err)
	}
	return dir, nil
}
