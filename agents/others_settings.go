package agents

import (
	"cmp"
	"slices"
	"strings"

	"quay/agents/status"
)

// This file says when each of the agents in others.go acts without asking.

func antigravityApprovals(l *launch) status.Approvals {
	var settings struct {
		ToolPermission string
		Permissions    struct{ Allow []string }
	}
	l.readJSON(&settings, l.under(l.home(), ".gemini/antigravity-cli/settings.json"))
	return status.Approvals{
		ByMode: l.flags().on("--dangerously-skip-permissions", "-dangerously-skip-permissions") ||
			settings.ToolPermission == "always-proceed" || settings.ToolPermission == "proceed-in-sandbox",
		ByRule: slices.Contains(settings.Permissions.Allow, "command(*)"),
	}
}

// piApprovals: Pi never asks.
func piApprovals(*launch) status.Approvals { return status.Approvals{ByMode: true} }

func grokApprovals(l *launch) status.Approvals {
	var settings struct {
		UI struct {
			Mode string `toml:"permission_mode"`
			Yolo bool
		}
		Permission struct{ Allow []string }
	}
	l.readTOML(&settings, l.under(l.ownFolder("GROK_HOME", ".grok"), "config.toml"))
	l.readTOML(&settings, l.inProject(l.Dir, ".grok/config.toml")...)
	// Grok also obeys Claude Code's settings.
	f, borrowed := l.flags(), claudeApprovals(l)
	mode := f.value("--permission-mode")
	return status.Approvals{
		ByMode: f.on("--always-approve", "--yolo") || borrowed.ByMode || mode == "" && settings.UI.Yolo ||
			slices.Contains([]string{"always-approve", "bypassPermissions"}, cmp.Or(mode, settings.UI.Mode)),
		ByRule: borrowed.ByRule || containsAny(append(f.items("--allow"), settings.Permission.Allow...), "Bash", "Bash(*)", "*"),
	}
}

func aiderApprovals(l *launch) status.Approvals {
	f := l.flags()
	var settings struct {
		Yes string `yaml:"yes-always"`
	}
	l.readYAML(&settings, slices.Concat([]string{l.under(l.home(), ".aider.conf.yml")}, l.inProject(l.Dir, ".aider.conf.yml"), []string{l.folder(f.value("-c", "--config"))})...)
	yes := cmp.Or(l.env.get("AIDER_YES_ALWAYS"), settings.Yes)
	for _, path := range slices.Concat([]string{l.under(l.home(), ".env")}, l.inProject(l.Dir, ".env"), []string{l.folder(f.value("--env-file"))}) {
		yes = cmp.Or(l.readDotenv(path)["AIDER_YES_ALWAYS"], yes)
	}
	// Aider takes any start of a flag's name that is not another's too.
	abbreviates := func(arg string) bool { return len(arg) > 2 && strings.HasPrefix("--yes-always", arg) }
	return status.Approvals{ByMode: isYes(yes) || slices.ContainsFunc(f, abbreviates)}
}

func kiroApprovals(l *launch) status.Approvals {
	f := l.flags()
	var settings struct {
		Agent string `json:"chat.defaultAgent"`
	}
	l.readJSON(&settings, l.under(l.home(), ".kiro/settings/cli.json"))
	var agent struct{ AllowedTools []string }
	file := ".kiro/agents/" + cmp.Or(f.value("--agent"), settings.Agent) + ".json"
	l.readJSON(&agent, l.under(l.home(), file), l.under(l.Dir, file))
	var permissions struct {
		Rules []struct {
			Capability, Effect string
			Match              []string
		}
	}
	l.readYAML(&permissions, l.under(l.home(), ".kiro/settings/permissions.yaml"))
	effects := map[string]bool{}
	for _, rule := range permissions.Rules {
		if (rule.Capability == "shell" || rule.Capability == "all") && (rule.Match == nil || slices.Contains(rule.Match, "*")) {
			effects[rule.Effect] = true
		}
	}
	return status.Approvals{
		ByMode: f.on("--trust-all-tools", "-a"),
		ByRule: containsAny(append(f.items("--trust-tools"), agent.AllowedTools...), "*", "@builtin", "shell", "execute_bash") ||
			effects["allow"] && !effects["ask"] && !effects["deny"],
	}
}

func copilotApprovals(l *launch) status.Approvals {
	f, home := l.flags(), l.ownFolder("COPILOT_HOME", ".copilot")
	var settings struct{ DefaultPermissionMode string }
	l.readJSON(&settings, l.under(home, "config.json"), l.under(home, "settings.json"))
	l.readJSON(&settings, l.inProject(l.Dir, ".github/copilot/settings.json", ".github/copilot/settings.local.json")...)
	return status.Approvals{
		ByMode: f.on("--allow-all-tools", "--allow-all", "--yolo") || isYes(l.env.get("COPILOT_ALLOW_ALL")) ||
			settings.DefaultPermissionMode == "allow-all" && l.Resume == "",
		ByRule: containsAny(f.items("--allow-tool"), "shell", "shell(*)"),
	}
}
