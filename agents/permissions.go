package agents

import (
	"slices"
	"strings"
)

// unchecked lists, beside each CLI's SkipFlag, the other ways to have it act
// without asking. A flag's value follows it after one space.
var unchecked = map[Kind][]string{
	Claude:  {"--permission-mode bypassPermissions"},
	Codex:   {"--yolo", "--sandbox danger-full-access", "-s danger-full-access"},
	Gemini:  {"--yolo", "-y", "--approval-mode yolo"},
	Copilot: {"--allow-all", "--yolo"},
	Aider:   {"--yes"},
}

// SkipsPermissions reports whether the CLI, started with args, acts without
// asking the user. It cannot see a mode that is set in the CLI's own files.
func (c CLI) SkipsPermissions(args []string) bool {
	if c.Kind == Pi {
		return true // It never asks.
	}
	for i, arg := range args {
		if arg == "--" {
			break
		}
		forms := []string{strings.Replace(arg, "=", " ", 1), strings.Join(args[i:min(i+2, len(args))], " ")}
		if c.SkipFlag != "" && arg == c.SkipFlag || slices.ContainsFunc(unchecked[c.Kind], func(way string) bool { return slices.Contains(forms, way) }) {
			return true
		}
	}
	return false
}
