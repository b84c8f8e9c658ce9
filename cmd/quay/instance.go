package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"gopkg.in/natefinch/lumberjack.v2"

	"quay/bridge"
	"quay/bridge/control"
	"quay/panels"
	"quay/panels/settings"
)

// instance is the one process for a user and QUAY_HOME that owns the workspace.
type instance struct {
	control   *control.Server
	bridge    *bridge.Bridge
	workspace *panels.Workspace
	window    *window
}

// startInstance returns control.ErrRunning if there already is one.
func startInstance() (*instance, error) {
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
	q := &instance{}
	if q.control, err = control.Listen(folders.Runtime); err != nil {
		return nil, err
	}
	logFile := &lumberjack.Logger{Filename: filepath.Join(folders.Data, "quay.log"), MaxSize: 2, MaxBackups: 2}
	slog.SetDefault(slog.New(slog.NewMultiHandler(textLog(logFile), textLog(os.Stderr))))

	q.bridge = bridge.Listen(os.Getenv(bridge.PortVariable), version)
	q.workspace = panels.Open(panels.Config{
		Folders: folders, Settings: settings.Open(folders.Config), Bridge: q.bridge,
		Environment: os.Environ(), Executable: executable, Version: version,
		Notify: notify, Mark: control.MarkAgent,
	})
	q.window = newWindow(q.workspace)
	control.HandlePanels(q.control, q.workspace)
	control.HandleNext(q.control, q.workspace)
	control.HandleMemory(q.control, q.workspace.Memory())
	showVerb.Handle(q.control, q.handleShow)
	q.bridge.Serve(q.workspace)
	return q, nil
}

func textLog(to io.Writer) slog.Handler { return slog.NewTextHandler(to, nil) }

// run calls begin, serves until the workspace quits and ends the process.
func (q *instance) run(begin func() error) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		err := begin()
		q.control.Serve(q.workspace.IsAgentProcess)
		if err == nil {
			if _, err := q.workspace.Settings().Watch(q.workspace.SettingsChanged); err != nil {
				slog.Warn("edits to the settings files will not be noticed", "error", err)
			}
			select {
			case <-signals:
			case <-q.workspace.Done():
			}
		}
		q.workspace.Quit()
		exit(errors.Join(err, q.window.failure(), q.bridge.Close(), q.control.Close()))
	}()
	q.window.holdMainThread()
	return nil
}
