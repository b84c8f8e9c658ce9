package gemini

import (
	"regexp"
	"slices"

	"quay/agents"
	"quay/agents/status"
)

const shellTool = "run_shell_command"

// yoloAmongSwitches finds -y joined to other one-letter switches, as in -dy.
var yoloAmongSwitches = regexp.MustCompile(`^-[dsl]+y`)

func approvals(l *agents.Launch) status.Approvals {
	f, home := l.AllFlags(), l.Under(l.OwnFolder("GEMINI_CLI_HOME", ""), ".gemini")
	var settings struct {
		Tools       struct{ Allowed []string }
		PolicyPaths []string
	}
	l.ReadJSON(&settings, l.Under(home, "settings.json"), l.Under(l.Dir, ".gemini/settings.json"))
	allowed := append(f.Items("--allowed-tools", "--allowedTools"), settings.Tools.Allowed...)
	policies := slices.Concat([]string{l.Under(home, "policies")}, settings.PolicyPaths, f.Items("--policy", "--admin-policy"))
	// Its settings cannot choose the mode "yolo".
	return status.Approvals{
		ByMode: f.On("--yolo", "-y") || slices.ContainsFunc(f, yoloAmongSwitches.MatchString) || f.Value("--approval-mode", "--approvalMode") == "yolo",
		ByRule: agents.ContainsAny(allowed, shellTool, "ShellTool", "*") || policiesAllowShell(l, policies),
	}
}

// policyRule is one rule of a policy file. Its fields of no fixed type are a string or a list.
type policyRule struct {
	ToolName, CommandPrefix                      any
	CommandRegex, ArgsPattern, McpName, Decision string
	Modes                                        []string
	Priority                                     int
}

func (r policyRule) coversEveryCommand() bool {
	tools, isList := r.ToolName.([]any)
	if !isList {
		tools = []any{r.ToolName}
	}
	return (slices.Contains(tools, shellTool) || slices.Contains(tools, "*")) && (r.Modes == nil || slices.Contains(r.Modes, "default")) &&
		r.CommandPrefix == nil && r.CommandRegex+r.ArgsPattern+r.McpName == ""
}

// policiesAllowShell takes files and folders of them.
func policiesAllowShell(l *agents.Launch, paths []string) bool {
	var strongest policyRule
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return path == "" }) {
		for _, file := range append(l.Host.Glob(l.Folder(path), "*.toml"), l.Folder(path)) {
			var policy struct{ Rule []policyRule }
			l.ReadTOML(&policy, file)
			for _, rule := range policy.Rule {
				if rule.coversEveryCommand() && rule.Priority >= strongest.Priority {
					strongest = rule
				}
			}
		}
	}
	return strongest.Decision == "allow"
}
