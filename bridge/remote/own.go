package remote

import (
	"context"
	"encoding/json"
	"reflect"

	"quay/bridge/remote/stubs"
	"quay/panels/api"
	"quay/panels/browser/playwright"
	"quay/panels/settings"
)

// The roles that a request can name. Only the last is the window's to serve.
const (
	userRole   = "user"
	scriptRole = "script"
	hostRole   = "host"
	windowRole = "window"
)

// hostSide is what a window asks of a host beside the API.
type hostSide struct{ Own hostMethods }

type hostMethods interface {
	SetProjectSettings(project string, now settings.Project) error
	// Quit returns before the host's Quay has ended.
	Quit()
	// KeepFile saves an upload under a name with this extension, and returns its path.
	KeepFile(extension string, data []byte) (string, error)
}

// windowSide is all that a host can ask of a window.
type windowSide struct{ Own windowMethods }

type windowMethods interface {
	// ListPages returns the browser panels as the calling agent may know them.
	ListPages() []api.ListedPanel
	// OpenPage and CallTool are the calling agent's api.AgentBrowser. CallTool is as in Pages.
	OpenPage(ctx context.Context, address, purpose string) (api.OpenedPage, error)
	CallTool(ctx context.Context, tool string, arguments json.RawMessage, uploads []playwright.File, folder string) (playwright.Result, []playwright.File, error)
	// The rest are for the verbs. AllPages has no title, and no address with its secrets.
	AllPages() []*api.Panel
	NewPage(api.Spec) (id string, err error)
	ClosePage(id string) error
}

var ownMethods = map[reflect.Type]map[string]stubs.Method{
	reflect.TypeFor[hostMethods](): {
		"SetProjectSettings": {Parameters: []string{"project", "now"}, Results: []string{"err"}, Blocks: true},
		"Quit":               {Blocks: true},
		"KeepFile":           {Parameters: []string{"name", "data"}, Results: []string{"text", "err"}, Blocks: true},
	},
	reflect.TypeFor[windowMethods](): {
		"ListPages": {Results: []string{"pages"}, Blocks: true},
		"OpenPage":  {Parameters: []string{"ctx", "address", "text"}, Results: []string{"opened", "err"}, Blocks: true},
		"CallTool":  {Parameters: []string{"ctx", "name", "arguments", "uploads", "text"}, Results: []string{"outcome", "saved", "err"}, Blocks: true},
		"AllPages":  {Results: []string{"pages"}, Blocks: true},
		"ClosePage": {Parameters: []string{"id"}, Results: []string{"err"}, Blocks: true},
		"NewPage":   {Parameters: []string{"spec"}, Results: []string{"id", "err"}, Blocks: true},
	},
}

func ownCall[Methods any](role, name string, arguments []any, results ...any) call {
	return call{role, "Own", name, ownMethods[reflect.TypeFor[Methods]()][name], arguments, results}
}
