package agents

import (
	"regexp"
	"slices"

	"quay/agents/status"
)

const geminiShell = "run_shell_command"

// geminiYoloAmongSwitches finds -y joined to other one-letter switches, as in -dy.
var geminiYoloAmongSwitches = regexp.MustCompile(`^-[dsl]+y`)

func geminiApprovals(l *launch) status.Approvals {
	f, home := l.flags(), l.under(l.ownFolder("GEMINI_CLI_HOME", ""), ".gemini")
	var settings struct {
		Tools       struct{ Allowed []string }
		PolicyPaths []string
	}
	l.readJSON(&settings, l.under(home, "settings.json"), l.under(l.Dir, ".gemini/settings.json"))
	allowed := append(f.items("--allowed-tools", "--allowedTools"), settings.Tools.Allowed...)
	policies := slices.Concat([]string{l.under(home, "policies")}, settings.PolicyPaths, f.items("--policy", "--admin-policy"))
	// Its settings cannot choose the mode "yolo".
	return status.Approvals{
		ByMode: f.on("--yolo", "-y") || slices.ContainsFunc(f, geminiYoloAmongSwitches.MatchString) || f.value("--approval-mode", "--approvalMode") == "yolo",
		ByRule: containsAny(allowed, geminiShell, "ShellTool", "*") || geminiPoliciesAllowShell(l, policies),
	}
}

// geminiRule is one rule of a policy file. Its fields of no fixed type are a string or a list.
type geminiRule struct {
	ToolName, CommandPrefix                      any
	CommandRegex, ArgsPattern, McpName, Decision string
	Modes                                        []string
	Priority                                     int
}

func (r geminiRule) coversEveryCommand() bool {
	tools, isList := r.ToolName.([]any)
	if !isList {
		tools = []any{r.ToolName}
	}
	return (slices.Contains(tools, geminiShell) || slices.Contains(tools, "*")) && (r.Modes == nil || slices.Contains(r.Modes, "default")) &&
		r.CommandPrefix == nil && r.CommandRegex+r.ArgsPattern+r.McpName == ""
}

// geminiPoliciesAllowShell takes files and folders of them.
func geminiPoliciesAllowShell(l *launch, paths []string) bool {
	var strongest geminiRule
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return path == "" }) {
		for _, file := range append(l.host.Glob(l.folder(path), "*.toml"), l.folder(path)) {
			var policy struct{ Rule []geminiRule }
			l.readTOML(&policy, file)
			for _, rule := range policy.Rule {
				if rule.coversEveryCommand() && rule.Priority >= strongest.Priority {
					strongest = rule
				}
			}
		}
	}
	return strongest.Decision == "allow"
}
