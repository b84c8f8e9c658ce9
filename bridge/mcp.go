package bridge

import (
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"quay/bridge/tools"
)

// maxCallBytes leaves room for the largest message with every byte escaped.
const maxCallBytes = 1 << 20

func (b *Bridge) mcpHandler(described tools.Server) http.Handler {
	instance := func(request *http.Request) *mcp.Server {
		holder := grantOf(request)
		server, ok := holder.servers.Load(described.Path)
		if !ok {
			made := described.Instance(b.agent(holder.panelID), b.version)
			made.AddReceivingMiddleware(holder.listings.watch(described.Path))
			server, _ = holder.servers.LoadOrStore(described.Path, made)
		}
		return server.(*mcp.Server)
	}
	// Stateless: the token is the session, and there is nothing to expire.
	return mcp.NewStreamableHTTPHandler(instance, &mcp.StreamableHTTPOptions{Stateless: true, MaxRequestBodyBytes: maxCallBytes})
}
