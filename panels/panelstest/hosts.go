package panelstest

import (
	"context"
	"testing"

	"quay/bridge/remote"
	"quay/bridge/remote/link"
	"quay/bridge/remote/link/linktest"
	"quay/panels/api"
)

// Server offers the workspace to windows on other machines. It is for this life of the Core.
func (w *Workspace) Server() *remote.Server {
	return remote.NewServer(remote.ServerConfig{
		User: w.Core.User(), Script: w.Core.Script(), View: w.Core.Shared().View, Folders: w.Folders, Home: w.Home, ForLinks: func() bool { return true },
	})
}

// JoinHosts gives the workspace's User and Script hosts, which are reached through these pairs, by name.
func (w *Workspace) JoinHosts(pairs map[string]*linktest.Pair) *remote.Hosts {
	core, shared := w.Core, w.Core.Shared()
	hosts := remote.Join(remote.Local{
		User: core.User(), Script: core.Script(), View: shared.View, Feed: shared.Feed, Folders: w.Folders,
		Notify: shared.Attention.Notify, TerminalOptions: core.TerminalOptions, SaveFailed: shared.SaveFailed,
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
	Server    *remote.Server
	// Link can be cut, stalled and slowed.
	Link *linktest.Pair
	// Project is Far's, as Near knows it.
	Project string
}

// OpenJoined starts both workspaces, in one process.
func OpenJoined(t testing.TB) *Joined {
	t.Helper()
	j := &Joined{Far: Open(t), Near: Open(t)}
	j.Server = j.Far.Server()
	j.Link = linktest.NewPair(t, func(conn *link.Conn) { j.Server.Serve(conn) })
	j.Hosts = j.Near.JoinHosts(map[string]*linktest.Pair{"far": j.Link})
	j.Near.User.View.SetWindowOpen(true)
	Must(j.Hosts.Connect(context.Background(), "far"))(t)
	j.Project = Must(j.Near.User.Projects.Open("far:" + j.Far.Project))(t)
	return j
}
