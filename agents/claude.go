package agents

import (
	"encoding/json"
	"slices"
	"strings"

	"quay/agents/status"
)

func claude() CLI {
	return CLI{
		Kind:    Claude,
		Title:   "Claude Code",
		Level:   FullPeer,
		Signals: OSC7501 | ClaudeHooks,
		Models: []Model{
			{"claude-sonnet-5-5", "Claude Sonnet 5.5"},
			{"opus", "Latest Opus"},
			{"haiku", "Latest Haiku"},
		},
		SkipFlag:     "--dangerously-skip-permissions",
		Install:      "Install it with `npm install -g @anthropic-ai/claude-code`.",
		StoredAnswer: status.ClaudeAnswer,
		program:      "claude",
		prompt:       claudePrompt,
		arguments:    claudeArguments,
		environment:  claudeEnvironment,
		approvals:    claudeApprovals,
		needsRelay:   claudeNeedsRelay,
		resume: resumption{
			reopen: []string{"--resume", idMark}, pickers: []string{"-c", "--continue", "-r", "--resume", "--session-id", "--fork-session", "--from-pr", "--teleport"},
			store: storeIn("CLAUDE_CONFIG_DIR", ".claude", "projects/*/"+idMark+".jsonl"),
		},
	}
}

// claudePrompt ends a one-word prompt with a space: Claude Code runs a
// subcommand of that name, such as "update", even after "--".
func claudePrompt(prompt string) []string {
	if isBareWord(prompt) {
		prompt += " "
	}
	return []string{prompt}
}

func claudeArguments(l *launch) []string {
	flags := slices.Concat(claudePermissions(l), l.customFlags(), l.sessionArguments())
	var mcp []string
	if l.link.connected() {
		mcp = []string{"--mcp-config", claudeMCPConfig(l)}
	}
	if l.Prompt != "" && (looksLikeFlag(l.Prompt) || claudeSwallowsNext(flags)) {
		return slices.Concat(flags, mcp, []string{"--"}, l.promptArguments())
	}
	return slices.Concat(flags, l.promptArguments(), mcp)
}

// claudePermissions skips every prompt, or else just those for Quay's tools.
// The "=" keeps the multi-value flag from taking the launch prompt.
func claudePermissions(l *launch) []string {
	if l.SkipPermissions || !l.link.connected() || len(l.link.Servers) == 0 {
		return l.skipFlag()
	}
	var rules []string
	for _, server := range l.link.Servers {
		rules = append(rules, "mcp__"+server.Name)
	}
	return []string{"--allowedTools=" + strings.Join(rules, ",")}
}

// claudeSwallowsNext reports whether the last of these flags would take a
// following bare argument as its own value.
func claudeSwallowsNext(flags []string) bool {
	for i, flag := range slices.Backward(flags) {
		switch flag {
		case "--add-dir", "--allowedTools", "--allowed-tools", "--disallowedTools", "--disallowed-tools",
			"--betas", "--file", "--mcp-config", "--tools", "--channels":
			return true // any number of values
		case "-d", "--debug", "-r", "--resume", "-w", "--worktree", "--from-pr", "--remote-control", "--teleport",
			"--cloud", "--prompt-suggestions":
			return i == len(flags)-1 // an optional value
		}
		if looksLikeFlag(flag) {
			return false
		}
	}
	return false
}

// remoteServer is an HTTP MCP server in Claude Code's or OpenCode's configuration.
type remoteServer struct {
	Type    string            `json:"type"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	OAuth   *bool             `json:"oauth,omitempty"`
}

// claudeMCPConfig names the token's variable, which Claude Code expands, so
// the token itself is on no command line.
func claudeMCPConfig(l *launch) string {
	if l.relayed {
		return claudeRelayConfig(l)
	}
	link := l.link
	servers := map[string]remoteServer{}
	for _, server := range link.Servers {
		servers[server.Name] = remoteServer{
			Type:    "http",
			URL:     link.url(server.Path),
			Headers: map[string]string{"Authorization": "Bearer ${CLAUDE_EVENTS_TOKEN}"},
		}
	}
	return compactJSON(map[string]map[string]remoteServer{"mcpServers": servers})
}

func claudeRelayConfig(l *launch) string {
	type localServer struct {
		Command string            `json:"command"`
		Args    []string          `json:"args"`
		Env     map[string]string `json:"env"`
	}
	servers := map[string]localServer{}
	for _, server := range l.link.Servers {
		servers[server.Name] = localServer{l.host.Executable, []string{RelayVerb, l.link.url(server.Path)}, map[string]string{"QUAY_A2A_TOKEN": "${QUAY_A2A_TOKEN}"}}
	}
	return compactJSON(map[string]map[string]localServer{"mcpServers": servers})
}

func claudeEnvironment(l *launch) {
	if !l.link.connected() {
		return
	}
	permissions := "host"
	if l.SkipPermissions {
		permissions = "off"
	}
	l.env.set("CLAUDE_EVENTS_URL", l.link.url(""))
	l.env.set("CLAUDE_EVENTS_TOKEN", l.link.Token)
	l.env.set("CLAUDE_EVENTS_TAG", l.link.TerminalID)
	l.env.set("CLAUDE_EVENTS_TOOLS", "full")
	l.env.set("CLAUDE_EVENTS_PERMISSIONS", permissions)
	if l.host.PluginDir != "" {
		l.env.appendToList(pluginDirsVariable, l.host.PluginDir)
	}
}

// compactJSON encodes a value of this package's own types, which cannot fail.
func compactJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(text.String(), "\n")
}
