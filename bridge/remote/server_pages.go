package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"quay/panels/agentfiles"
	"quay/panels/api"
	"quay/panels/browser/playwright"
)

var errNoWindow = errors.New("No Quay window is attached to this machine, and browser panels open in the user's window. Go on without one, or try again when the user is back.")

var errWindowLost = errors.New("The user's Quay window, which has the browser panels, did not answer, so this may or may not have been done. Its link may have dropped. Look at the page again before you repeat it.")

// listPatience keeps a list of panels quick while a window has gone without a word.
const listPatience = 3 * time.Second

// Agent gives an agent the browser panels of the attached window in place of this machine's own.
func (s *Server) Agent(agent api.Agent) api.Agent {
	agent.Browser = windowsBrowser{agent.Browser, toWindow{s, agent.ID}}
	agent.Panels = withPages{agent.Panels, toWindow{s, agent.ID}}
	return agent
}

// Script does the same for `quay new browser`, `list` and `close`.
func (s *Server) Script(script api.Script) api.Script {
	script.Visitor = toWindow{server: s}
	script.Panels = pageOpener{script.Panels, toWindow{server: s}, script.Projects}
	return script
}

// toWindow makes calls to the attached window, for an agent if one is named. It implements api.Visitor.
type toWindow struct {
	server *Server
	agent  string
}

func (t toWindow) active() bool {
	s := t.server
	return (s.visitor() != nil || s.config.ForLinks) && !s.config.View.State().WindowOpen
}

func (t toWindow) Pages() (pages []*api.Panel) {
	t.list("AllPages", &pages)
	return pages
}

func (t toWindow) list(method string, into any) {
	if t.active() {
		ctx, cancel := context.WithTimeout(context.Background(), listPatience)
		defer cancel()
		_ = t.run(ctx, ownCall[windowMethods](windowRole, method, nil, into)) // With no window there are none.
	}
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
		return errWindowLost
	} else if err != nil {
		return err
	}
	return c.take(answer, nil)
}

// windowsBrowser carries an agent's files to the window's browser, and back those that its tools save.
type windowsBrowser struct {
	api.AgentBrowser
	window toWindow
}

func (b windowsBrowser) Open(ctx context.Context, address, purpose string) (opened api.OpenedPage, err error) {
	if !b.window.active() {
		return b.AgentBrowser.Open(ctx, address, purpose)
	}
	err = b.window.run(ctx, ownCall[windowMethods](windowRole, "OpenPage", []any{ctx, address, purpose}, &opened))
	return opened, err
}

func (b windowsBrowser) Call(ctx context.Context, tool string, arguments json.RawMessage) (result playwright.Result, err error) {
	if !b.window.active() {
		return b.AgentBrowser.Call(ctx, tool, arguments)
	}
	config := b.window.server.config
	caller, _, err := config.User.Snapshot().Caller(b.window.agent)
	if err != nil {
		return result, err
	}
	arguments, uploads, err := playwright.PackUploads(tool, arguments, caller.Checkout)
	if err != nil {
		return result, err
	}
	var saved []playwright.File
	folder := agentfiles.Folder(config.Folders, caller.ID)
	if err := b.window.run(ctx, ownCall[windowMethods](windowRole, "CallTool", []any{ctx, tool, arguments, uploads, folder}, &result, &saved)); err != nil {
		return result, err
	} else if err := playwright.Unpack(folder, saved); err != nil {
		result.Content = append(result.Content, playwright.Content{Text: fmt.Sprintf("Quay could not save the files that this names: %v.", err)})
	}
	return result, nil
}

type withPages struct {
	api.AgentPanels
	window toWindow
}

func (p withPages) List() ([]api.ListedPanel, error) {
	listed, err := p.AgentPanels.List()
	var pages []api.ListedPanel
	if err == nil {
		p.window.list("ListPages", &pages)
	}
	return append(listed, pages...), err
}

type pageOpener struct {
	api.PanelOpener
	window   toWindow
	projects api.ProjectFinder
}

func (p pageOpener) New(spec api.Spec) (id string, err error) {
	if spec.Kind != api.BrowserKind || !p.window.active() {
		return p.PanelOpener.New(spec)
	}
	spec.Dir = p.projects.Of(spec.Dir)
	err = p.window.run(context.Background(), ownCall[windowMethods](windowRole, "NewPage", []any{spec}, &id))
	return id, err
}

// Close asks the window only about a reference that names no panel here.
func (p pageOpener) Close(reference string) error {
	if len(api.Matching(p.window.server.config.User.Snapshot().AllPanels(), reference)) > 0 {
		return p.PanelOpener.Close(reference)
	}
	pages := p.window.Pages()
	if len(api.Matching(pages, reference)) == 0 {
		return p.PanelOpener.Close(reference) // It may be a host's.
	}
	page, err := (&api.Snapshot{Projects: []*api.Project{{Panels: pages}}}).Find(reference)
	if err != nil {
		return err
	}
	return p.window.run(context.Background(), ownCall[windowMethods](windowRole, "ClosePage", []any{page.ID}))
}
