package others

import (
	"cmp"
	"slices"
	"strings"

	"quay/agents"
	"quay/agents/status"
)

// Aider describes that CLI.
func Aider() agents.CLI {
	return agents.CLI{
		Kind:      "aider",
		Title:     "Aider",
		Level:     agents.Listener,
		SkipFlag:  "--yes-always",
		Install:   "Install it with `uv tool install --python 3.12 aider-chat`.",
		Program:   "aider",
		Approvals: aiderApprovals,
	}
}

func aiderApprovals(l *agents.Launch) status.Approvals {
	f := l.AllFlags()
	var settings struct {
		Yes string `yaml:"yes-always"`
	}
	l.ReadYAML(&settings, slices.Concat([]string{l.Under(l.Home(), ".aider.conf.yml")}, l.InProject(l.Dir, ".aider.conf.yml"), []string{l.Folder(f.Value("-c", "--config"))})...)
	yes := cmp.Or(l.Env.Get("AIDER_YES_ALWAYS"), settings.Yes)
	for _, path := range slices.Concat([]string{l.Under(l.Home(), ".env")}, l.InProject(l.Dir, ".env"), []string{l.Folder(f.Value("--env-file"))}) {
		yes = cmp.Or(l.ReadDotenv(path)["AIDER_YES_ALWAYS"], yes)
	}
	// Aider takes any start of a flag's name that is not another's too.
	skipFlag := l.CLI.SkipFlag
	abbreviates := func(arg string) bool { return len(arg) > 2 && strings.HasPrefix(skipFlag, arg) }
	return status.Approvals{ByMode: agents.IsYes(yes) || slices.ContainsFunc(f, abbreviates)}
}
