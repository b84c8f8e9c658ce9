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

// guard keeps a page within its pin, and from starting other programs.
type guard struct{ page *page }

// watch pauses every document request of a session. That is where a pin
// is enforced, and the only way Chrome reports a server's call for a password.
// Scripts, fonts and images are not paused: in a pinned page they carry no
// other site's cookies, because its jar has none.
func (g *guard) watch(session *chrome.Session) {
	on(g.page, session, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		proceed := func() {
			chrome.Post(session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		}
		switch {
		case e.ResponseStatusCode != 0 || e.ResponseErrorReason != "":
			if link := redirectToProgram(e); link == "" {
				proceed()
			} else {
				g.refuseProgram(session, e, link)
			}
		case !g.page.pin.isSet():
			proceed()
		case g.page.pin.check(e.Request.URL) == nil:
			go func() {
				g.page.jar.fill(e.Request.URL)
				proceed()
			}()
		default:
			g.stopNavigation(session, e)
		}
	})
	on(g.page, session, fetch.AuthRequired, func(e fetch.EventAuthRequired) { g.page.prompter.askPassword(session, e) })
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

func (g *guard) refuseProgram(session *chrome.Session, e fetch.EventRequestPaused, link string) {
	if g.page.isTop(e.FrameID) {
		g.page.tell(programNotice(link))
	}
	chrome.Post(session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
}

func programNotice(link string) Notice {
	return Notice{Text: "A panel starts no other program, so it did not open " + oneLine(link, maxTitle)}
}

func (g *guard) stopNavigation(session *chrome.Session, e fetch.EventRequestPaused) {
	if g.page.isTop(e.FrameID) {
		affected := g.page
		// A popup with nothing to show goes, and its opener says why.
		if g.page.opener != nil && g.page.committed == "" {
			affected = g.page.opener
			defer g.page.closePopup()
		}
		affected.refusal.Store(new(g.page.pin.refusal()))
		affected.guard.tellPinned(e.Request.URL)
	}
	// Aborted leaves the page where it was; other reasons show an error page.
	chrome.Post(session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
}

func (g *guard) tellPinned(address string) {
	notice := Notice{Text: "This panel is pinned to " + g.page.pin.String() + ", so it did not go to that address."}
	if host := Host(address); host != "" {
		notice = Notice{Text: "This panel is pinned to " + g.page.pin.String() + ", so it did not go to " + host + ".", URL: address}
	}
	g.page.tell(notice)
}

// escaped reports a pinned page that has left its pin by a route that makes no
// request. None is known; the page is replaced, disarmed, if one appears.
func (g *guard) escaped(frame *cdp.Frame) bool {
	address := strings.TrimPrefix(frame.URL, "blob:")
	return g.page.pin.isSet() && g.page.pin.check(address) != nil && !strings.HasPrefix(address, "about:") && !strings.HasPrefix(address, "chrome-error:")
}
