package bridge

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Claude Code sends a launch prompt to its model while its MCP servers are still
// connecting, so the first turn would lack Quay's tools and instructions. It
// does wait for its SessionStart hook, so the bridge holds that hook's reply.
const (
	// contactLimit is all that a launch loses if a policy keeps it from Quay's servers.
	contactLimit = 2 * time.Second
	// listingLimit is within the hook's own time-out.
	listingLimit = 8 * time.Second
	// listingSettle lets Claude Code take in the last list.
	listingSettle = 100 * time.Millisecond
)

// listings notes which of its servers' tools an agent has asked for.
type listings struct {
	// all is closed a moment after every server has given its list.
	all  chan struct{}
	once sync.Once

	mu        sync.Mutex
	contacted bool
	listed    map[string]bool // by path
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
	if l.contacted = true; method != "tools/list" || l.listed[path] {
		return
	}
	if l.listed[path] = true; len(l.listed) == len(mcpServers) {
		time.AfterFunc(listingSettle, func() { close(l.all) })
	}
}

// wait returns when the agent has all its tools, or is not going to. Only the first call waits.
func (l *listings) wait(ctx context.Context) {
	l.once.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, listingLimit)
		defer cancel()
		defer time.AfterFunc(contactLimit, func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			if !l.contacted {
				cancel()
			}
		}).Stop()
		select {
		case <-l.all:
		case <-ctx.Done():
		}
	})
}
