package browser

import (
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"quay/panels/browser/chrome"
)

// guardRequests pauses every document request of a session. That is where a pin
// is enforced, and the only way Chrome reports a server's call for a password.
// Scripts, fonts and images are not paused: in a pinned page they carry no
// other site's cookies, because its jar has none.
func (p *page) guardRequests(session *chrome.Session) {
	on(p, session, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		proceed := func() {
			chrome.Post(session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		}
		switch {
		case e.ResponseStatusCode != 0 || e.ResponseErrorReason != "":
			if link := redirectToProgram(e); link == "" {
				proceed()
			} else {
				p.refuseProgram(session, e, link)
			}
		case !p.pin.isSet():
			proceed()
		case p.pin.check(e.Request.URL) == nil:
			go func() {
				p.jar.fill(e.Request.URL)
				proceed()
			}()
		default:
			p.stopNavigation(session, e)
		}
	})
	on(p, session, fetch.AuthRequired, func(e fetch.EventAuthRequired) { p.askPassword(session, e) })
	chrome.Post(session, fetch.Enable, fetch.EnableParams{
		Patterns: []*fetch.RequestPattern{
			{ResourceType: network.ResourceTypeDocument},
			{ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse},
		},
		HandleAuthRequests: new(true),
	})
}

// redirectToProgram returns where a response redirects to, if that is another program's link. Chrome would ask
// about it in a dialog that nobody can see. It asks nothing about mailto:, which its block list stops.
func redirectToProgram(e fetch.EventRequestPaused) string {
	for _, header := range e.ResponseHeaders {
		if e.ResponseStatusCode/100 == 3 && strings.EqualFold(header.Name, "Location") {
			if to, err := url.Parse(header.Value); err == nil && !slices.Contains([]string{"", "http", "https", "mailto"}, to.Scheme) {
				return header.Value
			}
		}
	}
	return ""
}

func (p *page) refuseProgram(session *chrome.Session, e fetch.EventRequestPaused, link string) {
	if p.isTop(e.FrameID) {
		p.tell(programNotice(link))
	}
	chrome.Post(session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
}

func programNotice(link string) Notice {
	return Notice{Text: "A panel starts no other program, so it did not open " + oneLine(link, maxTitle)}
}

func (p *page) stopNavigation(session *chrome.Session, e fetch.EventRequestPaused) {
	if p.isTop(e.FrameID) {
		affected := p
		// A popup with nothing to show goes, and its opener says why.
		if p.opener != nil && p.committed == "" {
			affected = p.opener
			defer p.closePopup()
		}
		affected.refusal.Store(new(p.pin.refusal()))
		affected.tellPinned(e.Request.URL)
	}
	// Aborted leaves the page where it was; other reasons show an error page.
	chrome.Post(session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
}

func (p *page) tellPinned(address string) {
	notice := Notice{Text: "This panel is pinned to " + p.pin.String() + ", so it did not go to that address."}
	if host := Host(address); host != "" {
		notice = Notice{Text: "This panel is pinned to " + p.pin.String() + ", so it did not go to " + host + ".", URL: address}
	}
	p.tell(notice)
}

// escaped reports a pinned page that has left its pin by a route that makes no
// request. None is known; the page is replaced, disarmed, if one appears.
func (p *page) escaped(frame *cdp.Frame) bool {
	address := strings.TrimPrefix(frame.URL, "blob:")
	return p.pin.isSet() && p.pin.check(address) != nil && !strings.HasPrefix(address, "about:") && !strings.HasPrefix(address, "chrome-error:")
}
