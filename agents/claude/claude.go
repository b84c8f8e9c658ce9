// Package claude is all that Quay knows of Claude Code. Its status comes from
// OSC 7501 and from the hooks of a plugin that Quay writes. Without those it
// comes from the files that Claude Code keeps, and from its title.
package claude

import (
	"slices"
	"strings"
	"time"

	"quay/agents"
	"quay/agents/transcript"
)

// Kind is the name of the CLI in commands and settings.
const Kind agents.Kind = "claude"

// CLI describes it.
func CLI() agents.CLI {
	return agents.CLI{
		Kind:  Kind,
		Title: "Claude Code",
		Level: agents.FullPeer,
		Models: []agents.Model{
			{ID: "claude-sonnet-5-5", Title: "Claude Sonnet 5.5"},
			{ID: "opus", Title: "Latest Opus"},
			{ID: "haiku", Title: "Latest Haiku"},
		},
		SkipFlag:       "--dangerously-skip-permissions",
		Install:        "Install it with `npm install -g @anthropic-ai/claude-code`.",
		StoredAnswer:   storedAnswer,
		Program:        "claude",
		Prompt:         promptArguments,
		Arguments:      arguments,
		Environment:    environment,
		Approvals:      Approvals,
		NeedsRelay:     needsRelay,
		MentionsImages: true,
		Resume: agents.Resumption{
			Fork:   []string{"--resume", agents.IDMark, "--fork-session"},
			Reopen: []string{"--resume", agents.IDMark}, Pickers: []string{"-c", "--continue", "-r", "--resume", "--session-id", "--fork-session", "--from-pr", "--teleport"},
			WorktreeFlags: []string{"-w", "--worktree", "--tmux"},
			Store:         agents.StoreIn("CLAUDE_CONFIG_DIR", ".claude", "projects/*/"+agents.IDMark+".jsonl"),
		},
		CleanInherited:   cleanInherited,
		WritePlugin:      writePlugin,
		Archive:          transcript.EachLine(readTalk),
		Driver:           newDriver,
		Verbs:            []agents.Verb{{Name: hookVerb, PID: hookSender}, {Name: statusVerb, Timeout: 2 * time.Second, Beside: runOwnStatusLine}},
		Refused:          refused,
		Lacks:            lacks,
		Oldest:           "2.1.199",
		AnnouncesPrompts: true,
		ShortPastes:      true,
	}
}

// promptArguments ends a one-word prompt with a space: Claude Code runs a
// subcommand of that name, such as "update", even after "--".
func promptArguments(prompt string) []string {
	if agents.IsBareWord(prompt) {
		prompt += " "
	}
	return []string{prompt}
}

func arguments(l *agents.Launch) []string {
	flags := slices.Concat(signalArguments(l), permissions(l), l.CustomFlags(), l.SessionArguments())
	var mcp []string
	if l.Link.Connected() && readPolicy(l).allowsServers() {
		mcp = l.Wiring("--mcp-config <json>", "--mcp-config", mcpConfig(l))
	}
	if l.Prompt != "" && (agents.LooksLikeFlag(l.Prompt) || swallowsNext(flags)) {
		return slices.Concat(flags, mcp, []string{"--"}, l.PromptArguments())
	}
	return slices.Concat(flags, l.PromptArguments(), mcp)
}

// signalArguments name the plugin, because older versions do not read its variable and the user's settings can replace that.
func signalArguments(l *agents.Launch) (args []string) {
	if !l.Link.Connected() {
		return nil
	}
	if l.Host.PluginDir != "" && !readPolicy(l).noSideloading {
		args = l.Wiring("--plugin-dir=<Quay's hooks>", "--plugin-dir="+l.Host.PluginDir)
	}
	if whyNoStatusLine(l) == "" {
		args = append(args, l.Wiring("--settings=<Quay's status line>", "--settings="+statusLineSettings(l.Host.Executable))...)
	}
	return args
}

