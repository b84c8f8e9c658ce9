package browser

import (
	"context"
	_ "embed"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"quay/panels/browser/chrome"
)

const (
	// syncLimit is how long a pinned page waits for its sign-in before loading without it.
	syncLimit = 20 * time.Second
	// saveDelay is how long what a pinned page has stored may be in its jar alone, and so be lost in a crash.
	saveDelay = time.Second
	// unreadDatabase is what storage.js gives for a database that it cannot copy.
	unreadDatabase = "\x00unread"
)

//go:embed storage.js
var storageScript string

// jar is the browser context of a pinned page and its popups. It starts empty and shares with the
// identity only the cookies and storage within its pin, so no other site's sign-in exists in it to be reached.
type jar struct {
	instance *instance
	id       cdp.BrowserContextID
	pin      pin

	// saving is set while a save is due, and stored once it has to cover storage too.
	saving, stored atomic.Bool
	// closing is guarded by the Manager's lock.
	closing bool

	mu      sync.Mutex
	cookies mirror[cookieKey, network.CookieParam]
	storage map[string]*mirror[string, string] // by origin
	checked map[string]bool                    // origins whose storage the next load need not look at
}

type cookieKey struct{ name, domain, path string }

// openTab opens a paused page: in the identity's context, or if pinned in a
// jar, which is new unless kept is one of this Chrome's.
func (in *instance) openTab(ctx context.Context, pinned pin, kept *jar) (*jar, tab, error) {
	if !pinned.isSet() {
		opened, err := in.newTarget(ctx, "")
		return nil, opened, err
	}
	if kept != nil && kept.instance == in {
		opened, err := in.newTarget(ctx, kept.id)
		return kept, opened, err
	}
	created, err := cdp.Call(ctx, in.Root, target.CreateBrowserContext, target.CreateBrowserContextParams{})
	if err != nil {
		return nil, tab{}, err
	}
	in.stageDownloads(created.BrowserContextID)
	j := &jar{instance: in, id: created.BrowserContextID, pin: pinned, storage: map[string]*mirror[string, string]{}, checked: map[string]bool{}}
	j.cookies.identity.store, j.cookies.jar.store = j.cookiesOf(""), j.cookiesOf(j.id)
	opened, err := in.newTarget(ctx, j.id)
	return j, opened, err
}

// closeTab closes a page, and its jar with the last page in it.
func (in *instance) closeTab(t tab, j *jar) {
	if in.closeTarget(t.target); j == nil || j.closing || j.isUsed() {
		return
	}
	earlier, done := in.jarsClosed, make(chan struct{})
	j.closing, in.jarsClosed = true, done
	go func() {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		// Chrome opens no hidden page, in which storage is read, unless it has an ordinary one. This one goes with the jar.
		ctx, cancel := context.WithTimeout(context.Background(), syncLimit)
		defer cancel()
		_, _ = in.newTarget(ctx, j.id)
		j.save(true)
		chrome.Post(in.Root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: j.id})
	}()
}

func (j *jar) isUsed() bool {
	for panel := range j.instance.m.panels {
		if p := panel.page; p.jar == j && !p.ended {
			return true
		}
	}
	return false
}

// awaitClosingJars comes before whatever needs the sign-ins that were made in them.
func (in *instance) awaitClosingJars() {
	in.m.mu.Lock()
	done := in.jarsClosed
	in.m.mu.Unlock()
	if done != nil {
		<-done
	}
}

// refresh makes the next loads look at the identity's storage again.
func (j *jar) refresh() {
	j.mu.Lock()
	defer j.mu.Unlock()
	clear(j.checked)
}

// fill brings in the user's sign-in before an address within the pin loads. If that
// fails the page loads signed out, which is safe and plain to see.
func (j *jar) fill(address string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), syncLimit)
	defer cancel()
	_ = j.cookies.sync(ctx)
	parsed, err := parseOrigin(address)
	if err != nil || j.checked[parsed.String()] {
		return
	}
	origin := parsed.String()
	if j.storage[origin] == nil {
		both := &mirror[string, string]{unread: func(value string) bool { return value == unreadDatabase }}
		both.identity.store, both.jar.store = j.storageOf("", origin), j.storageOf(j.id, origin)
		j.storage[origin] = both
	}
	j.checked[origin] = j.storage[origin].sync(ctx) == nil
}

// saveSoon follows a sign that the page may have signed in. It does nothing for a page that has no jar.
func (j *jar) saveSoon(storage bool) {
	if j == nil {
		return
	}
	if storage {
		j.stored.Store(true)
	}
	if j.saving.CompareAndSwap(false, true) {
		time.AfterFunc(saveDelay, func() {
			j.saving.Store(false)
			j.save(j.stored.Swap(false))
		})
	}
}

