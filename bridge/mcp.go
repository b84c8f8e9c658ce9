package bridge

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"quay/panels"
)

// mcpServers are given to every full peer.
var mcpServers = []mcpServer{
	busServer,
	panelsServer,
	browserServer,
}

// mcpServer describes one of the bridge's MCP servers. Each panel has its own
// instance, so a tool knows its caller and no argument can claim another.
type mcpServer struct {
	name, path   string
	instructions func(caller) string
	tools        func(caller) []tool
	// refusals answer calls to tools that are left out by design.
	refusals map[string]string
}

// caller is the agent that an instance serves.
type caller struct {
	*panels.Workspace
	id string
}

// maxCallBytes leaves room for the largest message with every byte escaped.
const maxCallBytes = 1 << 20

func (s mcpServer) handler(workspace *panels.Workspace, version string) http.Handler {
	instance := func(request *http.Request) *mcp.Server {
		holder := grantOf(request)
		server, ok := holder.servers.Load(s.path)
		if !ok {
			made := s.instance(caller{workspace, holder.panelID}, version)
			made.AddReceivingMiddleware(holder.listings.watch(s.path))
			server, _ = holder.servers.LoadOrStore(s.path, made)
		}
		return server.(*mcp.Server)
	}
	// Stateless: the token is the session, and there is nothing to expire.
	return mcp.NewStreamableHTTPHandler(instance, &mcp.StreamableHTTPOptions{Stateless: true, MaxRequestBodyBytes: maxCallBytes})
}

func (s mcpServer) instance(c caller, version string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: s.name, Version: version}, &mcp.ServerOptions{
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
func (s mcpServer) refuse(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if call, ok := request.(*mcp.CallToolRequest); ok && call.Params != nil && s.refusals[call.Params.Name] != "" {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: s.refusals[call.Params.Name]}}, IsError: true}, nil
		}
		return next(ctx, method, request)
	}
}
