package agents

import (
	"strings"
	"testing"
)

func TestSkipsPermissions(t *testing.T) {
	for line, want := range map[string]bool{
		"claude --model x":                           false,
		"claude --dangerously-skip-permissions":      true,
		"claude --permission-mode bypassPermissions": true,
		"claude --permission-mode=bypassPermissions": true,
		"claude --permission-mode plan":              false,
		"claude -- --dangerously-skip-permissions":   false,
		"codex --yolo":                               true,
		"gemini":                                     false,
		"pi":                                         true,
	} {
		args := strings.Fields(line)
		cli, err := BuiltIn().Lookup(Kind(args[0]))
		if got := cli.SkipsPermissions(args); got != want || err != nil {
			t.Errorf("%s: %v, %v", line, got, err)
		}
	}
}