// save gives the identity what has changed in the jar. What fails is tried again the next time.
func (j *jar) save(storage bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), syncLimit)
	defer cancel()
	if j.cookies.sync(ctx) == nil && storage {
		for _, both := range j.storage {
			_ = both.sync(ctx)
		}
	}
}

// watchStorage hears of a pinned page's writes to localStorage.
func (p *page) watchStorage() {
	type write struct {
		Storage struct {
			IsLocal bool `json:"isLocalStorage"`
		} `json:"storageId"`
	}
	for _, event := range []string{
		domstorage.DomStorageItemAdded.Method, domstorage.DomStorageItemUpdated.Method, domstorage.DomStorageItemRemoved.Method, domstorage.DomStorageItemsCleared.Method,
	} {
		on(p, p.session, cdp.Event[write]{Method: event}, func(e write) { p.jar.saveSoon(e.Storage.IsLocal) })
	}
	chrome.Post(p.session, domstorage.Enable, cdp.Empty{})
}

// cookiesOf is the cookies within the pin, in the jar or the identity.
func (j *jar) cookiesOf(where cdp.BrowserContextID) store[cookieKey, network.CookieParam] {
	return func(ctx context.Context, changes map[cookieKey]*network.CookieParam) (map[cookieKey]network.CookieParam, error) {
		// One at a time, since one that Chrome rejects would fail the rest.
		for key, cookie := range changes {
			if cookie == nil {
				// Chrome takes a name such as __Host-id only for a secure cookie.
				cookie = &network.CookieParam{Name: key.name, Value: "gone", Domain: key.domain, Path: key.path, Secure: true, Expires: 1}
			}
			_, _ = cdp.Call(ctx, j.instance.Root, storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{cookie}, BrowserContextID: where})
		}
		all, err := cdp.Call(ctx, j.instance.Root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: where})
		held := map[cookieKey]network.CookieParam{}
		for _, c := range all.Cookies {
			// A partitioned cookie belongs to the site that embedded the page.
			if j.pin.coversCookie(c.Domain) && c.PartitionKey == nil {
				held[cookieKey{c.Name, c.Domain, c.Path}] = network.CookieParam{
					Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly,
					SameSite: c.SameSite, SourceScheme: c.SourceScheme, SourcePort: c.SourcePort, Expires: cdp.TimeSinceEpoch(max(0, c.Expires)),
				}
			}
		}
		return held, err
	}
}

// storageOf is an origin's localStorage and IndexedDB, in the jar or the identity.
func (j *jar) storageOf(where cdp.BrowserContextID, origin string) store[string, string] {
	return func(ctx context.Context, changes map[string]*string) (map[string]string, error) {
		held, err := j.instance.runAt(ctx, where, origin, "update("+string(chrome.Encode(changes))+")")
		if err != nil {
			return nil, err
		}
		return chrome.Decode[map[string]string]([]byte(held))
	}
}

// runAt calls a function of storage.js in an empty page that Quay serves at
// origin itself, so the site is not contacted and none of its code runs.
func (in *instance) runAt(ctx context.Context, jar cdp.BrowserContextID, origin, call string) (string, error) {
	// A hidden target has no window, which is most of what a page costs to open.
	helper, err := cdp.Call(ctx, in.Root, target.CreateTarget, target.CreateTargetParams{URL: Blank, BrowserContextID: jar, Hidden: new(true)})
	if err != nil {
		return "", err
	}
	defer in.closeTarget(helper.TargetID)
	attached, err := cdp.Call(ctx, in.Root, target.AttachToTarget, target.AttachToTargetParams{TargetID: helper.TargetID, Flatten: new(true)})
	if err != nil {
		return "", err
	}
	session := in.Root.Conn.Session(attached.SessionID)
	chrome.On(session, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		chrome.Post(session, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.RequestID, ResponseCode: 200, Body: []byte("<!doctype html>"),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
	})
	chrome.Post(session, fetch.Enable, fetch.EnableParams{})
	chrome.Post(session, network.Enable, network.EnableParams{})
	chrome.Post(session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	chrome.Post(session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
	if _, err := cdp.Call(ctx, session, cdppage.Navigate, cdppage.NavigateParams{URL: origin + "/"}); err != nil {
		return "", err
	}
	return evaluate[string](ctx, scriptContext{session: session}, storageScript+call)
}
