package claude

import (
	"cmp"
	"slices"
	"strings"

	"quay/agents"
	"quay/agents/status"
)

// settings is what Quay needs of Claude Code's settings.
type settings struct {
	Env             map[string]string
	StatusLine      struct{ Command string }
	DisableAllHooks *bool
	// These two count only in managed settings.
	DisableSideloadFlags, AllowManagedHooksOnly bool
	Permissions                                 struct {
		DefaultMode      string
		Allow, Ask, Deny []string
	}
}

// readLayers reads each source of settings, the weakest first.
func readLayers(l *agents.Launch) (layers []settings) {
	add := func(data []byte) {
		var layer settings
		agents.DecodeJSON(data, &layer)
		layers = append(layers, layer)
	}
	user := l.Under(l.OwnFolder("CLAUDE_CONFIG_DIR", ".claude"), "settings.json")
	for _, path := range slices.Concat([]string{user}, l.InProject(l.Dir, ".claude/settings.json", ".claude/settings.local.json")) {
		add(l.ReadOwn(path))
	}
	if given := l.AllFlags().Value("--settings"); strings.HasPrefix(given, "{") {
		add([]byte(given))
	} else if given != "" {
		add(l.ReadOwn(l.Folder(given)))
	}
	return append(layers, readManaged(l)...)
}

func managedFolder(l *agents.Launch) string {
	return cmp.Or(map[string]string{"darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`}[l.Host.OS], "/etc/claude-code")
}

func readManaged(l *agents.Launch) (layers []settings) {
	folder := managedFolder(l)
	for _, path := range slices.Concat([]string{l.Under(folder, "managed-settings.json")}, l.Host.Glob(l.Under(folder, "managed-settings.d"), "*.json")) {
		var layer settings
		l.ReadJSON(&layer, path)
		layers = append(layers, layer)
	}
	return layers
}

// Approvals is exported for other CLIs that obey Claude Code's settings.
func Approvals(l *agents.Launch) status.Approvals {
	f := l.AllFlags()
	mode, allowed, checked := "", f.Items("--allowedTools", "--allowed-tools"), f.Items("--disallowedTools", "--disallowed-tools")
	for _, layer := range readLayers(l) {
		mode = cmp.Or(layer.Permissions.DefaultMode, mode)
		allowed = append(allowed, layer.Permissions.Allow...)
		checked = slices.Concat(checked, layer.Permissions.Ask, layer.Permissions.Deny)
	}
	free := func(tool string) bool {
		return agents.ContainsAny(allowed, tool, tool+"(*)") && !agents.ContainsAny(checked, tool, tool+"(*)")
	}
	return status.Approvals{
		ByMode: f.On("--dangerously-skip-permissions") || cmp.Or(f.Value("--permission-mode"), mode) == bypassMode,
		ByRule: free("Bash") || free("PowerShell"),
	}
}

// needsRelay reports whether the env of Claude Code's settings, which replaces what it
// inherits, would send its calls to a proxy.
func needsRelay(l *agents.Launch) bool {
	var global settings
	l.ReadJSON(&global, l.Under(l.Folder(cmp.Or(l.Env.Get("CLAUDE_CONFIG_DIR"), l.Home())), ".claude.json"))
	return slices.ContainsFunc(append(readLayers(l), global), func(layer settings) bool { return agents.DropsExemption(layer.Env) })
}
