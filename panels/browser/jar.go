package browser

import (
	"context"
	_ "embed"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"quay/panels/browser/chrome"
)

// fillLimit is how long a pinned page waits for its sign-in before loading without it.
const fillLimit = 20 * time.Second

//go:embed storage.js
var storageScript string

// jar is the browser context of a pinned page and its popups. It starts empty
// and is given only the identity's loopback cookies and storage, so no other
// site's sign-in exists in it to be reached. Nothing is copied back.
type jar struct {
	instance *instance
	id       cdp.BrowserContextID

	// What was last copied, so that only changes in the identity overwrite what
	// the pinned page has made of it since.
	mu      sync.Mutex
	cookies map[cookieKey]network.CookieParam
	stored  map[string]string // by origin
	checked map[string]bool   // origins whose storage has been compared
}

type cookieKey struct{ name, domain, path string }

// openTab opens a paused page: in the identity's context, or if pinned in a
// jar, which is new unless kept is one of this Chrome's.
func (in *instance) openTab(ctx context.Context, pinned bool, kept *jar) (*jar, tab, error) {
	if !pinned {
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
	j := &jar{
		instance: in, id: created.BrowserContextID,
		cookies: map[cookieKey]network.CookieParam{}, stored: map[string]string{}, checked: map[string]bool{},
	}
	opened, err := in.newTarget(ctx, j.id)
	return j, opened, err
}

// closeTab closes a page, and its jar with the last page in it.
func (in *instance) closeTab(t tab, j *jar) {
	in.closeTarget(t.target)
	if j == nil {
		return
	}
	for panel := range in.m.panels {
		if p := panel.page; p.jar == j && !p.ended {
			return
		}
	}
	chrome.Post(in.Root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: j.id})
}

// refresh makes the next loads look at the identity's storage again.
func (j *jar) refresh() {
	j.mu.Lock()
	defer j.mu.Unlock()
	clear(j.checked)
}

// fill brings in the user's sign-in before a loopback address loads. If that
// fails the page loads signed out, which is safe and plain to see.
func (j *jar) fill(address string) {
	ctx, cancel := context.WithTimeout(context.Background(), fillLimit)
	defer cancel()
	j.mu.Lock()
	defer j.mu.Unlock()
	j.copyCookies(ctx)
	if origin, err := parseOrigin(address); err == nil && !j.checked[origin.String()] {
		j.checked[origin.String()] = j.copyStorage(ctx, origin.String()) == nil
	}
}

func (j *jar) copyCookies(ctx context.Context) {
	all, err := cdp.Call(ctx, j.instance.Root, storage.GetCookies, storage.GetCookiesParams{})
	if err != nil {
		return
	}
	var changes []*network.CookieParam
	present := map[cookieKey]network.CookieParam{}
	for _, c := range all.Cookies {
		// A partitioned cookie belongs to the site that embedded the page.
		if !loopbackHost(strings.Trim(c.Domain, ".[]")) || c.PartitionKey != nil {
			continue
		}
		cookie := network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly,
			SameSite: c.SameSite, SourceScheme: c.SourceScheme, SourcePort: c.SourcePort,
		}
		key := cookieKey{c.Name, c.Domain, c.Path}
		if present[key] = cookie; j.cookies[key] != cookie {
			changes = append(changes, &cookie)
		}
	}
	for key, cookie := range j.cookies {
		if _, kept := present[key]; !kept { // the user signed out
			cookie.Expires = 1
			changes = append(changes, &cookie)
		}
	}
	j.cookies = present
	// One at a time, since one that Chrome rejects would fail the rest.
	for _, cookie := range changes {
		_, _ = cdp.Call(ctx, j.instance.Root, storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{cookie}, BrowserContextID: j.id})
	}
}

func (j *jar) copyStorage(ctx context.Context, origin string) error {
	stored, err := j.instance.runAt(ctx, "", origin, "read()")
	if err != nil || stored == j.stored[origin] {
		return err
	}
	if _, err := j.instance.runAt(ctx, j.id, origin, "write("+string(chrome.Encode(stored))+")"); err != nil {
		return err
	}
	j.stored[origin] = stored
	return nil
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
	result, err := cdp.Call(ctx, session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: storageScript + call, AwaitPromise: new(true), ReturnByValue: new(true),
	})
	if err != nil {
		return "", err
	}
	if result.ExceptionDetails != nil {
		return "", errors.New(result.ExceptionDetails.Text)
	}
	return chrome.Decode[string](result.Result.Value)
}
