package others

import (
	"cmp"
	"slices"

	"quay/agents"
	"quay/agents/claude"
	"quay/agents/status"
)

// Grok describes that CLI.
func Grok() agents.CLI {
	return agents.CLI{
		Kind:      "grok",
		Title:     "Grok",
		Level:     agents.Listener,
		Install:   "Install xAI's Grok CLI, which puts `agent` in .grok/bin in your home folder.",
		Program:   "agent",
		Approvals: grokApprovals,
		Resume: agents.Resumption{
			Reopen: []string{"--resume", agents.IDMark}, Pickers: []string{"-c", "--continue", "-r", "--resume", "-s", "--session-id", "--fork-session"},
			Store: agents.StoreIn("GROK_HOME", ".grok", "sessions/*/"+agents.IDMark+"/updates.jsonl"),
		},
		Locate: func(l *agents.Launch) (agents.Executable, bool) {
			if program, ok := l.InstalledAt(l.Home(), ".grok", "bin", "agent"); ok {
				return program, true
			}
			return l.OnPath("agent")
		},
	}
}

func grokApprovals(l *agents.Launch) status.Approvals {
	var settings struct {
		UI struct {
			Mode string `toml:"permission_mode"`
			Yolo bool
		}
		Permission struct{ Allow []string }
	}
	l.ReadTOML(&settings, l.Under(l.OwnFolder("GROK_HOME", ".grok"), "config.toml"))
	l.ReadTOML(&settings, l.InProject(l.Dir, ".grok/config.toml")...)
	// Grok also obeys Claude Code's settings.
	f, borrowed := l.AllFlags(), claude.Approvals(l)
	mode := f.Value("--permission-mode")
	return status.Approvals{
		ByMode: f.On("--always-approve", "--yolo") || borrowed.ByMode || mode == "" && settings.UI.Yolo ||
			slices.Contains([]string{"always-approve", "bypassPermissions"}, cmp.Or(mode, settings.UI.Mode)),
		ByRule: borrowed.ByRule || agents.ContainsAny(append(f.Items("--allow"), settings.Permission.Allow...), "Bash", "Bash(*)", "*"),
	}
}
