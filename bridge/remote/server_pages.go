package remote

import (
	"context"
	"errors"
	"reflect"
	"time"

	"quay/bridge/remote/stubs"
	"quay/panels/api"
)

var errNoWindow = errors.New("No Quay window is attached to this machine, and browser panels open in the user's window. Go on without one, or try again when the user is back.")

// listPatience keeps panel_list quick while a window has gone without a word.
const listPatience = 3 * time.Second

// Agent gives an agent the browser panels of the attached window in place of this machine's own.
func (s *Server) Agent(agent api.Agent) api.Agent {
	stubs.Wrap(reflect.ValueOf(&agent.Browser).Elem(), toWindow{s, agent.ID})
	agent.Panels = withPages{agent.Panels, toWindow{s, agent.ID}}
	return agent
}

// Script does the same for `quay new browser`.
func (s *Server) Script(script api.Script) api.Script {
	script.Panels = pageOpener{script.Panels, toWindow{server: s}, script.Projects}
	return script
}

// toWindow implements stubs.Route.
type toWindow struct {
	server *Server
	agent  string
}

func (t toWindow) Active() bool {
	s := t.server
	return (s.visitor() != nil || s.config.ForLinks) && !s.config.View.State().WindowOpen
}

func (t toWindow) Call(method string, arguments, results []any) bool {
	c := call{windowRole, "Browser", method, stubs.Of(reflect.TypeFor[api.AgentBrowser]()).Methods[method], arguments, results}
	c.fail(t.run(c.context(), c))
	return true
}

func (t toWindow) run(ctx context.Context, c call) error {
	w := t.server.visitor()
	if w == nil {
		return errNoWindow
	}
	asked := c.request(nil)
	asked.Agent = t.agent
	w.flush(report{}) // The window must know of the agent.
	answer, err := c.exchange(ctx, w.conn, asked, nil)
	if err != nil && ctx.Err() == nil {
		return errNoWindow
	} else if err != nil {
		return err
	}
	return c.take(answer, nil)
}

type withPages struct {
	api.AgentPanels
	window toWindow
}

func (p withPages) List() ([]api.ListedPanel, error) {
	listed, err := p.AgentPanels.List()
	var pages []api.ListedPanel
	if err == nil && p.window.Active() {
		ctx, cancel := context.WithTimeout(context.Background(), listPatience)
		defer cancel()
		_ = p.window.run(ctx, ownCall[windowMethods](windowRole, "ListPages", nil, &pages)) // With no window there are none.
	}
	return append(listed, pages...), err
}

type pageOpener struct {
	api.PanelOpener
	window   toWindow
	projects api.ProjectFinder
}

func (p pageOpener) New(spec api.Spec) (id string, err error) {
	if spec.Kind != api.BrowserKind || !p.window.Active() {
		return p.PanelOpener.New(spec)
	}
	spec.Dir = p.projects.Of(spec.Dir)
	err = p.window.run(context.Background(), ownCall[windowMethods](windowRole, "NewPage", []any{spec}, &id))
	return id, err
}
