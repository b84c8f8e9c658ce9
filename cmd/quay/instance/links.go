package instance

import (
	"context"
	"os"

	"github.com/adrg/xdg"

	"quay/agents"
	"quay/bridge/remote"
	"quay/bridge/remote/link/onhost"
	"quay/panels/api"
	"quay/panels/attention"
	"quay/panels/paths"
	"quay/panels/settings"
)

// takeLinks lets Quays on other machines join this one, until the returned function says that it is quitting.
func (q *instance) takeLinks(data string) (quit func()) {
	return onhost.Listen(onhost.Config{
		Dir: data, Version: q.version, Executable: q.executable,
		IsAgent: q.workspace.IsAgentProcess, Serve: q.server.Load().Serve,
	})
}

func (q *instance) newServer(folders settings.Dirs) *remote.Server {
	shared := q.workspace.Shared()
	return remote.NewServer(remote.ServerConfig{
		User: q.workspace.User(), Script: q.workspace.Script(), View: shared.View, Feed: shared.Feed, Folders: folders, Home: xdg.Home,
		// Only a link installs the build with no window and starts it so.
		ForLinks: errNoWindow != nil && len(os.Args) > 1 && os.Args[1] == ReviveVerb,
	})
}

// notifyWindows can be called while the workspace is still being restored, when no window is attached.
func (q *instance) notifyWindows(n attention.Notification) {
	if server := q.server.Load(); server != nil {
		server.Notify(n)
	}
}

func (q *instance) joinHosts(folders settings.Dirs) *remote.Hosts {
	w, shared := q.workspace, q.workspace.Shared()
	return remote.Join(remote.Local{
		User: w.User(), Script: w.Script(), View: shared.View, Feed: shared.Feed, Folders: folders,
		Notify: w.NotifyHere, TerminalOptions: w.TerminalOptions, SaveFailed: shared.SaveFailed, Server: q.server.Load(),
		Pages: func(host string, user *api.User, flags []string) remote.Pages { return w.HostPages(host, user, flags) },
	})
}

// OpenOnHost is Open for a folder on a host. A relative one starts at the user's home there.
func OpenOnHost(version, host, dir string, program []string) error {
	if err := CheckDisplay(); err != nil {
		return err
	}
	return openWindow(version, opening{Anywhere: true, Display: ownDisplay(), OnHost: &hostOpening{host, dir, program}})
}

// hostOpening is what `quay --host HOST [DIR] [-e PROGRAM ARG...]` asks for.
type hostOpening struct {
	Host, Dir string
	Program   []string
}

// openOnHost needs the window to be open, as ssh asks its questions there.
func (q *instance) openOnHost(ctx context.Context, asked *hostOpening) error {
	home, err := q.hosts.ConnectAgreed(ctx, asked.Host)
	if err != nil {
		return err
	}
	if dir := paths.Resolve(asked.Dir, home); len(asked.Program) > 0 {
		_, err = q.user.Panels.New(api.Spec{Kind: agents.CustomCommand, Dir: dir, Argv: asked.Program, Focus: true})
	} else {
		_, err = q.user.Projects.Open(dir)
	}
	return err
}

// showFirst is show for the command that has become the Quay. That must not end, or keep other commands waiting, for a host.
func (q *instance) showFirst(asked opening) error {
	if asked.OnHost != nil {
		go func() {
			if err := q.openOnHost(context.Background(), asked.OnHost); err != nil {
				q.workspace.Shared().Feed.Notice(err.Error())
			}
		}()
	}
	return q.show(asked)
}
