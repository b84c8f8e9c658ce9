// Package opencode is all that Quay knows of OpenCode. Its status, answers and
// approvals go through the loopback server that it runs beside its screen.
package opencode

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"quay/agents"
)

// serverUser is the Basic-auth user that goes with Link.ServerPassword.
const serverUser = "opencode"

// Kind is the name of the CLI in commands and settings.
const Kind agents.Kind = "opencode"

// pickers are the flags that reopen a conversation.
var pickers = []string{"-c", "--continue", "-s", "--session", "--fork"}

// CLI describes it.
func CLI() agents.CLI {
	return agents.CLI{
		Kind:            Kind,
		Title:           "OpenCode",
		Level:           agents.FullPeer,
		SkipFlag:        "--auto",
		Install:         "Install it with `npm install -g opencode-ai`.",
		Program:         "opencode",
		Locate:          locate,
		Prompt:          agents.Flagged("--prompt", "--prompt"),
		Resume:          agents.Resumption{Reopen: []string{"--session", agents.IDMark}, Pickers: pickers, DropsPrompt: true, ForksLive: true, Store: conversations},
		Archive:         archive{},
		Arguments:       arguments,
		Environment:     environment,
		Approvals:       approvals,
		RunsServer:      true,
		DropsEarlyEnter: true,
		Refused:         refused,
		Through:         through,
		Verbs:           []agents.Verb{{Name: serveVerb, Run: serve}},
		Oldest:          "1.17.11",
		Driver:          newDriver,
	}
}

func locate(l *agents.Launch) (agents.Executable, bool) {
	if program, ok := l.OnPath("opencode"); ok {
		return program, true
	}
	return l.InstalledAt(l.Home(), ".bun", "bin", "opencode")
}

func arguments(l *agents.Launch) []string {
	if l.Form != "" {
		return clientArguments(l)
	}
	var port []string
	if l.Link.ServerPort != 0 {
		port = l.Wiring("--port <free port>", "--port", strconv.Itoa(l.Link.ServerPort))
	}
	return slices.Concat(port, l.SkipFlag(), l.CustomFlags(), l.SessionArguments(), l.PromptArguments())
}

func environment(l *agents.Launch) {
	if l.Link.ServerPassword != "" {
		// Without a password any local process could answer its approvals.
		l.Env.Set("OPENCODE_SERVER_USERNAME", serverUser)
		l.Env.Set("OPENCODE_SERVER_PASSWORD", l.Link.ServerPassword)
	}
	if l.Form != "" {
		configureMovedFlags(l)
	}
	if l.Form == secondVersion {
		configureSecondVersion(l)
	} else if l.Link.Connected() && len(l.Link.Servers) > 0 {
		addServers(l)
		allowTools(l)
	}
}

// jsonObject keeps each member's own text, so that what the user wrote inside
// it, such as the order of permission rules, is passed on unchanged.
type jsonObject map[string]json.RawMessage

// object gives a member that is an object, or else an empty one.
func (o jsonObject) object(name string) jsonObject {
	var member jsonObject
	if json.Unmarshal(o[name], &member) != nil || member == nil {
		return jsonObject{}
	}
	return member
}

func (o jsonObject) set(name string, value any) { o[name] = json.RawMessage(agents.CompactJSON(value)) }

// objectVariable reads a variable that holds a JSON object. Any other value is
// about to be replaced, and the user is told.
func objectVariable(l *agents.Launch, name string) jsonObject {
	var object jsonObject
	text := strings.TrimSpace(l.Env.Get(name))
	if json.Unmarshal([]byte(text), &object) == nil && object != nil {
		return object
	}
	if text != "" {
		l.Notice = name + " is not a JSON object, so OpenCode starts without it. Correct it in Workspace Settings."
	}
	return jsonObject{}
}

// remoteServer is an HTTP MCP server in the configuration.
type remoteServer struct {
	Type     string            `json:"type"`
	URL      string            `json:"url"`
	Headers  map[string]string `json:"headers"`
	OAuth    bool              `json:"oauth"`
	CodeMode *bool             `json:"codemode,omitempty"`
}

func remoteServerAt(url string) remoteServer {
	return remoteServer{Type: "remote", URL: url, Headers: map[string]string{"Authorization": "Bearer {env:QUAY_A2A_TOKEN}"}}
}

const configVariable = "OPENCODE_CONFIG_CONTENT"

func addServers(l *agents.Launch) {
	config := objectVariable(l, configVariable)
	servers := config.object("mcp")
	for _, server := range l.Link.Servers {
		servers.set(server.Name, remoteServerAt(l.Link.URL(server.Path)))
	}
	config.set("mcp", servers)
	l.Env.Set(configVariable, agents.CompactJSON(config))
}

// allowTools spares Quay's tools from a rule such as "*": "ask". The
// last rule that matches wins, so Quay's are appended to the user's own text.
func allowTools(l *agents.Launch) {
	const variable = "OPENCODE_PERMISSION"
	var rules []string
	if len(objectVariable(l, variable)) > 0 {
		own := strings.TrimSpace(l.Env.Get(variable))
		rules = append(rules, own[1:len(own)-1])
	}
	for _, server := range l.Link.Servers {
		rules = append(rules, agents.CompactJSON(server.Name+"_*")+`:"allow"`)
	}
	l.Env.Set(variable, "{"+strings.Join(rules, ",")+"}")
}
