package others

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"quay/agents"
	"quay/agents/status"
)

// Antigravity describes that CLI.
func Antigravity() agents.CLI {
	return agents.CLI{
		Kind:      "antigravity",
		Title:     "Antigravity",
		Level:     agents.Responder,
		Driver:    func(agents.Program) agents.Driver { return antigravityDriver{} },
		SkipFlag:  "--dangerously-skip-permissions",
		Install:   "Install the Antigravity CLI from https://antigravity.google.",
		Program:   "agy",
		Oldest:    "1.4",
		Approvals: antigravityApprovals,
		Resume: agents.Resumption{
			Reopen: []string{"--conversation", agents.IDMark}, Pickers: []string{"-c", "--continue", "--conversation"},
			Store: agents.StoreIn("", ".gemini/antigravity-cli", "brain/"+agents.IDMark+"/.system_generated/logs/transcript.jsonl"),
		},
		Environment: func(l *agents.Launch) {
			l.Env.Set("AGY_CLI_OSC7501", "on")
			// Its "brief" setting would drop the answer from each report.
			l.Env.Unset("AGY_CLI_OSC7501_MESSAGES")
		},
	}
}

func antigravityApprovals(l *agents.Launch) status.Approvals {
	var settings struct {
		ToolPermission string
		Permissions    struct{ Allow []string }
	}
	l.ReadJSON(&settings, l.Under(l.Home(), ".gemini/antigravity-cli/settings.json"))
	return status.Approvals{
		ByMode: l.AllFlags().On("--dangerously-skip-permissions", "-dangerously-skip-permissions") ||
			settings.ToolPermission == "always-proceed" || settings.ToolPermission == "proceed-in-sandbox",
		ByRule: slices.Contains(settings.Permissions.Allow, "command(*)"),
	}
}

type antigravityDriver struct{ agents.DefaultDriver }

// Report takes the message of a done report as the turn's answer.
func (antigravityDriver) Report(t *status.Tracker, report status.Report) {
	t.Report(report)
	if report.State == "done" {
		t.Answered(answerInReport(report.Message))
	}
}

// reportedAnswerRunes is where Antigravity cuts the answer that it puts in an OSC 7501 report.
const reportedAnswerRunes = 200

// answerInReport is the answer in a report's message. One that may have been cut says so, or it would pass for the whole.
func answerInReport(message string) status.Answer {
	if utf8.RuneCountInString(message) >= reportedAnswerRunes {
		message += fmt.Sprintf("\n\n(This agent's CLI reports only the first %d characters of an answer. For more, ask it to write a file.)", reportedAnswerRunes)
	}
	return status.Answer{Anonymous: true, Text: message}
}
