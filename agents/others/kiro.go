package others

import (
	"cmp"
	"slices"

	"quay/agents"
	"quay/agents/status"
	"quay/agents/transcript"
)

// Kiro describes that CLI.
func Kiro() agents.CLI {
	return agents.CLI{
		Kind:       "kiro",
		Title:      "Kiro",
		Level:      agents.Listener,
		SkipFlag:   "--trust-all-tools",
		Install:    "Install the Kiro CLI from https://kiro.dev.",
		Program:    "kiro-cli",
		Approvals:  kiroApprovals,
		Subcommand: []string{"chat"},
		Prompt:     agents.NeverShell(agents.AfterDashes),
		Resume: agents.Resumption{
			Reopen: []string{"--resume-id", agents.IDMark}, Pickers: []string{"-r", "--resume", "--resume-id", "--resume-picker"},
			Store: kiroStore,
		},
		Locate: func(l *agents.Launch) (agents.Executable, bool) {
			if program, ok := l.InstalledAt(l.LocalAppData(), "Kiro-Cli", "kiro-cli"); ok {
				return program, true
			}
			return l.OnPath("kiro-cli")
		},
	}
}

// kiroStore covers version 3 too, which has a folder for each conversation under one for each project.
func kiroStore(l *agents.Launch) transcript.Store {
	store := agents.StoreIn("KIRO_HOME", ".kiro", "sessions/cli/"+agents.IDMark+".jsonl")(l)
	store.OtherPattern = "sessions/*/" + agents.IDMark + "/messages.jsonl"
	return store
}

func kiroApprovals(l *agents.Launch) status.Approvals {
	f := l.AllFlags()
	var settings struct {
		Agent string `json:"chat.defaultAgent"`
	}
	l.ReadJSON(&settings, l.Under(l.Home(), ".kiro/settings/cli.json"))
	var agent struct{ AllowedTools []string }
	file := ".kiro/agents/" + cmp.Or(f.Value("--agent"), settings.Agent) + ".json"
	l.ReadJSON(&agent, l.Under(l.Home(), file), l.Under(l.Dir, file))
	var permissions struct {
		Rules []struct {
			Capability, Effect string
			Match              []string
		}
	}
	l.ReadYAML(&permissions, l.Under(l.Home(), ".kiro/settings/permissions.yaml"))
	effects := map[string]bool{}
	for _, rule := range permissions.Rules {
		if (rule.Capability == "shell" || rule.Capability == "all") && (rule.Match == nil || slices.Contains(rule.Match, "*")) {
			effects[rule.Effect] = true
		}
	}
	return status.Approvals{
		ByMode: f.On("--trust-all-tools", "-a"),
		ByRule: agents.ContainsAny(append(f.Items("--trust-tools"), agent.AllowedTools...), "*", "@builtin", "shell", "execute_bash") ||
			effects["allow"] && !effects["ask"] && !effects["deny"],
	}
}
