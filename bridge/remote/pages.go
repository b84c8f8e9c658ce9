package remote

import (
	"context"
	"errors"

	"quay/bridge/remote/wire"
	"quay/panels/api"
	"quay/panels/paths"
)

// Pages are the browser panels of one host's projects. They, their Chrome and the
// user's consent are on the window's machine. Package panels/hostpages implements it.
type Pages interface {
	api.PanelOpener
	Rename(reference, name string) error
	Surface(id string) api.Surface
	Browsers() api.Browsers
	// Agent is for an agent that the host speaks for, and SeenBy lists what it may know of its project's pages.
	Agent(id string) api.AgentBrowser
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
	for {
		stream, err := conn.Accept()
		if err != nil {
			return
		} else if stream.Purpose != callPurpose || len(running) == cap(running) {
			stream.Close()
			continue
		}
		running <- struct{}{}
		go func() {
			defer func() { <-running }()
			answerCall(stream, maxCallFromHost, h.answerAgent)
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
	return perform(ctx, windowSide{h.pages.Agent(agent), windowEnd{h, agent}}, asked, marks, outbound(marks))
}

// windowEnd implements windowMethods.
type windowEnd struct {
	host  *host
	agent string
}

func (w windowEnd) ListPages() []api.ListedPanel { return w.host.pages.SeenBy(w.agent) }

func (w windowEnd) NewPage(spec api.Spec) (string, error) {
	if host, _ := paths.Host(spec.Dir); host != w.host.name {
		return "", errors.New("A browser panel needs a project.")
	}
	return w.host.pages.New(api.Spec{Kind: api.BrowserKind, Dir: spec.Dir, Name: spec.Name, URL: spec.URL, Identity: spec.Identity})
}
