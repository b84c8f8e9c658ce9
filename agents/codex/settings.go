package codex

import (
	"cmp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"quay/agents"
	"quay/agents/status"
)

// config is what Quay needs of Codex's config.toml.
type config struct {
	// Approval is a word, or a table of the kinds of request that may be asked.
	Approval    any      `toml:"approval_policy"`
	Sandbox     string   `toml:"sandbox_mode"`
	Permissions string   `toml:"default_permissions"`
	Reviewer    string   `toml:"approvals_reviewer"`
	Notify      []string `toml:"notify"`
	// Profile and Profiles are how older versions keep a profile.
	Profile  string            `toml:"profile"`
	Profiles map[string]config `toml:"profiles"`
}

// readConfig reads the project's files only if asked to, since Codex may not trust them.
func readConfig(l *agents.Launch, withProject bool) config {
	f, home := l.AllFlags(), l.OwnFolder("CODEX_HOME", ".codex")
	var settings config
	l.ReadTOML(&settings, "/etc/codex/config.toml", l.Under(home, "config.toml"))
	if name := cmp.Or(f.Value("-p", "--profile"), settings.Profile); name != "" {
		profile := settings.Profiles[name]
		if settings.Sandbox = cmp.Or(profile.Sandbox, settings.Sandbox); profile.Approval != nil {
			settings.Approval = profile.Approval
		}
		l.ReadTOML(&settings, l.Under(home, name+".config.toml"))
	}
	dir := l.Dir
	if other := f.Value("-C", "--cd"); other != "" {
		dir = l.Folder(other)
	}
	if withProject {
		l.ReadTOML(&settings, l.InProject(dir, ".codex/config.toml")...)
	}
	for _, override := range f.Values("-c", "--config") {
		// A value that is not TOML is a string.
		if key, value, _ := strings.Cut(override, "="); toml.Unmarshal([]byte(override), &settings) != nil {
			_ = toml.Unmarshal([]byte(key+"="+agents.CompactJSON(value)), &settings)
		}
	}
	return settings
}

func approvals(l *agents.Launch) status.Approvals {
	f, settings := l.AllFlags(), readConfig(l, true)
	policy, _ := settings.Approval.(string)
	policy = cmp.Or(f.Value("-a", "--ask-for-approval"), policy)
	sandbox := cmp.Or(f.Value("-s", "--sandbox"), strings.TrimPrefix(settings.Permissions, ":"), settings.Sandbox)
	// Codex asks only to leave its sandbox, unless its policy is "untrusted".
	return status.Approvals{ByMode: f.On("--dangerously-bypass-approvals-and-sandbox", "--yolo") ||
		policy == "never" || sandbox == "danger-full-access" && policy != "untrusted"}
}

// needsRelay reports whether Codex would send its calls to a proxy. Its .env replaces what it
// inherits, and it takes "*" to exempt every name but no address.
func needsRelay(l *agents.Launch) bool {
	return l.Env.Get("NO_PROXY") == "*" || agents.DropsExemption(l.ReadDotenv(l.Under(l.OwnFolder("CODEX_HOME", ".codex"), ".env")))
}
