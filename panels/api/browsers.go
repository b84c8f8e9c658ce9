package api

import (
	"context"
	"encoding/json"

	"quay/agents"
	"quay/panels/browser"
	"quay/panels/browser/playwright"
)

// BrowserKind is the kind of a panel that shows a web page.
const BrowserKind agents.Kind = "browser"

// Browsers is what the window does to browser panels, beside using their surfaces.
type Browsers interface {
	// Arm lets an agent of the same project drive a browser panel. shown is
	// the state in which the user saw the panel when they agreed. It blocks.
	Arm(id, agent string, shown browser.State, reach browser.Reach) error
	// Identities lists the cookie jars by name. It reads the disk.
	Identities() []string
	// SetScale says how many pixels the window's screen has to a point.
	SetScale(scale float64)
}

// OpenedPage is the answer to an agent's request for a page.
type OpenedPage struct {
	PanelID string
	Outcome browser.Outcome
	// Identity is the page's. Kept is set if it is the page that the user had armed for the agent.
	Identity string
	Kept     bool
	// Disarmed is the id of the panel whose arming for the agent the request ended, if any.
	Disarmed string
	// Unloaded says why the panel shows Chrome's error page, if it does.
	Unloaded string
	// Unseen is set if the panel is not on the user's screen. They have then been told of it.
	Unseen bool
}

// AgentBrowser is an agent's use of browser panels. Its methods block.
type AgentBrowser interface {
	// Open puts a page on the user's screen, in the panel that the agent already has
	// if there is one. It returns once the page starts to load.
	Open(ctx context.Context, address, purpose string) (OpenedPage, error)
	// Call runs one of Playwright's tools in the panel that is armed for the agent.
	Call(ctx context.Context, tool string, arguments json.RawMessage) (playwright.Result, error)
}
