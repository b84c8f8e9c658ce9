// Package gemini is all that Quay knows of Gemini CLI. Its status comes from the window title.
package gemini

import (
	"context"
	"strings"

	"quay/agents"
	"quay/agents/status"
	"quay/agents/transcript"
)

// Kind is the name of the CLI in commands and settings.
const Kind agents.Kind = "gemini"

// CLI describes it.
func CLI() agents.CLI {
	return agents.CLI{
		Kind:       Kind,
		Title:      "Gemini",
		Level:      agents.Listener,
		Models:     []agents.Model{{ID: "pro", Title: "Latest Pro"}, {ID: "flash", Title: "Latest Flash"}},
		Install:    "Install it with `npm install -g @google/gemini-cli`.",
		Program:    "gemini",
		Approvals:  approvals,
		ThroughCmd: true,
		Prompt:     agents.Flagged("-i", "--prompt-interactive"),
		Resume: agents.Resumption{
			Reopen: []string{"--resume", agents.IDMark}, Pickers: []string{"-r", "--resume", "--session-id", "--session-file"},
			Store:     agents.StoreIn("GEMINI_CLI_HOME", "", ".gemini/tmp/*/chats/session-*.jsonl"),
			CarryOver: "--session-file",
			Guard:     guardConversation, Loaded: showsTurns, Loaders: []string{"-r", "--resume", "--session-file"},
		},
		Driver:  func(program agents.Program) agents.Driver { return driver{program: program} },
		Archive: transcript.Lines(readTalk),
		Lacks:   lacks,
	}
}

func lacks(l *agents.Launch) []status.Lack {
	var settings struct {
		UI struct{ DynamicWindowTitle, HideWindowTitle bool }
	}
	settings.UI.DynamicWindowTitle = true
	l.ReadJSON(&settings, l.Under(l.OwnFolder("GEMINI_CLI_HOME", ""), ".gemini/settings.json"), l.Under(l.Dir, ".gemini/settings.json"))
	if settings.UI.DynamicWindowTitle && !settings.UI.HideWindowTitle {
		return nil
	}
	return []status.Lack{status.NoStatus("Gemini's settings keep its status out of its title.", "Turn ui.dynamicWindowTitle on and ui.hideWindowTitle off.")}
}

type driver struct {
	agents.DefaultDriver
	program agents.Program
}

func (d driver) Run(ctx context.Context) {
	dir, _ := d.program.Folders()
	go keepUnanswered(ctx, d.program.Store.Root, dir, d.program.Started)
	agents.FollowUsage(ctx, d.program, func() agents.UsageRecord { return record{} })
}

// Title takes the window title, whose first character is Gemini's state.
func (driver) Title(t *status.Tracker, title string) {
	if t.Reported() != "" {
		return
	}
	switch title = strings.TrimSpace(title); {
	case strings.HasPrefix(title, "◇"):
		if t.State().Status != status.Idle {
			t.Rest(t.InTurn())
		}
	case strings.HasPrefix(title, "✦"), strings.HasPrefix(title, "⏲"):
		t.Work()
	case strings.HasPrefix(title, "✋"):
		t.Wait("action required")
	}
}
