package onhost

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"quay/bridge/control"
	"quay/panels/settings"
	"quay/term/keeper/socket"
)

const (
	// startPatience covers restoring a large workspace on a busy machine.
	startPatience = 45 * time.Second
	// revivalPatience is left to a Quay that is restarting, or that its keeper is bringing back. It may have a window.
	revivalPatience = 2 * time.Second
)

// host is this machine, as the uploaded program sees it.
type host struct {
	Quay
	programs
	name    string
	folders settings.Dirs
	logout  func() logout
	// warning is the logout's, if this process has started the Quay.
	warning string
}

// final is an error that another attempt would only repeat.
type final struct{ error }

func newHost(quay Quay, program string) (*host, error) {
	name, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	h := &host{Quay: quay, programs: programsOf(program, name), name: name, logout: sync.OnceValue(askAboutLogout)}
	if err := h.chooseFolders(); err != nil {
		return nil, fmt.Errorf("Quay cannot use its folders on %s: %w", name, err)
	}
	return h, nil
}

// greet connects to the running Quay.
func (h *host) greet() (*net.UnixConn, identity, error) {
	var running identity
	connection, err := socket.Dial(h.folders.Data, socketName)
	if err != nil {
		return nil, running, err
	}
	_ = connection.SetReadDeadline(time.Now().Add(socket.Patience)) // It fails only when closed.
	line, err := bufio.NewReader(connection).ReadBytes('\n')
	if err == nil {
		err = errors.Join(json.Unmarshal(line, &running), connection.SetReadDeadline(time.Time{}))
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = control.ErrSilent
	} else if err == nil && running.Error != "" {
		err = final{errors.New(running.Error)}
	}
	if err != nil {
		connection.Close()
		return nil, running, err
	}
	return connection, running, nil
}

// uploaded tells a Quay that a link started from one that the user installed, which is the user's to upgrade.
func (h *host) uploaded(running identity) bool { return running.Executable == h.current }

// reach connects to the host's Quay, which it first starts or upgrades if need be.
func (h *host) reach() (*net.UnixConn, identity, error) {
	connection, running, err := h.await()
	if err != nil || !h.uploaded(running) || !ageOf(h.own).newerThan(running.Age) {
		return connection, running, err
	}
	// A restart runs whatever is at the Quay's path, and the keeper has the agents meanwhile.
	if err = h.makeCurrent(); err == nil {
		_, err = h.Restart.Call(h.folders, control.None{})
	}
	if err != nil && !errors.Is(err, control.ErrNotRunning) { // Another link may have been quicker.
		running.Warning = fmt.Sprintf("Quay on %s could not be upgraded: %v", h.name, err)
		return connection, running, nil
	}
	// The old Quay greets links after it has stopped taking commands. It hangs up only as it is replaced.
	_ = connection.SetReadDeadline(time.Now().Add(startPatience)) // It fails only when closed.
	_, _ = io.Copy(io.Discard, connection)                        // Any end will do.
	connection.Close()
	return h.await()
}

// await connects to the host's Quay, and starts one if none comes.
func (h *host) await() (*net.UnixConn, identity, error) {
	var started <-chan error
	var answered bool
	for began := time.Now(); time.Since(began) < startPatience; time.Sleep(5 * time.Millisecond) {
		connection, running, err := h.greet()
		if err == nil || errors.As(err, new(final)) || errors.Is(err, control.ErrSilent) {
			return connection, running, err
		}
		if started != nil {
			select {
			case err := <-started:
				if err != nil {
					return nil, running, h.whyNoStart(err)
				}
				started = nil // Another Quay has the lock.
			default:
			}
			continue
		}
		if errors.Is(err, syscall.ECONNREFUSED) && time.Since(began) < revivalPatience {
			continue
		}
		switch _, err := h.Ping.Call(h.folders, control.None{}); {
		case errors.Is(err, control.ErrNotRunning):
			if started, err = h.start(); err != nil {
				return nil, running, final{fmt.Errorf("Quay cannot be started on %s: %w", h.name, err)}
			}
		case control.IsRefusal(err), errors.Is(err, control.ErrSilent):
			return nil, running, err
		case err == nil && answered:
			// A Quay takes links before it answers commands.
			return nil, running, final{fmt.Errorf("The Quay that is running on %s is too old to be a host. Upgrade it there and run `quay restart`, which keeps its agents.", h.name)}
		default:
			answered = err == nil
		}
	}
	return nil, identity{}, fmt.Errorf("Quay did not start on %s. Another machine may be using %s; quay.log there may say more.", h.name, h.folders.Data)
}

// start runs a Quay that owes nothing to this login but its environment.
func (h *host) start() (<-chan error, error) {
	if err := h.makeCurrent(); err != nil {
		return nil, err
	}
	h.warning = h.logout().warning
	argv := slices.Concat(h.logout().wrapper, []string{h.current, h.StartVerb})
	quay := exec.Command(argv[0], argv[1:]...)
	quay.Dir, _ = os.UserHomeDir() // Without one, ssh's folder will do.
	quay.Env = append(os.Environ(), "SSH_AUTH_SOCK="+h.agentSocket(), "PATH="+os.Getenv("PATH")+":"+filepath.Dir(h.current))
	quay.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := quay.Start(); err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() { exited <- quay.Wait() }()
	return exited, nil
}

// whyNoStart repeats the first steps of a Quay, whose own words went nowhere.
func (h *host) whyNoStart(exit error) error {
	place, err := control.Listen(h.folders.Data)
	if err == nil {
		place.Close()
	} else if !errors.Is(err, control.ErrRunning) {
		return final{err}
	}
	return final{fmt.Errorf("Quay stopped as it started on %s (%w). See %s.", h.name, exit, filepath.Join(h.folders.Data, "quay.log"))}
}

func (h *host) checkIdle() error {
	connection, running, err := h.greet()
	if socket.IsUnattended(err) {
		return nil
	} else if err != nil {
		return err
	}
	connection.Close()
	if h.uploaded(running) {
		return control.ErrRunning
	}
	return nil
}
