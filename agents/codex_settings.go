package agents

import (
	"cmp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"quay/agents/status"
)

// codexSettings is what Quay needs of Codex's config.toml.
type codexSettings struct {
	// Approval is a word, or a table of the kinds of request that may be asked.
	Approval    any    `toml:"approval_policy"`
	Sandbox     string `toml:"sandbox_mode"`
	Permissions string `toml:"default_permissions"`
	// Profile and Profiles are how older versions keep a profile.
	Profile  string                   `toml:"profile"`
	Profiles map[string]codexSettings `toml:"profiles"`
}

func codexApprovals(l *launch) status.Approvals {
	f, home := l.flags(), l.ownFolder("CODEX_HOME", ".codex")
	var settings codexSettings
	l.readTOML(&settings, "/etc/codex/config.toml", l.under(home, "config.toml"))
	if name := cmp.Or(f.value("-p", "--profile"), settings.Profile); name != "" {
		profile := settings.Profiles[name]
		if settings.Sandbox = cmp.Or(profile.Sandbox, settings.Sandbox); profile.Approval != nil {
			settings.Approval = profile.Approval
		}
		l.readTOML(&settings, l.under(home, name+".config.toml"))
	}
	dir := l.Dir
	if other := f.value("-C", "--cd"); other != "" {
		dir = l.folder(other)
	}
	l.readTOML(&settings, l.inProject(dir, ".codex/config.toml")...)
	for _, override := range f.values("-c", "--config") {
		// A value that is not TOML is a string.
		if key, value, _ := strings.Cut(override, "="); toml.Unmarshal([]byte(override), &settings) != nil {
			_ = toml.Unmarshal([]byte(key+"="+compactJSON(value)), &settings)
		}
	}
	policy, _ := settings.Approval.(string)
	policy = cmp.Or(f.value("-a", "--ask-for-approval"), policy)
	sandbox := cmp.Or(f.value("-s", "--sandbox"), strings.TrimPrefix(settings.Permissions, ":"), settings.Sandbox)
	// Codex asks only to leave its sandbox, unless its policy is "untrusted".
	return status.Approvals{ByMode: f.on("--dangerously-bypass-approvals-and-sandbox", "--yolo") ||
		policy == "never" || sandbox == "danger-full-access" && policy != "untrusted"}
}

// codexNeedsRelay reports whether Codex would send its calls to a proxy. Its .env replaces what it
// inherits, and it takes "*" to exempt every name but no address.
func codexNeedsRelay(l *launch) bool {
	return l.env.get("NO_PROXY") == "*" || dropsExemption(l.readDotenv(l.under(l.ownFolder("CODEX_HOME", ".codex"), ".env")))
}
