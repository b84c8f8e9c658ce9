// Package bridge is how agents reach the workspace: an HTTP server on the
// loopback address with a token for each panel, the MCP servers and the event
// endpoint. It translates, and the workspace decides.
package bridge

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"quay/agents"
	"quay/bridge/tools"
	"quay/panels/api"
	"quay/term/keeper"
)

// PortVariable pins the bridge's port.
const PortVariable = "QUAY_BRIDGE_PORT"

// Bridge implements terminal.Bridge. One that could not start says why from
// Port, and grants nothing.
type Bridge struct {
	listener net.Listener
	err      error
	version  string
	agent    func(panelID string) api.Agent
	tokens   tokens
	server   http.Server
}

// Listen binds the port that PortVariable's value names, or a free one if it is
// empty. It never falls back from a port that was asked for. A socket that the
// keeper holds comes first, because running agents have its address.
func Listen(pinned, version string, sockets *keeper.Client) *Bridge {
	b := &Bridge{version: version, listener: sockets.Listener()}
	if b.listener != nil {
		return b
	}
	if b.listener, b.err = listen(pinned); b.err != nil {
		slog.Error("the bridge did not start", "error", b.err)
	} else {
		sockets.KeepListener(b.listener)
	}
	return b
}

func listen(pinned string) (net.Listener, error) {
	if pinned == "" {
		listener, err := net.Listen("tcp4", "127.0.0.1:0")
		if err != nil {
			return nil, fmt.Errorf("The bridge could not get a loopback port: %w.", err)
		}
		return listener, nil
	}
	port, err := strconv.ParseUint(pinned, 10, 16)
	if err != nil || port == 0 {
		return nil, fmt.Errorf("%s is %q, which is not a whole number from 1 to 65535. Correct or unset it, and start Quay again.", PortVariable, pinned)
	}
	listener, err := net.Listen("tcp4", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, fmt.Errorf("Port %d, which %s names, cannot be used (%w). Free it or change the variable, and start Quay again.", port, PortVariable, errors.Unwrap(err))
	}
	return listener, nil
}

// Port is the bridge's port, or why it has none.
func (b *Bridge) Port() (int, error) {
	if b.err != nil {
		return 0, b.err
	}
	return b.listener.Addr().(*net.TCPAddr).Port, nil
}

// Grant makes a token for a panel, in place of any that it had.
func (b *Bridge) Grant(panelID string) agents.Link {
	link := agents.Link{TerminalID: panelID}
	if b.err != nil {
		return link
	}
	link.BridgePort, _ = b.Port()
	link.Token = rand.Text()
	b.tokens.grant(panelID, link.Token)
	for _, server := range tools.Servers {
		link.Servers = append(link.Servers, agents.Server{Name: server.Name, Path: server.Path})
	}
	return link
}

// Regrant honours a token that an earlier Quay made.
func (b *Bridge) Regrant(panelID, token string) { b.tokens.grant(panelID, token) }

// Revoke ends a panel's token and cancels its requests.
func (b *Bridge) Revoke(panelID string) { b.tokens.revoke(panelID) }

// Serve answers requests in the background until Close. agent gives the role of a panel's token.
func (b *Bridge) Serve(agent func(panelID string) api.Agent) {
	b.agent = agent
	if b.err != nil {
		return
	}
	routes := http.NewServeMux()
	routes.Handle("POST /v1/events", http.HandlerFunc(b.takeEvent))
	for _, server := range tools.Servers {
		routes.Handle(server.Path, b.mcpHandler(server))
	}
	b.server.Handler = b.guard(routes)
	b.server.ReadHeaderTimeout, b.server.IdleTimeout, b.server.MaxHeaderBytes = 10*time.Second, 5*time.Minute, 64<<10
	go func() {
		if err := b.server.Serve(b.listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("the bridge stopped", "error", err)
		}
	}()
}

// Close gives requests that are under way a moment, and then cuts them.
func (b *Bridge) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	if b.server.Shutdown(ctx) == nil {
		return nil
	}
	return b.server.Close()
}

// guard admits a request that names this machine, comes from no web page and
// carries a live token within its rate.
func (b *Bridge) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if origin := request.Header.Get("Origin"); !isLoopback(request.Host) || origin != "" && origin != "http://"+request.Host {
			http.Error(response, "The bridge answers only programs on this machine, not web pages or other host names.", http.StatusForbidden)
			return
		}
		scheme, token, _ := strings.Cut(request.Header.Get("Authorization"), " ")
		holder := b.tokens.holder(token)
		if holder == nil || !strings.EqualFold(scheme, "Bearer") {
			http.Error(response, "The bridge needs the bearer token of a running Quay panel.", http.StatusUnauthorized)
			return
		}
		if !holder.limiter.Allow() {
			response.Header().Set("Retry-After", "1")
			http.Error(response, fmt.Sprintf("This panel is making more than %d requests a second. Slow down.", requestRate), http.StatusTooManyRequests)
			return
		}
		ctx, cancel := context.WithCancel(context.WithValue(request.Context(), grantKey{}, holder))
		defer cancel()
		defer context.AfterFunc(holder.alive, cancel)()
		next.ServeHTTP(response, request.WithContext(tools.WithRequest(ctx)))
	})
}

func isLoopback(hostPort string) bool {
	host, _, err := net.SplitHostPort(hostPort)
	if err != nil {
		host = hostPort
	}
	return host == "127.0.0.1" || strings.EqualFold(host, "localhost")
}
