package others

import (
	"regexp"
	"slices"
	"strings"

	"quay/agents"
	"quay/agents/status"
	"quay/agents/transcript"
)

// Pi describes that CLI.
func Pi() agents.CLI {
	return agents.CLI{
		Kind:       "pi",
		Title:      "Pi",
		Level:      agents.Listener,
		Install:    "Install it with `npm install -g @mariozechner/pi-coding-agent`.",
		Program:    "pi",
		Approvals:  piApprovals,
		Busy:       piIsBusy,
		ThroughCmd: true,
		Resume: agents.Resumption{
			Reopen: []string{"--session", agents.IDMark}, Pickers: []string{"-c", "--continue", "-r", "--resume", "--session", "--fork"},
			Store: piStore, CarryOver: "--fork",
		},
		// Pi has no "--". A leading space keeps a prompt from being read as a
		// flag, a file to attach or a subcommand.
		Prompt: func(prompt string) []string {
			if agents.LooksLikeFlag(prompt) || strings.HasPrefix(prompt, "@") || agents.IsBareWord(prompt) {
				prompt = " " + prompt
			}
			return []string{prompt}
		},
	}
}

// piApprovals: Pi never asks.
func piApprovals(*agents.Launch) status.Approvals { return status.Approvals{ByMode: true} }

func piStore(l *agents.Launch) transcript.Store {
	const file = "*_" + agents.IDMark + ".jsonl"
	own, flags := l.Env.Get("PI_CODING_AGENT_SESSION_DIR"), l.CustomFlags()
	if at := slices.Index(flags, "--session-dir"); at >= 0 && at+1 < len(flags) {
		own = flags[at+1]
	}
	if own == "" {
		var settings struct{ SessionDir string }
		l.ReadJSON(&settings, l.Under(l.OwnFolder("PI_CODING_AGENT_DIR", ".pi/agent"), "settings.json"), l.Under(l.Dir, ".pi/settings.json"))
		own = settings.SessionDir
	}
	if own != "" {
		return transcript.Store{Root: l.Folder(own), Pattern: file}
	}
	return agents.StoreIn("PI_CODING_AGENT_DIR", ".pi/agent", "sessions/*/"+file)(l)
}

var piSpinner = regexp.MustCompile(`^ \p{Braille} Working\.\.\.\s*$`)

// piIsBusy looks just above the input box, so that no answer's text can pass for the spinner.
func piIsBusy(rows []string) bool {
	rules := 0
	for _, row := range slices.Backward(rows) {
		if strings.HasPrefix(row, "──") {
			rules++
		} else if rules >= 2 && strings.TrimSpace(row) != "" {
			return piSpinner.MatchString(row)
		}
	}
	return false
}
