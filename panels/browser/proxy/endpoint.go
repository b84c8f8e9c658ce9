// Package proxy is the only way from an agent to Chrome: a DevTools endpoint on
// loopback that shows one page and passes a fixed list of methods.
package proxy

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/coder/websocket"

	"quay/panels/browser/chrome"
)

// maxCommand bounds one command. The largest real ones carry an upload, which
// Playwright limits to 50 MB before base64.
const maxCommand = 80 << 20

// Page is the panel's side of the endpoint. Only Screenshot may block.
type Page interface {
	// CheckURL refuses, with a sentence, an address the agent may not load or read.
	CheckURL(url string) error
	// UnitsPerPoint is how many of the units that Chrome places the mouse in make a CSS pixel.
	UnitsPerPoint() float64
	// Screenshot captures the page and leaves the user's view as it was.
	Screenshot(context.Context, page.CaptureScreenshotParams) (page.CaptureScreenshotResult, error)
	// Resize gives the page the size in CSS pixels that the agent asked for.
	Resize(width, height int)
	// Mask replaces the secrets in text from the page.
	Mask(text string) string
	// NoteRefusal passes on the reason for a command that was dropped without an error.
	NoteRefusal(error)
	// NoteError passes on the sentence with which a command was refused.
	NoteError(error)
	// NoteRequestSeen names each request that a client is told of.
	NoteRequestSeen(network.RequestID)
	// NoteAgentActed and UserActedLast tell whose action a file chooser belongs to.
	NoteAgentActed()
	UserActedLast() bool
}

// Target names the one page an endpoint shows.
type Target struct {
	Root *chrome.Session // the browser's
	ID   target.ID
	Page Page
}

// Endpoint is a bound port. It lives exactly as long as one arming.
type Endpoint struct {
	target   Target
	token    string
	listener net.Listener
	server   *http.Server
	ctx      context.Context
	cancel   context.CancelFunc
	clients  atomic.Int32

	// open is held for reading while a message crosses, in either direction, so
	// that none does once Close has returned.
	open sync.RWMutex
}

// Listen binds a random loopback port with a new token.
func Listen(t Target) (*Endpoint, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("Quay could not open a loopback port for the agent: %w.", err)
	}
	e := &Endpoint{target: t, token: rand.Text(), listener: listener}
	e.ctx, e.cancel = context.WithCancel(context.Background())
	e.server = &http.Server{Handler: http.HandlerFunc(e.serve), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = e.server.Serve(listener) }()
	return e, nil
}

// URL is the WebSocket address. It holds no secret: Playwright repeats it in errors.
func (e *Endpoint) URL() string { return "ws://" + e.listener.Addr().String() + "/" }

// Authorization is the value of the header that opens the endpoint.
func (e *Endpoint) Authorization() string { return "Bearer " + e.token }

// Connected reports whether a client is connected.
func (e *Endpoint) Connected() bool { return e.clients.Load() > 0 }

// Close unbinds the port and cuts every connection.
func (e *Endpoint) Close() {
	e.open.Lock()
	e.cancel()
	e.open.Unlock()
	_ = e.listener.Close() // the server may not have been handed it yet
	_ = e.server.Close()
}

// whileOpen runs pass, which must not block, unless the endpoint has closed.
func (e *Endpoint) whileOpen(pass func()) {
	e.open.RLock()
	defer e.open.RUnlock()
	if e.ctx.Err() == nil {
		pass()
	}
}

func (e *Endpoint) serve(w http.ResponseWriter, r *http.Request) {
	// Web pages always send Origin, and Playwright never does.
	if r.Header.Get("Origin") != "" || subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte(e.Authorization())) != 1 {
		http.Error(w, "This endpoint belongs to the agent its panel is armed for. Ask the user to arm a browser panel for you.", http.StatusForbidden)
		return
	}
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	socket.SetReadLimit(maxCommand)
	e.clients.Add(1)
	defer e.clients.Add(-1)
	relay(e, socket)
}
