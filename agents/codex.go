package agents

import (
	"slices"

	"quay/agents/status"
	"quay/agents/transcript"
)

// CodexNotifyVerb is the hidden verb of Quay's executable that Codex runs when
// a turn ends.
const CodexNotifyVerb = "quay-codex-notify"

// codexHiddenToken keeps the token from Codex's shell commands, whose
// environment Codex saves to a file under ~/.codex/shell_snapshots.
const codexHiddenToken = `shell_environment_policy.set.QUAY_A2A_TOKEN=""`

func codex() CLI {
	return CLI{
		Kind:     Codex,
		Title:    "Codex",
		Level:    FullPeer,
		Signals:  OSC7501 | CodexNotify,
		Models:   []Model{{"gpt-6.1-sol", "GPT-6.1 Sol"}},
		SkipFlag: "--dangerously-bypass-approvals-and-sandbox",
		Install:  "Install it with `npm install -g @openai/codex`.",
		program:  "codex",
		prompt:   neverShell(afterDashes),
		resume: resumption{
			reopen: []string{"resume", idMark}, pickers: []string{"resume", "fork", "--last", "--all"},
			store: codexStore,
		},
		arguments:    codexArguments,
		approvals:    codexApprovals,
		needsRelay:   codexNeedsRelay,
		StoredAnswer: status.CodexAnswer,
	}
}

// codexStore is needed because Codex names a conversation only when a turn ends. The folders are a
// date, and the name begins with a time.
func codexStore(l *launch) transcript.Store {
	store := storeIn("CODEX_HOME", ".codex", "sessions/*/*/*/rollout-????-??-??T??-??-??-"+idMark+".jsonl")(l)
	store.Headless = `"source":"exec"`
	return store
}

// codexArguments puts Quay's overrides after the custom flags, because the
// last -c for a key wins.
func codexArguments(l *launch) []string {
	overrides, prompt := codexOverrides(l), l.promptArguments()
	if l.Moved && l.Resume != "" {
		// Codex would ask which folder to use, and offer first the one that is gone.
		overrides = append(overrides, "-c", `tui.resume_cwd="current"`)
	}
	if len(overrides) == 0 && len(prompt) == 1 {
		// Nothing else ends a multi-value flag such as --image.
		prompt = []string{"--", prompt[0]}
	}
	return slices.Concat(l.sessionArguments(), l.skipFlag(), l.customFlags(), overrides, prompt)
}

// codexOverrides writes its values as JSON, whose strings and arrays are also
// valid TOML, backslashes and quotes included.
func codexOverrides(l *launch) []string {
	if !l.link.connected() {
		return nil
	}
	var args []string
	for _, server := range l.link.Servers {
		key := "mcp_servers." + server.Name
		if url := l.link.url(server.Path); l.relayed {
			args = append(args,
				"-c", key+".command="+compactJSON(l.host.Executable),
				"-c", key+".args="+compactJSON([]string{RelayVerb, url}),
				"-c", key+`.env_vars=["QUAY_A2A_TOKEN"]`)
		} else {
			args = append(args, "-c", key+".url="+compactJSON(url), "-c", key+`.bearer_token_env_var="QUAY_A2A_TOKEN"`)
		}
		args = append(args, "-c", key+`.default_tools_approval_mode="approve"`)
	}
	return append(args, "-c", codexHiddenToken, "-c", "notify="+compactJSON([]string{l.host.Executable, CodexNotifyVerb}))
}
