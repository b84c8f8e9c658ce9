// Package peer speaks to Quay's bridge as an agent does. The stand-in uses it from inside a
// panel, and tests use it from outside, with a stand-in's environment.
package peer

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Peer is one agent's connection to the bridge. It is safe for concurrent use.
type Peer struct {
	// HTTP adds the agent's token to every request.
	HTTP *http.Client

	mcpURL, eventsURL string

	mu       sync.Mutex
	sessions map[string]*mcp.ClientSession
}

// New returns the Peer whose address and token are in an agent's environment.
func New(getenv func(string) string) *Peer {
	return &Peer{
		HTTP:      &http.Client{Transport: &bearer{token: getenv("QUAY_A2A_TOKEN")}},
		mcpURL:    getenv("QUAY_MCP_URL"),
		eventsURL: getenv("QUAY_EVENTS_URL"),
		sessions:  map[string]*mcp.ClientSession{},
	}
}

type bearer struct {
	http.Transport
	token string
}

func (b *bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+b.token)
	return b.Transport.RoundTrip(r)
}

// The bridge's MCP servers, as paths below the first.
const (
	Bus     = ""
	Panels  = "/panels"
	Browser = "/browser"
)

func serverOf(tool string) string {
	switch prefix, _, _ := strings.Cut(tool, "_"); prefix {
	case "quay", "machina":
		return Bus
	case "browser":
		return Browser
	}
	return Panels
}

// Session connects to one of the servers, once.
func (p *Peer) Session(ctx context.Context, server string) (*mcp.ClientSession, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if session := p.sessions[server]; session != nil {
		return session, nil
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "stand-in", Version: "1"}, nil)
	transport := &mcp.StreamableClientTransport{Endpoint: p.mcpURL + server, HTTPClient: p.HTTP, DisableStandaloneSSE: true}
	// The real CLIs speak this version or an older one.
	session, err := client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	if err == nil {
		p.sessions[server] = session
	}
	return session, err
}

// Close ends the sessions.
func (p *Peer) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, session := range p.sessions {
		_ = session.Close()
	}
	clear(p.sessions)
	p.HTTP.CloseIdleConnections()
}

// A Result is what a tool told the model.
type Result struct {
	Text    string
	IsError bool
}

// Call calls a tool on whichever server has it; args is anything that marshals to its arguments.
func (p *Peer) Call(ctx context.Context, tool string, args any) (Result, error) {
	session, err := p.Session(ctx, serverOf(tool))
	if err != nil {
		return Result{}, err
	}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return Result{}, err
	}
	var texts []string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	return Result{strings.Join(texts, "\n"), result.IsError}, nil
}

// A Hook is the payload of one of Claude Code's hooks.
type Hook struct {
	Event            string          `json:"hook_event_name"`
	SessionID        string          `json:"session_id"`
	AgentID          string          `json:"agent_id,omitempty"`
	Prompt           string          `json:"prompt,omitempty"`
	ToolName         string          `json:"tool_name,omitempty"`
	ToolInput        json.RawMessage `json:"tool_input,omitempty"`
	LastMessage      string          `json:"last_assistant_message,omitempty"`
	NotificationType string          `json:"notification_type,omitempty"`
}

// Post posts a hook, and returns Quay's decision on a permission request: "allow", "deny" or "".
func (p *Peer) Post(ctx context.Context, hook Hook) (string, error) {
	body, err := json.Marshal(hook)
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.eventsURL, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := p.HTTP.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		return "", err
	}
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("posting %s: %s: %s", hook.Event, response.Status, body)
	}
	var answer struct {
		HookSpecificOutput struct{ Decision struct{ Behavior string } }
	}
	err = json.Unmarshal(body, &answer)
	return answer.HookSpecificOutput.Decision.Behavior, err
}
