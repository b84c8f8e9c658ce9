package assets

import (
	"embed"
	"io/fs"
)

//go:embed all:claude-plugin
var claudePlugin embed.FS

// ClaudePlugin returns the files of the plugin that posts Claude Code's hook
// events to the bridge. Strings in double braces are filled in as it is written.
func ClaudePlugin() fs.FS {
	files, _ := fs.Sub(claudePlugin, "claude-plugin") // fails only for an invalid name
	return files
}