// permissions skips every prompt, or else just those for Quay's tools.
// The "=" keeps the multi-value flag from taking the launch prompt.
func permissions(l *agents.Launch) []string {
	if l.SkipPermissions || !l.Link.Connected() || len(l.Link.Servers) == 0 {
		return l.SkipFlag()
	}
	var rules []string
	for _, server := range l.Link.Servers {
		rules = append(rules, "mcp__"+server.Name)
	}
	return l.Wiring("--allowedTools=<Quay's tools>", "--allowedTools="+strings.Join(rules, ","))
}

// swallowsNext reports whether the last of these flags would take a
// following bare argument as its own value.
func swallowsNext(flags []string) bool {
	for i, flag := range slices.Backward(flags) {
		switch flag {
		case "--add-dir", "--allowedTools", "--allowed-tools", "--disallowedTools", "--disallowed-tools",
			"--betas", "--file", "--mcp-config", "--tools", "--channels":
			return true // any number of values
		case "-d", "--debug", "-r", "--resume", "-w", "--worktree", "--from-pr", "--remote-control", "--teleport",
			"--cloud", "--prompt-suggestions":
			return i == len(flags)-1 // an optional value
		}
		if agents.LooksLikeFlag(flag) {
			return false
		}
	}
	return false
}

// remoteServer is an HTTP MCP server in the configuration.
type remoteServer struct {
	Type    string            `json:"type"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
}

// mcpConfig names the token's variable, which Claude Code expands, so
// the token itself is on no command line.
func mcpConfig(l *agents.Launch) string {
	if l.Relayed {
		return relayConfig(l)
	}
	link := l.Link
	servers := map[string]remoteServer{}
	for _, server := range link.Servers {
		servers[server.Name] = remoteServer{
			Type:    "http",
			URL:     link.URL(server.Path),
			Headers: map[string]string{"Authorization": "Bearer ${CLAUDE_EVENTS_TOKEN}"},
		}
	}
	return agents.CompactJSON(map[string]map[string]remoteServer{"mcpServers": servers})
}

func relayConfig(l *agents.Launch) string {
	type localServer struct {
		Command string            `json:"command"`
		Args    []string          `json:"args"`
		Env     map[string]string `json:"env"`
	}
	servers := map[string]localServer{}
	for _, server := range l.Link.Servers {
		servers[server.Name] = localServer{l.Host.Executable, []string{agents.RelayVerb, l.Link.URL(server.Path)}, map[string]string{"QUAY_A2A_TOKEN": "${QUAY_A2A_TOKEN}"}}
	}
	return agents.CompactJSON(map[string]map[string]localServer{"mcpServers": servers})
}

func environment(l *agents.Launch) {
	if !l.Link.Connected() {
		return
	}
	permissions := "host"
	if l.SkipPermissions {
		permissions = "off"
	}
	l.Env.Set("CLAUDE_EVENTS_URL", l.Link.URL(""))
	l.Env.Set("CLAUDE_EVENTS_TOKEN", l.Link.Token)
	l.Env.Set("CLAUDE_EVENTS_TAG", l.Link.TerminalID)
	l.Env.Set("CLAUDE_EVENTS_TOOLS", "full")
	l.Env.Set("CLAUDE_EVENTS_PERMISSIONS", permissions)
	if l.Host.PluginDir != "" && !readPolicy(l).noSideloading {
		l.Env.AppendToList(pluginDirsVariable, l.Host.PluginDir)
	}
}

func cleanInherited(env *agents.Environment) {
	// Under these Claude Code takes itself for a child session and saves no transcript.
	ofParent := []string{"CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_EXECPATH", pidVariable}
	env.UnsetFunc(func(name string) bool {
		return slices.Contains(ofParent, name) || strings.HasPrefix(name, "CLAUDE_EVENTS_")
	})
	env.SetList(pluginDirsVariable, slices.DeleteFunc(env.GetList(pluginDirsVariable), isQuayPlugin))
}
