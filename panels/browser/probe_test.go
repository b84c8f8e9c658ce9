package browser

import (
	"bytes"
	"encoding/json"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/coder/websocket"

	"quay/panels/browser/chrome"
)

type params = map[string]any

// probe is a DevTools client in an agent's place that records all it is sent.
type probe struct {
	t       testing.TB
	send    func(*cdproto.Message)
	session target.SessionID

	mu      sync.Mutex
	lastID  int64
	replies map[int64]chan *cdproto.Message
	stream  bytes.Buffer
	cut     chan struct{}
}

func (p *probe) Receive(msg *cdproto.Message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stream.Write(chrome.Encode(msg))
	if reply := p.replies[msg.ID]; reply != nil {
		reply <- msg
	}
}

func (p *probe) Detached(id target.SessionID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if id == "" || id == p.session {
		close(p.cut)
	}
}

func armingOf(t testing.TB, panel *Panel) *arming {
	t.Helper()
	panel.m.mu.Lock()
	defer panel.m.mu.Unlock()
	if panel.page.arming == nil {
		t.Fatal("the panel is not armed")
	}
	return panel.page.arming
}

// throughProxy connects to an armed panel as Playwright does.
func throughProxy(t testing.TB, panel *Panel) *probe {
	t.Helper()
	endpoint := armingOf(t, panel).endpoint
	socket, _, err := websocket.Dial(t.Context(), endpoint.URL(), &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {endpoint.Authorization()}}}) //nolint:bodyclose // Dial owns it
	must(t, err)
	socket.SetReadLimit(-1)
	t.Cleanup(func() { _ = socket.CloseNow() })
	p := &probe{t: t, replies: map[int64]chan *cdproto.Message{}, cut: make(chan struct{})}
	p.send = func(msg *cdproto.Message) { _ = socket.Write(t.Context(), websocket.MessageText, chrome.Encode(msg)) }
	go func() {
		for {
			_, data, err := socket.Read(t.Context())
			if err != nil {
				p.Detached("")
				return
			}
			msg, _ := chrome.Decode[cdproto.Message](data)
			p.Receive(&msg)
		}
	}()
	attached, _ := chrome.Decode[target.AttachToTargetResult](p.call("Target.setAutoAttach", params{"autoAttach": true}).Result)
	p.mu.Lock()
	p.session = attached.SessionID
	p.mu.Unlock()
	return p.enabled()
}

// withoutProxy connects straight to a panel's page: the proxy's guards removed.
func withoutProxy(t testing.TB, panel *Panel) *probe {
	t.Helper()
	page := current(panel)
	root := page.instance.Root
	browser, err := cdp.Call(t.Context(), root, target.AttachToBrowserTarget, cdp.Empty{})
	must(t, err)
	t.Cleanup(func() {
		chrome.Post(root, target.DetachFromTarget, target.DetachFromTargetParams(browser))
	})
	attached, err := cdp.Call(t.Context(), root.Conn.Session(browser.SessionID), target.AttachToTarget, target.AttachToTargetParams{TargetID: page.target, Flatten: new(true)})
	must(t, err)
	p := &probe{t: t, replies: map[int64]chan *cdproto.Message{}, cut: make(chan struct{}), send: root.Conn.Send, session: attached.SessionID}
	root.Conn.Route(p.session, p)
	return p.enabled()
}

func (p *probe) enabled() *probe {
	for _, method := range []string{"Page.enable", "Runtime.enable", "Network.enable"} {
		if reply := p.call(method, nil); reply.Error != nil {
			p.t.Fatalf("%s: %v", method, reply.Error)
		}
	}
	return p
}

func (p *probe) call(method string, with params) *cdproto.Message {
	p.t.Helper()
	return p.callOn(p.session, method, with)
}

func (p *probe) callOn(session target.SessionID, method string, with params) *cdproto.Message {
	p.t.Helper()
	reply := make(chan *cdproto.Message, 1)
	p.mu.Lock()
	p.lastID++
	id := p.lastID
	p.replies[id] = reply
	p.mu.Unlock()
	p.send(&cdproto.Message{ID: id, SessionID: session, Method: cdproto.MethodType(method), Params: chrome.Encode(with)})
	select {
	case msg := <-reply:
		return msg
	case <-p.cut:
	case <-time.After(patience):
		p.t.Fatalf("%s was not answered", method)
	}
	return &cdproto.Message{Error: &cdproto.Error{Message: "connection cut"}}
}

// field returns a string from a call's result, or "" if it was refused.
func (p *probe) field(method string, with params, path ...string) string {
	p.t.Helper()
	value := json.RawMessage(p.call(method, with).Result)
	for _, name := range path {
		var object map[string]json.RawMessage
		_ = json.Unmarshal(value, &object)
		value = object[name]
	}
	var text string
	_ = json.Unmarshal(value, &text)
	return text
}

// run evaluates with a user gesture, which an agent can always claim.
func (p *probe) run(expression string) string {
	p.t.Helper()
	return p.field("Runtime.evaluate", params{"expression": expression, "awaitPromise": true, "userGesture": true, "returnByValue": true}, "result", "value")
}

func (p *probe) seen() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stream.String()
}

func (p *probe) isCut() bool { return closed(p.cut) }
