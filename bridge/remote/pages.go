package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"quay/bridge/remote/wire"
	"quay/panels/api"
	"quay/panels/browser"
	"quay/panels/browser/playwright"
	"quay/panels/paths"
)

// Pages are the browser panels of one host's projects. They, their Chrome and the
// user's consent are on the window's machine. Package panels/hostpages implements it.
type Pages interface {
	api.PanelOpener
	Rename(reference, name string) error
	Surface(id string) api.Surface
	Browsers() api.Browsers
	// Open and Call are for an agent that the host speaks for. Call's arguments can name no files but the uploads. It
	// returns those that the tool has saved, which its result names as if they were in folder on the host.
	Open(ctx context.Context, agent, address, purpose string) (api.OpenedPage, error)
	Call(ctx context.Context, agent, tool string, arguments json.RawMessage, uploads []playwright.File, folder string) (playwright.Result, []playwright.File, error)
	// SeenBy lists what an agent may know of its project's pages.
	SeenBy(agent string) []api.ListedPanel
	// List and Has are fit for the frame loop, and take no snapshot.
	List() []*api.Panel
	Has(id string) bool
	// Disarm is for an agent that has stopped, and DisarmAll for a window that has closed.
	Disarm(agent string)
	DisarmAll()
	// Restore brings back those of an earlier Quay, and KeepOnly closes those that are in none of these projects.
	Restore(projects []*api.Project)
	KeepOnly(projects []*api.Project)
	// Save writes what has changed, and Quit ends every Chrome.
	Save() error
	Quit()
}

// runOnPages takes a call that is about the host's browser panels.
func (h *host) runOnPages(c call, found *clues) bool {
	switch {
	case c.field == "Browsers":
		c.runOn(h.pages.Browsers())
	case c.field != "Panels":
		return false
	case c.name == "New" && c.arguments[0].(api.Spec).Kind == api.BrowserKind, (c.name == "Close" || c.name == "Rename") && h.pages.Has(found.place):
		c.runOn(h.pages)
	default:
		return false
	}
	return true
}

// followAgents ends the arming of each agent that has stopped, so that a later program in its panel inherits none.
func (h *host) followAgents(before, now []*api.Project) {
	panels := panelsOf(now)
	for id, was := range panelsOf(before) {
		if is := panels[id]; was.IsAgent() && (is == nil || !is.IsLiveAgent() || is.PID != was.PID && !was.Dormant) {
			h.pages.Disarm(id)
		}
	}
	h.pages.KeepOnly(now)
}

// answerHost serves the calls that a host makes. Any other stream of its making is closed unread.
func (h *host) answerHost(conn *connection) {
	running := make(chan struct{}, maxCallsFromHost)
	var large sync.Mutex
	for {
		stream, err := conn.Accept()
		if err != nil {
			return
		} else if stream.Purpose != callPurpose && stream.Purpose != largeCallPurpose || len(running) == cap(running) {
			stream.Close()
			continue
		}
		running <- struct{}{}
		go func() {
			defer func() { <-running }()
			limit := maxCallFromHost
			if stream.Purpose == largeCallPurpose {
				large.Lock()
				defer large.Unlock()
				limit = maxLargeCall
			}
			answerCall(stream, limit, h.answerAgent)
		}()
	}
}

func (h *host) answerAgent(ctx context.Context, asked request) reply {
	marks, agent := inbound{host: h.name}, paths.On(h.name, asked.Agent)
	if !h.all.local.View.State().WindowOpen {
		return reply{Failure: wire.Fail(errNoWindow, nil)}
	} else if asked.Agent != "" && !isPanelID(asked.Agent) {
		return reply{Failure: wire.Fail(api.ErrCallerGone, nil)}
	}
	// The report that lists a new agent may be just behind its call.
	soon, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	_ = h.all.await(soon, func() bool { return h.conn != nil && (asked.Agent == "" || panelsOf(h.projects)[agent] != nil) }) // The pages refuse a stranger.
	return perform(ctx, windowSide{windowEnd{h, agent}}, asked, marks, outbound(marks))
}

// windowEnd implements windowMethods.
type windowEnd struct {
	host  *host
	agent string
}

func (w windowEnd) ListPages() []api.ListedPanel { return w.host.pages.SeenBy(w.agent) }

func (w windowEnd) OpenPage(ctx context.Context, address, purpose string) (api.OpenedPage, error) {
	return w.host.pages.Open(ctx, w.agent, address, purpose)
}

func (w windowEnd) CallTool(ctx context.Context, tool string, arguments json.RawMessage, uploads []playwright.File, folder string) (playwright.Result, []playwright.File, error) {
	return w.host.pages.Call(ctx, w.agent, tool, arguments, uploads, folder)
}

func (w windowEnd) AllPages() (pages []*api.Panel) {
	for _, p := range w.host.pages.List() {
		page := &api.Panel{ID: p.ID, Name: p.Name, Project: p.Project, Kind: p.Kind, Dir: p.Dir, URL: browser.WithoutSecrets(p.URL), Driver: p.Driver}
		page.Status, pages = p.Status, append(pages, page)
	}
	return pages
}

func (w windowEnd) ClosePage(id string) error { return w.host.pages.Close(id) }

func (w windowEnd) NewPage(spec api.Spec) (string, error) {
	if host, _ := paths.Host(spec.Dir); host != w.host.name {
		return "", errors.New("A browser panel needs a project.")
	}
	// Each is a Chrome profile on this machine's disk, and stays when its panel closes.
	if known := w.host.pages.Browsers().Identities(); len(known) >= maxIdentities && spec.Identity != "" && !slices.Contains(known, spec.Identity) {
		return "", fmt.Errorf("This host has %d browser identities, which is the limit. Use one of them.", len(known))
	}
	return w.host.pages.New(api.Spec{Kind: api.BrowserKind, Dir: spec.Dir, Name: spec.Name, URL: spec.URL, Identity: spec.Identity})
}
