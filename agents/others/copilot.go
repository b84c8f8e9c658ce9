package others

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"quay/agents"
	"quay/agents/status"
	"quay/agents/transcript"
)

// Copilot describes that CLI.
func Copilot() agents.CLI {
	return agents.CLI{
		Kind:        "copilot",
		Title:       "Copilot",
		Level:       agents.Listener,
		SkipFlag:    "--allow-all-tools",
		Install:     "Install it with `npm install -g @github/copilot`.",
		Program:     "copilot",
		Approvals:   copilotApprovals,
		Busy:        copilotIsBusy,
		Prompt:      agents.NeverShell(agents.Flagged("-i", "--interactive")),
		Locate:      locateCopilot,
		Driver:      func(program agents.Program) agents.Driver { return copilotDriver{program: program} },
		MayBeSilent: true,
		Archive:     transcript.EachLine(readCopilotTalk),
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
	if !ok || lacksCopilot(l.PrintedVersion(gh)) {
		return own, haveOwn
	}
	gh.Args, gh.WithoutSkipFlag = []string{"copilot"}, true
	return gh, true
}

// lacksCopilot reads from what `gh --version` prints that it is older than `gh copilot`.
func lacksCopilot(printed string) bool {
	return strings.HasPrefix(printed, "gh version") && agents.IsOlder(agents.VersionIn(printed), "2.86")
}

type copilotDriver struct {
	agents.DefaultDriver
	program agents.Program
}

// Run follows the conversation's file, which alone tells of an approval.
func (d copilotDriver) Run(ctx context.Context) {
	agents.FollowRecord(ctx, d.program, func() *copilotRecord { return &copilotRecord{map[string]bool{}} }, func(r *copilotRecord) {
		d.program.Update(func(t *status.Tracker) {
			switch waiting := t.State().Status == status.Waiting; {
			case t.Reported() != "":
			case len(r.open) > 0 && !waiting:
				t.Wait("asks for permission")
			case len(r.open) == 0 && waiting:
				t.LostSignals("")
			}
		})
	})
}

// copilotRecord has the ids of the requests that wait for the user.
type copilotRecord struct{ open map[string]bool }

func (r *copilotRecord) Add(line []byte) {
	var event struct {
		Type string
		Data struct{ RequestID string }
	}
	_ = json.Unmarshal(line, &event) // A line of another form changes nothing.
	switch event.Type {
	case "permission.requested":
		r.open[event.Data.RequestID] = true
	case "permission.completed":
		delete(r.open, event.Data.RequestID)
	case "abort", "assistant.turn_end", "session.resume", "session.shutdown":
		clear(r.open)
	}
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
