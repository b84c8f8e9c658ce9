// Package codex is all that Quay knows of Codex. Its status comes from OSC 7501, or else
// from its title and its conversation's file, and its answers from the notify program that it runs after each turn.
package codex

import (
	"slices"
	"time"

	"quay/agents"
	"quay/agents/transcript"
)

// notifyVerb is the hidden verb of Quay's executable that Codex runs when
// a turn ends.
const notifyVerb = "quay-codex-notify"

// hiddenToken keeps the token from Codex's shell commands, whose
// environment Codex saves to a file under ~/.codex/shell_snapshots.
const hiddenToken = `shell_environment_policy.set.QUAY_A2A_TOKEN=""`

// Kind is the name of the CLI in commands and settings.
const Kind agents.Kind = "codex"

// CLI describes it.
func CLI() agents.CLI {
	return agents.CLI{
		Kind:      Kind,
		Title:     "Codex",
		Level:     agents.FullPeer,
		Models:    []agents.Model{{ID: "gpt-6.1-sol", Title: "GPT-6.1 Sol"}},
		SkipFlag:  "--dangerously-bypass-approvals-and-sandbox",
		Install:   "Install it with `npm install -g @openai/codex`.",
		Program:   "codex",
		Prompt:    agents.NeverShell(agents.AfterDashes),
		ImageFlag: "--image",
		Resume: agents.Resumption{
			Fork:   []string{"fork", agents.IDMark},
			Reopen: []string{"resume", agents.IDMark}, Pickers: []string{"resume", "fork", "--last", "--all"},
			Store: conversations,
		},
		Arguments:           arguments,
		Approvals:           approvals,
		NeedsRelay:          needsRelay,
		StoredAnswer:        storedAnswer,
		StoredFiles:         storedFiles,
		Archive:             transcript.EachLine(readTalk),
		Driver:              newDriver,
		Verbs:               []agents.Verb{{Name: notifyVerb, InArgument: true, Timeout: 20 * time.Second, Beside: runOwnNotify}, {Name: hookVerb}},
		Environment:         keepOwnNotify,
		Oldest:              "0.142.5",
		HeldByServer:        true,
		NamesSessionInCalls: true,
	}
}

// conversations is needed because Codex names a conversation only when a turn ends. The folders are a
// date, and the name begins with a time.
func conversations(l *agents.Launch) transcript.Store {
	store := agents.StoreIn("CODEX_HOME", ".codex", "sessions/*/*/*/rollout-????-??-??T??-??-??-"+agents.IDMark+".jsonl")(l)
	store.Headless = `"source":"exec"`
	return store
}

// arguments puts Quay's overrides after the custom flags, because the
// last -c for a key wins.
func arguments(l *agents.Launch) []string {
	overrides, prompt := configOverrides(l), l.PromptArguments()
	if l.Moved && l.Resume != "" {
		// Codex would ask which folder to use, and offer first the one that is gone.
		overrides = append(overrides, "-c", `tui.resume_cwd="current"`)
	}
	if len(overrides) == 0 && len(prompt) == 1 {
		// Nothing else ends a multi-value flag such as --image.
		prompt = []string{"--", prompt[0]}
	}
	return slices.Concat(l.SessionArguments(), l.SkipFlag(), l.CustomFlags(), overrides, prompt)
}

// configOverrides writes its values as JSON, whose strings and arrays are also
// valid TOML, backslashes and quotes included.
func configOverrides(l *agents.Launch) []string {
	if !l.Link.Connected() {
		return nil
	}
	var args []string
	for _, server := range l.Link.Servers {
		key := "mcp_servers." + server.Name
		if url := l.Link.URL(server.Path); l.Relayed {
			args = append(args,
				"-c", key+".command="+agents.CompactJSON(l.Host.Executable),
				"-c", key+".args="+agents.CompactJSON([]string{agents.RelayVerb, url}),
				"-c", key+`.env_vars=["QUAY_A2A_TOKEN"]`)
		} else {
			args = append(args, "-c", key+".url="+agents.CompactJSON(url), "-c", key+`.bearer_token_env_var="QUAY_A2A_TOKEN"`)
		}
		args = append(args, "-c", key+`.default_tools_approval_mode="approve"`)
	}
	args = append(args, "-c", hiddenToken, "-c", "notify="+agents.CompactJSON([]string{l.Host.Executable, notifyVerb}))
	return append(l.Wiring("-c <Quay's overrides>", args...), hookArguments(l)...)
}
