package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"quay/panels/browser/chrome"
)

// chromeLimit bounds a wait for Chrome itself, as opposed to a site.
const chromeLimit = time.Minute

// instance is one run of an identity's Chrome.
type instance struct {
	*chrome.Process
	m       *Manager
	scale   int    // picture pixels to one of the units that Chrome takes sizes and places in
	staging string // where downloads wait until they are complete and wanted

	// creating is held from asking for a target until it is in expected, so that
	// the attach handler can tell Quay's own targets from popups.
	creating sync.Mutex
	expected map[target.ID]chan tab

	// Guarded by the Manager's lock.
	pages     map[target.ID]*page
	downloads map[string]*download
	// ending are the pages that have ended while an agent's scripts ran in them, until Chrome has closed them.
	ending map[*page]bool
	// jarsClosed is closed once every jar that has lost its last page has given the identity its sign-ins. It is nil before the first.
	jarsClosed chan struct{}
}

// tab is a page target with Quay's session on it.
type tab struct {
	session *chrome.Session
	target  target.ID
	context cdp.BrowserContextID
}

func startInstance(m *Manager, options chrome.Options, scale int) (*instance, error) {
	options.Flags = append([]string{fmt.Sprint("--force-device-scale-factor=", scale)}, options.Flags...)
	ctx, cancel := context.WithTimeout(context.Background(), chromeLimit)
	defer cancel()
	process, err := chrome.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	in := &instance{
		Process: process, m: m, scale: scale, staging: filepath.Join(process.Profile, "Incoming"),
		expected: map[target.ID]chan tab{}, pages: map[target.ID]*page{}, downloads: map[string]*download{},
		ending: map[*page]bool{},
	}
	_ = os.RemoveAll(in.staging) // what an earlier run left unfinished or unwanted
	chrome.On(in.Root, target.AttachedToTarget, in.attached)
	chrome.On(in.Root, browser.DownloadWillBegin, in.downloadBegan)
	chrome.On(in.Root, browser.DownloadProgress, in.downloadProgressed)
	in.stageDownloads("")
	// Every new page waits, unloaded, until Quay has guarded it.
	if _, err := cdp.Call(ctx, in.Root, target.SetAutoAttach, attachPaused(target.Filter{{Type: "page"}})); err != nil {
		process.Stop()
		return nil, fmt.Errorf("The browser refused Quay's first command (%w). Update it and reload.", err)
	}
	return in, nil
}

func attachPaused(filter target.Filter) target.SetAutoAttachParams {
	return target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: filter}
}

// newTarget opens a blank, paused page in a browser context ("" for the identity's own).
func (in *instance) newTarget(ctx context.Context, jar cdp.BrowserContextID) (tab, error) {
	return in.expect(ctx, func() (target.ID, error) {
		created, err := cdp.Call(ctx, in.Root, target.CreateTarget, target.CreateTargetParams{URL: Blank, BrowserContextID: jar, NewWindow: new(true)})
		return created.TargetID, err
	})
}

// expect returns the page that create has Chrome make.
func (in *instance) expect(ctx context.Context, create func() (target.ID, error)) (tab, error) {
	attached := make(chan tab, 1)
	in.creating.Lock()
	created, err := create()
	if err == nil {
		in.expected[created] = attached
	}
	in.creating.Unlock()
	if err != nil {
		return tab{}, err
	}
	select {
	case opened := <-attached:
		return opened, nil
	case <-in.Root.Done():
		return tab{}, errClosed
	case <-ctx.Done():
		return tab{}, ctx.Err()
	}
}

func (in *instance) closeTarget(id target.ID) {
	chrome.Post(in.Root, target.CloseTarget, target.CloseTargetParams{TargetID: id})
}

func (in *instance) attached(event target.EventAttachedToTarget) {
	info := event.TargetInfo
	in.creating.Lock()
	waiter := in.expected[info.TargetID]
	delete(in.expected, info.TargetID)
	in.creating.Unlock()
	if waiter == nil && info.Type != "page" { // a session that Quay asked for
		return
	}
	opened := tab{in.Root.Conn.Session(event.SessionID), info.TargetID, info.BrowserContextID}
	if waiter != nil {
		waiter <- opened
		return
	}
	in.m.mu.Lock()
	defer in.m.mu.Unlock()
	if !in.adoptPopup(info, opened) {
		in.closeTarget(info.TargetID)
	}
}
