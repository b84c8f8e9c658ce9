// Package instance is the running Quay: it wires the workspace to the keeper, the bridge, the control socket
// and the window, and sees the process through from its start to a quit or a restart.
package instance

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"sync/atomic"
	"syscall"

	"gopkg.in/natefinch/lumberjack.v2"

	"quay/bridge"
	"quay/bridge/control"
	"quay/bridge/remote"
	"quay/cmd/quay/instance/desktop"
	"quay/memory/secret"
	"quay/panels"
	"quay/panels/api"
	"quay/panels/settings"
	"quay/term/keeper"
)

// instance is the one process that owns a data folder and its workspace.
type instance struct {
	control   *control.Server
	bridge    *bridge.Bridge
	settings  *settings.Store
	workspace *panels.Workspace
	user      api.User
	window    *window
	keeper    *keeper.Client
	quitLinks func()
	hosts     *remote.Hosts
	server    atomic.Pointer[remote.Server]
	// executable is a path, and after an upgrade names the new program.
	executable string
	version    string
	restart    chan struct{}
}

// start returns control.ErrRunning if there already is one.
func start(version string) (*instance, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("Quay cannot find its own program: %w", err)
	}
	if home := os.Getenv("QUAY_HOME"); home != "" {
		// Terminals inherit it, and they start in other folders.
		absolute, err := filepath.Abs(home)
		if err := errors.Join(err, os.Setenv("QUAY_HOME", absolute)); err != nil {
			return nil, err
		}
	}
	folders := settings.Folders()
	if err := folders.Protect(); err != nil {
		return nil, err
	}
	q := &instance{executable: executable, version: version, restart: make(chan struct{}, 1)}
	if q.control, err = control.Listen(folders.Data); err != nil {
		return nil, err
	}
	relaxGCAtStartup()
	logFile := &lumberjack.Logger{Filename: filepath.Join(folders.Data, "quay.log"), MaxSize: 2, MaxBackups: 2}
	logTo(secret.Mask, logFile, os.Stderr)
	if len(os.Args) > 1 && os.Args[1] == ReviveVerb {
		keepCrashReports(folders.Data)
	}

	if q.keeper, err = keeper.Connect(folders.Data, control.FormerFolder(folders), executable); err != nil {
		return nil, errors.Join(err, q.control.Close())
	}
	q.bridge = bridge.Listen(os.Getenv(bridge.PortVariable), version, q.keeper)
	q.settings = settings.Open(folders.Config)
	q.settings.FollowSystem(desktop.WatchScheme)
	notifier, chimes := &desktop.Notifier{OnClick: q.showClicked}, &desktop.Chimes{Dir: folders.Cache}
	q.workspace = panels.Open(panels.Config{
		Folders: folders, Settings: q.settings, Bridge: q.bridge, Keeper: q.keeper,
		Environment: os.Environ(), Executable: executable, Version: version,
		Notify: notifier.Notify, Chime: chimes.Play, Mark: control.MarkAgent, NotifyWindows: q.notifyWindows,
	})
	logTo(q.workspace.Mask, logFile, os.Stderr)
	q.workspace.Restore()
	server := q.newServer(folders)
	q.server.Store(server)
	q.hosts = q.joinHosts(folders)
	q.user = q.hosts.User
	script := server.Script(q.hosts.Script)
	go q.keepRevivalCurrent()
	q.window = newWindow(&q.user, func() error { return q.askToRestart(context.Background()) })
	control.HandlePanels(q.control, script)
	control.HandleNext(q.control, script)
	control.HandleTurns(q.control, script.Turns)
	control.HandleProjects(q.control, script)
	control.HandleSwarms(q.control, script)
	control.HandleMemory(q.control, script.Memory)
	showVerb.Handle(q.control, q.handleShow)
	VersionVerb.Handle(q.control, q.tellVersion)
	KeeperVerb.Handle(q.control, q.pingKeeper)
	RestartVerb.Handle(q.control, q.handleRestart)
	q.bridge.Serve(func(id string) api.Agent { return server.Agent(q.workspace.Agent(id)) })
	q.quitLinks = q.takeLinks(folders.Data)
	trimHeapAfterBursts(trimDelay)
	return q, nil
}

// Exit ends the process, with the error if there is one.
func Exit(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "quay:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// keepCrashReports is for a Quay whose standard error goes nowhere.
func keepCrashReports(dir string) {
	const limit = 1 << 20
	path, mode := filepath.Join(dir, "crash.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		mode |= os.O_TRUNC
	}
	if file, err := os.OpenFile(path, mode, 0o600); err == nil {
		defer file.Close()
		_ = debug.SetCrashOutput(file, debug.CrashOptions{}) // Quay runs as well without.
	}
}

// run calls begin, serves until the workspace quits and ends the process.
func (q *instance) run(begin func() error) error {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM)
	// Closing the terminal that Quay was started from ends no agent.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGPIPE)
	go func() {
		err := begin()
		q.control.Serve(q.workspace.IsAgentProcess)
		if err != nil && len(q.keeper.Inherited()) > 0 {
			// A mistake on the command line must not end agents that were already running.
			q.workspace.HandOver()
			Exit(err)
		} else if err != nil {
			Exit(errors.Join(err, q.stop()))
		}
		if _, err := q.settings.Watch(q.workspace.SettingsChanged); err != nil {
			slog.Warn("edits to the settings files will not be noticed", "error", err)
		}
		select {
		case <-q.restart:
			Exit(q.replace())
		case <-stop:
			q.workspace.Signalled()
		case <-q.workspace.Done():
		}
		Exit(errors.Join(q.window.failure(), q.stop()))
	}()
	holdMainThread(func() { go func() { stop <- syscall.SIGTERM }() })
	return nil
}

// stop ends every process of Quay's but this one.
func (q *instance) stop() error {
	q.quitLinks()
	q.hosts.Close()
	q.workspace.Quit()
	err := q.bridge.Close()
	q.keeper.Close()
	return errors.Join(err, q.control.Close())
}
