package agents

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// OpenCodeUser is the Basic-auth user that goes with Link.OpenCodePassword.
const OpenCodeUser = "opencode"

func openCode() CLI {
	return CLI{
		Kind:        OpenCode,
		Title:       "OpenCode",
		Level:       FullPeer,
		Signals:     OpenCodeEvents,
		SkipFlag:    "--auto",
		Install:     "Install it with `npm install -g opencode-ai`.",
		program:     "opencode",
		locate:      locateOpenCode,
		prompt:      flagged("--prompt", "--prompt"),
		resume:      resumption{reopen: []string{"--session", idMark}, pickers: []string{"-c", "--continue", "-s", "--session", "--fork"}},
		arguments:   openCodeArguments,
		environment: openCodeEnvironment,
		approvals:   openCodeApprovals,
	}
}

func locateOpenCode(l *launch) (executable, bool) {
	if program, ok := l.onPath("opencode"); ok {
		return program, true
	}
	return l.installedAt(l.home(), ".bun", "bin", "opencode")
}

func openCodeArguments(l *launch) []string {
	var port []string
	if l.link.OpenCodePort != 0 {
		port = []string{"--port", strconv.Itoa(l.link.OpenCodePort)}
	}
	return slices.Concat(port, l.skipFlag(), l.customFlags(), l.sessionArguments(), l.promptArguments())
}

func openCodeEnvironment(l *launch) {
	if l.link.OpenCodePassword != "" {
		// Without a password any local process could answer its approvals.
		l.env.set("OPENCODE_SERVER_USERNAME", OpenCodeUser)
		l.env.set("OPENCODE_SERVER_PASSWORD", l.link.OpenCodePassword)
	}
	if l.link.connected() && len(l.link.Servers) > 0 {
		addOpenCodeServers(l)
		allowOpenCodeTools(l)
	}
}

// jsonObject keeps each member's own text, so that what the user wrote inside
// it, such as the order of permission rules, is passed on unchanged.
type jsonObject map[string]json.RawMessage

// objectVariable reads a variable that holds a JSON object. Any other value is
// about to be replaced, and the user is told.
func (l *launch) objectVariable(name string) jsonObject {
	var object jsonObject
	text := strings.TrimSpace(l.env.get(name))
	if json.Unmarshal([]byte(text), &object) == nil && object != nil {
		return object
	}
	if text != "" {
		l.notice = name + " is not a JSON object, so OpenCode starts without it. Correct it in Workspace Settings."
	}
	return jsonObject{}
}

func addOpenCodeServers(l *launch) {
	const variable = "OPENCODE_CONFIG_CONTENT"
	config := l.objectVariable(variable)
	var servers jsonObject
	if json.Unmarshal(config["mcp"], &servers) != nil || servers == nil {
		servers = jsonObject{}
	}
	for _, server := range l.link.Servers {
		servers[server.Name] = json.RawMessage(compactJSON(remoteServer{
			Type:    "remote",
			URL:     l.link.url(server.Path),
			Headers: map[string]string{"Authorization": "Bearer {env:QUAY_A2A_TOKEN}"},
			OAuth:   new(false),
		}))
	}
	config["mcp"] = json.RawMessage(compactJSON(servers))
	l.env.set(variable, compactJSON(config))
}

// allowOpenCodeTools spares Quay's tools from a rule such as "*": "ask". The
// last rule that matches wins, so Quay's are appended to the user's own text.
func allowOpenCodeTools(l *launch) {
	const variable = "OPENCODE_PERMISSION"
	var rules []string
	if len(l.objectVariable(variable)) > 0 {
		own := strings.TrimSpace(l.env.get(variable))
		rules = append(rules, own[1:len(own)-1])
	}
	for _, server := range l.link.Servers {
		rules = append(rules, compactJSON(server.Name+"_*")+`:"allow"`)
	}
	l.env.set(variable, "{"+strings.Join(rules, ",")+"}")
}
