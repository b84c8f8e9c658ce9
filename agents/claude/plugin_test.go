package claude

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestThePluginRunsQuayForEveryHook(t *testing.T) {
	const executable = `C:\Quay "2"\quay.exe`
	dir, err := writePlugin(t.TempDir(), executable)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(dir, ".claude-plugin", "plugin.json")); err != nil || !isQuayPlugin(dir) {
		t.Errorf("%s: %v", dir, err)
	}
	text, _ := os.ReadFile(filepath.Join(dir, "hooks", "hooks.json"))
	var file struct {
		Hooks map[string][]struct {
			Hooks []struct {
				Command string
				Args    []string
				Timeout int
			}
		}
	}
	if err := json.Unmarshal(text, &file); err != nil {
		t.Fatal(err)
	}
	for _, event := range strings.Fields("SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse PostToolUseFailure Stop StopFailure SessionEnd") {
		hook := file.Hooks[event][0].Hooks[0]
		if hook.Command != executable || hook.Args[0] != "quay-claude-hook" || (hook.Timeout > 3600) != (event == "PermissionRequest") {
			t.Errorf("%s: %+v", event, hook)
		}
	}
}
