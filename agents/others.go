package agents

import "strings"

// This file describes the agents that have no MCP tools.

func antigravity() CLI {
	return CLI{
		Kind:      Antigravity,
		Title:     "Antigravity",
		Level:     Responder,
		Signals:   OSC7501 | AnswerInOSC7501,
		SkipFlag:  "--dangerously-skip-permissions",
		Install:   "Install the Antigravity CLI from https://antigravity.google.",
		program:   "agy",
		approvals: antigravityApprovals,
		resume: resumption{
			reopen: []string{"--conversation", idMark}, pickers: []string{"-c", "--continue", "--conversation"},
			store: storeIn("", ".gemini/antigravity-cli", "brain/"+idMark+"/.system_generated/logs/transcript.jsonl"),
		},
		environment: func(l *launch) {
			l.env.set("AGY_CLI_OSC7501", "on")
			// Its "brief" setting would drop the answer from each report.
			l.env.unset("AGY_CLI_OSC7501_MESSAGES")
		},
	}
}

func pi() CLI {
	return CLI{
		Kind:       Pi,
		Title:      "Pi",
		Level:      Listener,
		Install:    "Install it with `npm install -g @mariozechner/pi-coding-agent`.",
		program:    "pi",
		approvals:  piApprovals,
		Busy:       piIsBusy,
		throughCmd: true,
		resume: resumption{
			reopen: []string{"--session", idMark}, pickers: []string{"-c", "--continue", "-r", "--resume", "--session", "--fork"},
			store: piStore, carryOver: "--fork",
		},
		// Pi has no "--". A leading space keeps a prompt from being read as a
		// flag, a file to attach or a subcommand.
		prompt: func(prompt string) []string {
			if looksLikeFlag(prompt) || strings.HasPrefix(prompt, "@") || isBareWord(prompt) {
				prompt = " " + prompt
			}
			return []string{prompt}
		},
	}
}

func gemini() CLI {
	return CLI{
		Kind:       Gemini,
		Title:      "Gemini",
		Level:      Listener,
		Signals:    GeminiTitle,
		Models:     []Model{{"pro", "Latest Pro"}, {"flash", "Latest Flash"}},
		Install:    "Install it with `npm install -g @google/gemini-cli`.",
		program:    "gemini",
		approvals:  geminiApprovals,
		throughCmd: true,
		prompt:     flagged("-i", "--prompt-interactive"),
		resume: resumption{
			reopen: []string{"--resume", idMark}, pickers: []string{"-r", "--resume", "--session-id", "--session-file"},
			store:     storeIn("GEMINI_CLI_HOME", "", ".gemini/tmp/*/chats/session-*.jsonl"),
			carryOver: "--session-file",
			guard:     guardGeminiConversation, loaded: geminiShowsTurns, loaders: []string{"-r", "--resume", "--session-file"},
		},
	}
}

func grok() CLI {
	return CLI{
		Kind:      Grok,
		Title:     "Grok",
		Level:     Listener,
		Install:   "Install xAI's Grok CLI, which puts `agent` in .grok/bin in your home folder.",
		program:   "agent",
		approvals: grokApprovals,
		resume: resumption{
			reopen: []string{"--resume", idMark}, pickers: []string{"-c", "--continue", "-r", "--resume", "-s", "--session-id", "--fork-session"},
			store: storeIn("GROK_HOME", ".grok", "sessions/*/"+idMark+"/updates.jsonl"),
		},
		locate: func(l *launch) (executable, bool) {
			if program, ok := l.installedAt(l.home(), ".grok", "bin", "agent"); ok {
				return program, true
			}
			return l.onPath("agent")
		},
	}
}

func aider() CLI {
	return CLI{
		Kind:      Aider,
		Title:     "Aider",
		Level:     Listener,
		SkipFlag:  "--yes-always",
		Install:   "Install it with `pipx install aider-chat`.",
		program:   "aider",
		approvals: aiderApprovals,
	}
}

func kiro() CLI {
	return CLI{
		Kind:       Kiro,
		Title:      "Kiro",
		Level:      Listener,
		SkipFlag:   "--trust-all-tools",
		Install:    "Install the Kiro CLI from https://kiro.dev.",
		program:    "kiro-cli",
		approvals:  kiroApprovals,
		subcommand: []string{"chat"},
		prompt:     neverShell(afterDashes),
		resume: resumption{
			reopen: []string{"--resume-id", idMark}, pickers: []string{"-r", "--resume", "--resume-id", "--resume-picker"},
			store: storeIn("", ".kiro", "sessions/cli/"+idMark+".jsonl"),
		},
		locate: func(l *launch) (executable, bool) {
			if program, ok := l.installedAt(l.localAppData(), "Kiro-Cli", "kiro-cli"); ok {
				return program, true
			}
			return l.onPath("kiro-cli")
		},
	}
}

func copilot() CLI {
	return CLI{
		Kind:      Copilot,
		Title:     "Copilot",
		Level:     Listener,
		SkipFlag:  "--allow-all-tools",
		Install:   "Install it with `npm install -g @github/copilot`, or install the GitHub CLI.",
		program:   "copilot",
		approvals: copilotApprovals,
		Busy:      copilotIsBusy,
		prompt:    neverShell(flagged("-i", "--interactive")),
		locate:    locateCopilot,
		resume: resumption{
			reopen: []string{"--resume=" + idMark}, pickers: []string{"--continue", "-r", "--resume", "--session-id", "-n", "--name"},
			store: storeIn("COPILOT_HOME", ".copilot", "session-state/"+idMark+"/events.jsonl"),
		},
	}
}

// locateCopilot prefers Copilot's own program to `gh copilot`. On Windows that
// is the copy which the GitHub CLI downloads, and one on PATH is the last resort.
func locateCopilot(l *launch) (executable, bool) {
	if program, ok := l.installedAt(l.localAppData(), "GitHub CLI", "copilot", "copilot"); ok {
		return program, true
	}
	own, haveOwn := l.onPath("copilot")
	if haveOwn && !l.host.windows() {
		return own, true
	}
	gh, ok := l.installedAt(`C:\Program Files`, "GitHub CLI", "gh")
	if !ok {
		gh, ok = l.onPath("gh")
	}
	if !ok {
		return own, haveOwn
	}
	gh.args, gh.withoutSkipFlag = []string{"copilot"}, true
	return gh, true
}
