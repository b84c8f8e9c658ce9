package browser

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"quay/panels/browser/chrome"
)

const (
	// maxPending bounds the requests that are followed at once.
	maxPending = 5000
	// Chrome keeps only small responses for Quay, which reads the start of those that failed.
	maxKeptResponse, maxKeptResponses = 64 << 10, 2 << 20
	maxShownResponse, maxShownURL     = 500, 2000
)

// request is one that a page made.
type request struct {
	id          network.RequestID
	loader      cdp.LoaderID
	kind        network.ResourceType
	method, url string
	// outcome is "[404] Not Found" or "[FAILED] net::ERR_FAILED", and empty until there is one.
	outcome string
	failed  bool
	body    string // the start of a failed response
}

// These two events are large, and a page can raise thousands, so only what is used is decoded.
var (
	requestSent      = cdp.Event[requestEvent]{Method: network.RequestWillBeSent.Method}
	responseReceived = cdp.Event[requestEvent]{Method: network.ResponseReceived.Method}
)

type requestEvent struct {
	ID      network.RequestID    `json:"requestId"`
	Loader  cdp.LoaderID         `json:"loaderId"`
	Type    network.ResourceType `json:"type"`
	Request struct {
		Method string `json:"method"`
		URL    string `json:"url"`
	} `json:"request"`
	Response struct {
		Status     int    `json:"status"`
		StatusText string `json:"statusText"`
	} `json:"response"`
}

// watchRequests follows a session's requests, for the list of errors and for an agent that has yet to connect.
func (l *errorLog) watchRequests(session *chrome.Session) {
	on(l.page, session, requestSent, func(e requestEvent) {
		if r := l.requests[e.ID]; r != nil { // a redirect
			r.method, r.url = e.Request.Method, l.page.excerpt(e.Request.URL, maxShownURL)
		} else if len(l.requests) < maxPending && !strings.HasPrefix(e.Request.URL, "data:") {
			r = &request{id: e.ID, loader: e.Loader, kind: e.Type, method: e.Request.Method, url: l.page.excerpt(e.Request.URL, maxShownURL)}
			if l.requests[e.ID] = r; l.page.arming != nil {
				l.page.arming.missed.add(r)
			}
		}
	})
	on(l.page, session, responseReceived, func(e requestEvent) {
		if r := l.requests[e.ID]; r != nil {
			r.outcome = oneLine(fmt.Sprintf("[%d] %s", e.Response.Status, e.Response.StatusText), maxTitle)
			if e.Response.Status >= 400 {
				l.requestFailed(r)
			}
			if r.kind == network.ResourceTypeDocument || r.kind == network.ResourceTypeFetch || r.kind == network.ResourceTypeXHR {
				l.page.jar.saveSoon(false) // It may have set a cookie.
			}
		}
	})
	on(l.page, session, network.LoadingFinished, func(e network.EventLoadingFinished) {
		if r := l.requests[e.RequestID]; r != nil && r.failed {
			go l.readFailedResponse(session, r)
		}
		delete(l.requests, e.RequestID)
	})
	on(l.page, session, network.LoadingFailed, func(e network.EventLoadingFailed) {
		if r := l.requests[e.RequestID]; r != nil && !r.failed {
			if r.outcome = "[FAILED] " + e.ErrorText; e.CorsErrorStatus != nil {
				r.outcome += fmt.Sprintf(" (CORS: %s)", e.CorsErrorStatus.CorsError)
			}
			if !e.Canceled {
				l.requestFailed(r)
			}
		}
		delete(l.requests, e.RequestID)
	})
	chrome.Post(session, network.Enable, network.EnableParams{
		MaxTotalBufferSize: new(int64(maxKeptResponses)), MaxResourceBufferSize: new(int64(maxKeptResponse)), MaxPostDataSize: new(int64(1)),
	})
}

func (l *errorLog) requestFailed(r *request) {
	// Chrome asks for the icon by itself, and most dev servers have none.
	if r.kind != network.ResourceTypeOther || !strings.HasSuffix(r.url, "/favicon.ico") {
		r.failed = true
		l.add(&pageError{text: r.method + " " + r.url + " " + r.outcome, request: r})
	}
}

func (l *errorLog) readFailedResponse(session *chrome.Session, r *request) {
	response, err := cdp.Call(context.Background(), session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: r.id})
	if err != nil || !utf8.Valid(response.Body) {
		return
	}
	body := l.page.excerpt(strings.Join(strings.Fields(string(response.Body)), " "), maxShownResponse)
	l.page.m.mu.Lock()
	defer l.page.m.mu.Unlock()
	r.body = body
}

// excerpt is a page's text as one line. Text that has to be cut is masked first, as half a secret would not be recognised.
func (p *page) excerpt(text string, limit int) string {
	const longestSecret = maxPasswordBytes
	if len(text) > limit {
		text = p.panel.Mask(text[:min(len(text), limit*utf8.UTFMax+longestSecret)])
	}
	return oneLine(text, limit)
}
