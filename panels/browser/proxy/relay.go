package proxy

import (
	"context"
	"strings"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"
	"github.com/coder/websocket"

	"quay/panels/browser/chrome"
)

// serverError is the protocol's code for a command that was understood and failed.
const serverError = -32000

// client is one WebSocket connection. It has a browser session of its own with
// the page attached below it, so one detach ends all it can reach.
type client struct {
	*Endpoint
	browser target.SessionID
	out     *chrome.Queue[*cdproto.Message]
	hangUp  context.CancelFunc

	mu       sync.Mutex
	sessions map[target.SessionID]bool  // the ones this client was told of
	readable map[network.RequestID]bool // responses from addresses that CheckURL allows
}

func relay(e *Endpoint, socket *websocket.Conn) {
	root := e.target.Root
	// Not cancelled with the endpoint: the session must be known to be detached.
	attached, err := cdp.Call(context.Background(), root, target.AttachToBrowserTarget, cdp.Empty{})
	if err != nil {
		return
	}
	defer chrome.Post(root, target.DetachFromTarget, target.DetachFromTargetParams(attached))

	ctx, hangUp := context.WithCancel(e.ctx)
	defer hangUp()
	c := &client{
		Endpoint: e, browser: attached.SessionID, hangUp: hangUp,
		sessions: map[target.SessionID]bool{}, readable: map[network.RequestID]bool{},
	}
	c.out = chrome.NewQueue(func(msg *cdproto.Message) {
		if ctx.Err() != nil || !c.passes(msg) {
			return
		}
		maskConsole(msg, e.target.Page.Mask)
		if socket.Write(ctx, websocket.MessageText, chrome.Encode(msg)) != nil {
			hangUp()
		}
	})
	root.Conn.Route(c.browser, c)

	for {
		_, data, err := socket.Read(ctx)
		if err != nil {
			return
		}
		command, err := chrome.Decode[cdproto.Message](data)
		if err != nil || command.ID <= 0 || command.ID != int64(int32(command.ID)) {
			_ = socket.Close(websocket.StatusInvalidFramePayloadData, "A command is a JSON object with a positive 32-bit id.")
			return
		}
		if err := c.handle(&command); err != nil {
			c.refuse(&command, err)
		}
	}
}

// forward sends a new message built from what was checked, never the client's bytes.
func (c *client) forward(id int64, session target.SessionID, method cdproto.MethodType, params []byte) {
	c.whileOpen(func() {
		c.target.Root.Conn.Send(&cdproto.Message{ID: id, SessionID: session, Method: method, Params: params})
	})
}

func (c *client) answer(command *cdproto.Message, result []byte) {
	c.Receive(&cdproto.Message{ID: command.ID, SessionID: command.SessionID, Result: result})
}

func (c *client) refuse(command *cdproto.Message, reason error) {
	c.target.Page.NoteError(reason)
	c.Receive(&cdproto.Message{ID: command.ID, SessionID: command.SessionID, Error: &cdproto.Error{Code: serverError, Message: reason.Error()}})
}

// Receive implements chrome.Receiver.
func (c *client) Receive(msg *cdproto.Message) {
	if msg.SessionID == c.browser {
		msg.SessionID = ""
	}
	c.whileOpen(func() { c.out.Push(msg) })
}

// Detached implements chrome.Receiver.
func (c *client) Detached(id target.SessionID) {
	if id == c.browser {
		c.hangUp()
	}
}

// passes says whether the client may see a message, and learns from it which
// sessions and responses the client may name.
func (c *client) passes(msg *cdproto.Message) bool {
	switch msg.Method {
	case cdproto.EventTargetAttachedToTarget, cdproto.EventTargetDetachedFromTarget:
		event, _ := chrome.Decode[target.EventDetachedFromTarget](msg.Params)
		mark(c, c.sessions, event.SessionID, msg.Method == cdproto.EventTargetAttachedToTarget)
		return true
	case cdproto.EventNetworkResponseReceived:
		event, err := chrome.Decode[struct {
			RequestID network.RequestID `json:"requestId"`
			Response  struct {
				URL string `json:"url"`
			} `json:"response"`
		}](msg.Params)
		mark(c, c.readable, event.RequestID, err == nil && c.target.Page.CheckURL(event.Response.URL) == nil)
		return true
	case cdproto.EventNetworkRequestWillBeSent:
		event, _ := chrome.Decode[network.EventRequestServedFromCache](msg.Params) // It has the id alone.
		c.target.Page.NoteRequestSeen(event.RequestID)
		return true
	case cdproto.EventNetworkRequestServedFromCache, cdproto.EventNetworkLoadingFinished, cdproto.EventNetworkLoadingFailed:
		return true
	case cdproto.EventPageFileChooserOpened:
		// Playwright would block every tool until the user's chooser was answered.
		return !c.target.Page.UserActedLast()
	}
	// The other network events carry raw headers, and with them HttpOnly cookies.
	return !strings.HasPrefix(string(msg.Method), "Network.")
}

func mark[K comparable](c *client, set map[K]bool, key K, in bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if in {
		set[key] = true
	} else {
		delete(set, key)
	}
}

func marked[K comparable](c *client, set map[K]bool, key K) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return set[key]
}
