// Package counter is the core's side of a kind of panel that only tests have, and the
// smallest example of one. Package counterpane is the window's side.
package counter

import (
	"strconv"
	"sync/atomic"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/store"
)

// Kind is its name in a spec.
const Kind agents.Kind = "counter"

// Surface is what its pane is given.
type Surface interface{ Raise() }

type kind struct{ workspace feature.Workspace }

// New is for panels.Config.Kinds.
func New(workspace feature.Workspace) feature.Kind { return kind{workspace} }

func (kind) IDPrefix() string            { return "count" }
func (kind) Check(feature.Request) error { return nil }

func (k kind) Start(feature.Entry, feature.Request) (feature.Panel, error) {
	return &panel{changed: k.workspace.Feed.Changed}, nil
}

func (k kind) Restore(_ feature.Entry, saved feature.Restored) (feature.Panel, error) {
	p := &panel{changed: k.workspace.Feed.Changed}
	count, err := strconv.ParseInt(saved.Task, 10, 64)
	p.count.Store(count)
	return p, err
}

type panel struct {
	feature.Passive
	changed func()
	count   atomic.Int64
}

func (p *panel) Raise() {
	p.count.Add(1)
	p.changed()
}

func (p *panel) text() string { return strconv.FormatInt(p.count.Load(), 10) }

func (p *panel) Describe(view *api.Panel) {
	view.KindTitle, view.Status, view.Title = "Counter", status.Idle, p.text()
}

func (p *panel) Save(saved *store.Panel) { saved.Task = p.text() }
func (p *panel) Surface() api.Surface    { return p }
