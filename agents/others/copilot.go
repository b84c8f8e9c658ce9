package others

import (
	"regexp"
	"slices"
	"strings"

	"quay/agents"
	"quay/agents/status"
)

// Copilot describes that CLI.
func Copilot() agents.CLI {
	return agents.CLI{
		Kind:      "copilot",
		Title:     "Copilot",
		Level:     agents.Listener,
		SkipFlag:  "--allow-all-tools",
		Install:   "Install it with `npm install -g @github/copilot`, or install the GitHub CLI.",
		Program:   "copilot",
		Approvals: copilotApprovals,
		Busy:      copilotIsBusy,
		Prompt:    agents.NeverShell(agents.Flagged("-i", "--interactive")),
		Locate:    locateCopilot,
		Resume: agents.Resumption{
			Reopen: []string{"--resume=" + agents.IDMark}, Pickers: []string{"--continue", "-r", "--resume", "--session-id", "-n", "--name"},
			Store: agents.StoreIn("COPILOT_HOME", ".copilot", "session-state/"+agents.IDMark+"/events.jsonl"),
		},
	}
}

func copilotApprovals(l *agents.Launch) status.Approvals {
	f, home := l.AllFlags(), l.OwnFolder("COPILOT_HOME", ".copilot")
	var settings struct{ DefaultPermissionMode string }
	l.ReadJSON(&settings, l.Under(home, "config.json"), l.Under(home, "settings.json"))
	l.ReadJSON(&settings, l.InProject(l.Dir, ".github/copilot/settings.json", ".github/copilot/settings.local.json")...)
	return status.Approvals{
		ByMode: f.On("--allow-all-tools", "--allow-all", "--yolo") || agents.IsYes(l.Env.Get("COPILOT_ALLOW_ALL")) ||
			settings.DefaultPermissionMode == "allow-all" && l.Resume == "",
		ByRule: agents.ContainsAny(f.Items("--allow-tool"), "shell", "shell(*)"),
	}
}

// locateCopilot prefers Copilot's own program to `gh copilot`. On Windows that
// is the copy which the GitHub CLI downloads, and one on PATH is the last resort.
func locateCopilot(l *agents.Launch) (agents.Executable, bool) {
	if program, ok := l.InstalledAt(l.LocalAppData(), "GitHub CLI", "copilot", "copilot"); ok {
		return program, true
	}
	own, haveOwn := l.OnPath("copilot")
	if haveOwn && !l.Host.Windows() {
		return own, true
	}
	gh, ok := l.InstalledAt(`C:\Program Files`, "GitHub CLI", "gh")
	if !ok {
		gh, ok = l.OnPath("gh")
	}
	if !ok {
		return own, haveOwn
	}
	gh.Args, gh.WithoutSkipFlag = []string{"copilot"}, true
	return gh, true
}

var copilotFooter = regexp.MustCompile(`^ \S Working\b|\besc interrupt\b`)

// copilotIsBusy looks below the input box.
func copilotIsBusy(rows []string) bool {
	for _, row := range slices.Backward(rows) {
		if strings.TrimSpace(row) != "" {
			return copilotFooter.MatchString(row)
		}
	}
	return false
}
