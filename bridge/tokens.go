package bridge

import (
	"context"
	"crypto/subtle"
	"net/http"
	"sync"

	"golang.org/x/time/rate"
)

// A panel may make requestBurst requests at once, and requestRate a second after that.
const (
	requestRate  = 500
	requestBurst = 5000
)

// grant is a panel's token, and what lives as long as it does.
type grant struct {
	panelID string
	token   []byte
	limiter *rate.Limiter
	alive   context.Context
	end     context.CancelFunc
	// servers holds the panel's *mcp.Server for each path, made at first use.
	servers  sync.Map
	listings *listings
}

type grantKey struct{}

// grantOf is the grant that guard admitted the request with.
func grantOf(request *http.Request) *grant { return request.Context().Value(grantKey{}).(*grant) }

// tokens exist only in memory.
type tokens struct {
	mu     sync.RWMutex
	grants map[string]*grant // by panel id
}

func (t *tokens) grant(panelID, token string) {
	t.revoke(panelID)
	g := &grant{panelID: panelID, token: []byte(token), limiter: rate.NewLimiter(requestRate, requestBurst), listings: newListings()}
	g.alive, g.end = context.WithCancel(context.Background())
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.grants == nil {
		t.grants = map[string]*grant{}
	}
	t.grants[panelID] = g
}

func (t *tokens) revoke(panelID string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if g := t.grants[panelID]; g != nil {
		g.end()
		delete(t.grants, panelID)
	}
}

// holder compares token with every grant in constant time, and does not stop at a match.
func (t *tokens) holder(token string) *grant {
	t.mu.RLock()
	defer t.mu.RUnlock()
	var found *grant
	for _, g := range t.grants {
		if subtle.ConstantTimeCompare(g.token, []byte(token)) == 1 {
			found = g
		}
	}
	return found
}
