package panelstest

import (
	"context"
	"sync/atomic"
	"testing"

	"quay/bridge/remote"
	"quay/bridge/remote/link"
	"quay/bridge/remote/link/linktest"
	"quay/panels"
	"quay/panels/api"
	"quay/panels/attention"
)

// JoinHosts gives the workspace's User and Script hosts, which are reached through these pairs, by name.
func (w *Workspace) JoinHosts(pairs map[string]*linktest.Pair) *remote.Hosts {
	core, shared := w.Core, w.Core.Shared()
	hosts := remote.Join(remote.Local{
		User: core.User(), Script: core.Script(), View: shared.View, Feed: shared.Feed, Folders: w.Folders,
		Notify: core.NotifyHere, TerminalOptions: core.TerminalOptions, SaveFailed: shared.SaveFailed,
		Pages: func(host string, user *api.User, flags []string) remote.Pages {
			return core.HostPages(host, user, flags)
		},
		Dial: func(ctx context.Context, host string) (*link.Conn, error) { return pairs[host].Dial(ctx) },
	})
	w.t.Cleanup(hosts.Close)
	w.User, w.Script = hosts.User, hosts.Script
	return hosts
}

// Joined is a workspace whose window shows a project of the host "far".
type Joined struct {
	// Near's User and Script include the host. Far is the host's own workspace.
	Near, Far *Workspace
	Hosts     *remote.Hosts
	// Link can be cut, stalled and slowed.
	Link *linktest.Pair
	// Project is Far's, as Near knows it.
	Project string

	serving atomic.Pointer[remote.Server]
}

// OpenJoined starts both workspaces, in one process.
func OpenJoined(t testing.TB) *Joined {
	t.Helper()
	j := &Joined{Near: Open(t)}
	j.Far = OpenWith(t, Options{Config: func(config *panels.Config) {
		config.NotifyWindows = func(n attention.Notification) { j.Server().Notify(n) }
	}})
	j.Serve()
	j.Link = linktest.NewPair(t, func(conn *link.Conn) { j.Server().Serve(conn) })
	j.Hosts = j.Near.JoinHosts(map[string]*linktest.Pair{"far": j.Link})
	j.Near.User.View.SetWindowOpen(true)
	Must(j.Hosts.Connect(context.Background(), "far"))(t)
	j.Project = Must(j.Near.User.Projects.Open("far:" + j.Far.Project))(t)
	return j
}

// Serve offers Far to the link. Call it again after Far's Reopen.
func (j *Joined) Serve() {
	w := j.Far
	j.serving.Store(remote.NewServer(remote.ServerConfig{
		User: w.Core.User(), Script: w.Core.Script(), View: w.Core.Shared().View, Feed: w.Core.Shared().Feed, Folders: w.Folders, Home: w.Home, ForLinks: true,
	}))
}

// Server is the host's end.
func (j *Joined) Server() *remote.Server { return j.serving.Load() }
