package browser

import (
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"quay/panels/browser/chrome"
)

// maxPopups bounds the open panels that pages have opened, in one identity.
const maxPopups = 12

// adoptPopup gives a panel to a paused target that Quay did not ask for, or reports that it has to be closed.
func (in *instance) adoptPopup(info *target.Info, opened tab) bool {
	// Chrome names no opener for a link opened with Ctrl, Shift or the middle button, even if a script made the click up.
	opener, named := in.pages[info.OpenerID], info.OpenerID != ""
	if !named {
		opener = in.askedForTab(info.BrowserContextID)
	}
	if opener == nil || opener.inspects != nil {
		return false
	}
	if in.popups() >= maxPopups {
		opener.tell(Notice{Text: fmt.Sprintf("A popup was blocked: %d are open already.", maxPopups)})
		return false
	}
	var joins *circle
	if !named {
		var sure bool
		if joins, sure = in.onlyScriptedCircle(info.BrowserContextID); !sure {
			opener.tell(Notice{Text: "The link was not opened: Quay could not tell your click from an agent's script. Copy its address into a new panel."})
			return false
		}
	} else if info.CanAccessOpener || opener.circle.scripted {
		joins = opener.circle
	}
	// A popup shares its opener's cookies and its pin, but never its arming.
	panel := in.m.newPanel(opener.panel.identity, opener.pin)
	panel.passwords = opener.panel.passwords
	popup := panel.page
	popup.started, popup.opener, popup.jar = true, opener, opener.jar
	popup.lastSite = opener.lastSite
	if joins != nil {
		popup.circle = joins
	}
	popup.userActedAt.Store(opener.userActedAt.Load())
	popup.adopt(in, opened)
	in.m.events.Push(Event{Kind: PoppedUp, Panel: panel, Opener: opener.panel, ByUser: opener.userJustActed()})
	return true
}

// askedForTab finds the page in which the user has just pressed what opens a link apart, or nil.
func (in *instance) askedForTab(context cdp.BrowserContextID) (latest *page) {
	for _, p := range in.pages {
		if p.context == context && p.userJustActed() && time.Since(p.tabAskedAt) < gestureLife && (latest == nil || p.tabAskedAt.After(latest.tabAskedAt)) {
			latest = p
		}
	}
	return latest
}

// onlyScriptedCircle finds the circle, if any, whose scripts could have opened a page in a context. It is not
// sure if there are several, or if one has ended: no single disarming would then be certain to end the page.
func (in *instance) onlyScriptedCircle(context cdp.BrowserContextID) (only *circle, sure bool) {
	for p := range in.ending {
		if p.context == context {
			return nil, false
		}
	}
	for _, p := range in.pages {
		if p.context == context && p.circle.scripted {
			if only != nil && only != p.circle {
				return nil, false
			}
			only = p.circle
		}
	}
	return only, true
}

func (in *instance) popups() (count int) {
	for _, p := range in.pages {
		if p.opener != nil {
			count++
		}
	}
	return count
}

// watchPopups tells the page's driver of each one, since its tools show it a single tab.
func (p *page) watchPopups(session *chrome.Session) {
	on(p, session, cdppage.WindowOpen, func(e cdppage.EventWindowOpen) {
		if a := p.arming; a != nil && len(a.news) < maxPopups && p.pin.check(e.URL) == nil {
			a.news = append(a.news, "The page opened "+p.excerpt(e.URL, maxShownURL)+" in a new panel, which is not armed for you. "+
				"To see it, go there with browser_navigate, or ask the user to arm that panel.")
		}
	})
}
