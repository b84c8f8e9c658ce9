//go:build unix

package agents

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

func readLoginShell(own, programs []string, timeout time.Duration) (Login, error) {
	env := newEnvironment(Host{}, own)
	shell := env.Get("SHELL")
	if shell == "" {
		// Some launchers and service managers set none.
		if shell = accountShell(timeout); shell == "" {
			return Login{}, errors.New("terminals lack the variables of your login shell: neither SHELL nor your account names one")
		}
		env.Set("SHELL", shell)
	}
	how := shellStart{path: shell, env: env.list(), programs: programs, login: true, grace: FolderTimeout}
	login, err := how.ask(timeout)
	if errors.Is(err, errNoVariables) {
		// A start-up file that ends in `exec fish` drops the command, and the new shell reads its input.
		// That is not tried first, because a start-up file that asks a question would take it for the answer.
		how.onInput = true
		login, err = how.ask(timeout)
	}
	if err != nil {
		return Login{}, fmt.Errorf("terminals lack the variables of your login shell, %s: %w", shell, err)
	}
	login.Env = withOwnPath(login.Env, own)
	if login.hasHooks {
		// It starts as a shell in one of Quay's terminals does.
		how.env, how.login, how.forFolder = login.Env, runtime.GOOS == "darwin", true
		login.StartShell = func() (FolderShell, error) { return how.start() }
	}
	return login, nil
}

func (s shellStart) ask(timeout time.Duration) (Login, error) {
	shell, err := s.start()
	if err != nil {
		return Login{}, err
	}
	return shell.answer(timeout)
}

// withOwnPath puts the entries of own's PATH that login's lacks in front of it.
func withOwnPath(login, own []string) []string {
	env := newEnvironment(Host{}, login)
	path := env.GetList("PATH")
	lacking := slices.DeleteFunc(newEnvironment(Host{}, own).GetList("PATH"), func(dir string) bool { return slices.Contains(path, dir) })
	env.SetList("PATH", append(lacking, path...))
	return env.list()
}

// skipsBashrc reports whether a login shell would miss the file that bash reads in a terminal.
func skipsBashrc(shell, home string) bool {
	if filepath.Base(shell) != "bash" || runtime.GOOS == "darwin" {
		return false
	}
	for _, name := range []string{".bash_profile", ".bash_login", ".profile"} {
		if text, err := readSmallFile(filepath.Join(home, name)); err == nil {
			return !bytes.Contains(text, []byte("bashrc"))
		}
	}
	return true
}

// accountShell is the last field of the user's passwd entry, which os/user leaves out. The system's
// own command also knows accounts that are not in /etc/passwd, as on macOS and in a directory service.
func accountShell(timeout time.Duration) string {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	lookup := exec.CommandContext(ctx, "/usr/bin/getent", "passwd", strconv.Itoa(os.Getuid()))
	if runtime.GOOS == "darwin" {
		lookup = exec.CommandContext(ctx, "/usr/bin/id", "-P")
	}
	entry, _ := lookup.Output() // With no entry it prints nothing.
	return strings.TrimSpace(string(entry[bytes.LastIndexByte(entry, ':')+1:]))
}

// withNewInstalls has nothing to add: installers here use folders that are already on PATH.
func withNewInstalls(entries []string) []string { return entries }
