// Package tools is the MCP servers that a full peer is given. It sees the workspace only
// as an api.Agent, so no tool can approve, arm, confirm or merge.
package tools

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"quay/panels/api"
)

// Servers are given to every full peer.
var Servers = []Server{
	busServer,
	panelsServer,
	browserServer,
}

// Server describes one of them. Each panel has its own instance, so a
// tool knows its caller and no argument can claim another.
type Server struct {
	Name, Path   string
	instructions func(caller) string
	tools        func(caller) []tool
	// refusals answer calls to tools that are left out by design.
	refusals map[string]string
}

// caller is the agent that an instance serves.
type caller struct{ api.Agent }

// Instance makes the server for one agent.
func (s Server) Instance(agent api.Agent, version string) *mcp.Server {
	c := caller{agent}
	server := mcp.NewServer(&mcp.Implementation{Name: s.Name, Version: version}, &mcp.ServerOptions{
		Instructions: s.instructions(c),
		// The lists never change, and saying so spares each client a standing stream.
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, t := range s.tools(c) {
		server.AddTool(t.Tool, t.handle)
	}
	server.AddReceivingMiddleware(s.refuse)
	return server
}

// refuse gives a sentence where "unknown tool" would make an agent try again.
func (s Server) refuse(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if call, ok := request.(*mcp.CallToolRequest); ok && call.Params != nil && s.refusals[call.Params.Name] != "" {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: s.refusals[call.Params.Name]}}, IsError: true}, nil
		}
		return next(ctx, method, request)
	}
}

type requestKey struct{}

// WithRequest marks the context of an HTTP request for the tools that it calls.
func WithRequest(ctx context.Context) context.Context {
	return context.WithValue(ctx, requestKey{}, ctx)
}

// untilAnswered gives the context of a tool's HTTP request, which ends once the result has been
// written or can no longer be. The tool's own ends as the tool returns, and not with the connection.
func untilAnswered(tool context.Context) context.Context {
	return tool.Value(requestKey{}).(context.Context)
}
