package bridge

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"quay/bridge/tools"
)

// Claude Code sends a launch prompt to its model while its MCP servers are still
// connecting, so the first turn would lack Quay's tools and instructions. It
// does wait for its SessionStart hook, so the bridge holds that hook's reply.

// listingLimit, twice over, is within the hook's own time-out. Only a Claude Code
// that a policy keeps from Quay's servers waits that long.
const listingLimit = 8 * time.Second

// listings notes which of its servers' tools an agent has asked for.
type listings struct {
	// all is closed once every server has given its list.
	all  chan struct{}
	once sync.Once

	mu     sync.Mutex
	listed map[string]bool // by path
}

func newListings() *listings { return &listings{all: make(chan struct{}), listed: map[string]bool{}} }

// watch is the middleware that fills l for the server at path.
func (l *listings) watch(path string) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			defer l.note(path, method)
			return next(ctx, method, request)
		}
	}
}

func (l *listings) note(path, method string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if method != "tools/list" || l.listed[path] {
		return
	}
	if l.listed[path] = true; len(l.listed) == len(tools.Servers) {
		close(l.all)
	}
}

// wait returns when the agent has all its tools, or is not going to. Only the first call waits.
func (l *listings) wait(ctx context.Context) {
	l.once.Do(func() {
		began := time.Now()
		select {
		case <-l.all:
		case <-time.After(listingLimit):
			return
		case <-ctx.Done():
		}
		// Nothing says when Claude Code has taken the lists in. That takes it
		// less time than connecting did, however busy the machine is.
		select {
		case <-time.After(max(time.Since(began), 200*time.Millisecond)):
		case <-ctx.Done():
		}
	})
}
