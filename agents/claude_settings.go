package agents

import (
	"cmp"
	"slices"
	"strings"

	"quay/agents/status"
)

// claudeSettings is what Quay needs of Claude Code's settings.
type claudeSettings struct {
	Env         map[string]string
	Permissions struct {
		DefaultMode      string
		Allow, Ask, Deny []string
	}
}

// claudeLayers reads each source of settings, the weakest first.
func claudeLayers(l *launch) (layers []claudeSettings) {
	add := func(data []byte) {
		var layer claudeSettings
		decodeJSON(data, &layer)
		layers = append(layers, layer)
	}
	user := l.under(l.ownFolder("CLAUDE_CONFIG_DIR", ".claude"), "settings.json")
	for _, path := range slices.Concat([]string{user}, l.inProject(l.Dir, ".claude/settings.json", ".claude/settings.local.json")) {
		add(l.readOwn(path))
	}
	if given := l.flags().value("--settings"); strings.HasPrefix(given, "{") {
		add([]byte(given))
	} else if given != "" {
		add(l.readOwn(l.folder(given)))
	}
	managed := cmp.Or(map[string]string{"darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`}[l.host.OS], "/etc/claude-code")
	for _, path := range slices.Concat([]string{l.under(managed, "managed-settings.json")}, l.host.Glob(l.under(managed, "managed-settings.d"), "*.json")) {
		add(l.readOwn(path))
	}
	return layers
}

func claudeApprovals(l *launch) status.Approvals {
	f := l.flags()
	mode, allowed, checked := "", f.items("--allowedTools", "--allowed-tools"), f.items("--disallowedTools", "--disallowed-tools")
	for _, layer := range claudeLayers(l) {
		mode = cmp.Or(layer.Permissions.DefaultMode, mode)
		allowed = append(allowed, layer.Permissions.Allow...)
		checked = slices.Concat(checked, layer.Permissions.Ask, layer.Permissions.Deny)
	}
	free := func(tool string) bool {
		return containsAny(allowed, tool, tool+"(*)") && !containsAny(checked, tool, tool+"(*)")
	}
	return status.Approvals{
		ByMode: f.on("--dangerously-skip-permissions") || cmp.Or(f.value("--permission-mode"), mode) == status.ClaudeBypassMode,
		ByRule: free("Bash") || free("PowerShell"),
	}
}

// claudeNeedsRelay reports whether the env of Claude Code's settings, which replaces what it
// inherits, would send its calls to a proxy.
func claudeNeedsRelay(l *launch) bool {
	var global claudeSettings
	l.readJSON(&global, l.under(l.folder(cmp.Or(l.env.get("CLAUDE_CONFIG_DIR"), l.home())), ".claude.json"))
	return slices.ContainsFunc(append(claudeLayers(l), global), func(layer claudeSettings) bool { return dropsExemption(layer.Env) })
}
