//go:build unix

package agents

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// maxLoginOutput bounds what a start-up file that prints without end can cost.
const maxLoginOutput = 8 << 20

func readLoginShell(own []string, timeout time.Duration) (Login, error) {
	env := newEnvironment(Host{}, own)
	shell := env.Get("SHELL")
	if shell == "" {
		// Some launchers and service managers set none.
		if shell = accountShell(timeout); shell == "" {
			return Login{}, errors.New("terminals lack the variables of your login shell: neither SHELL nor your account names one")
		}
		env.Set("SHELL", shell)
	}
	printed, err := runLoginShell(shell, env, timeout, false)
	if errors.Is(err, errNoVariables) {
		// A start-up file that ends in `exec fish` drops the command, and the new shell reads its input.
		// That is not tried first, because a start-up file that asks a question would take it for the answer.
		printed, err = runLoginShell(shell, env, timeout, true)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = fmt.Errorf("it took more than %v to start", timeout)
	}
	if err != nil {
		return Login{}, fmt.Errorf("terminals lack the variables of your login shell, %s: %w", shell, err)
	}
	return Login{Env: printed[1:], Aliases: parseAliases(printed[0])}, nil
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

// runLoginShell gives the listing of the aliases, and then each variable.
func runLoginShell(shell string, env *Environment, timeout time.Duration, onInput bool) ([]string, error) {
	output, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer output.Close()

	// Start-up files print too, so a mark brackets the variables. The line is
	// valid in sh, bash, zsh and fish.
	mark := rand.Text()
	printMark := `/usr/bin/printf '\0%s\0' ` + mark
	line, first := printMark+`; alias; /usr/bin/printf '\n\0'; /usr/bin/env -0; `+printMark, ""
	if skipsBashrc(shell, env.Get("HOME")) {
		first = "[ -r ~/.bashrc ] && . ~/.bashrc; "
	}
	cmd := exec.Command(shell, "-l", "-i", "-c", first+line)
	if onInput {
		cmd.Stdin = strings.NewReader(line + "\n")
	}
	cmd.Env, cmd.Dir, cmd.Stdout = env.list(), "/", input
	// An interactive shell would take over the terminal that Quay started from.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	err = cmd.Start()
	input.Close()
	if err != nil {
		return nil, err
	}
	go cmd.Wait() //nolint:errcheck // Only the output counts.

	if err := output.SetReadDeadline(time.Now().Add(timeout)); err != nil {
		return nil, err
	}
	login, err := readBetweenMarks(io.LimitReader(output, maxLoginOutput), mark)
	if err != nil && !errors.Is(err, errNoVariables) {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	return login, err
}

var errNoVariables = errors.New("it ended without printing them")

// readBetweenMarks stops at the second mark, not at the end of the output: a
// daemon started by the shell, such as ssh-agent, may keep the pipe open.
func readBetweenMarks(output io.Reader, mark string) ([]string, error) {
	reader := bufio.NewReader(output)
	var entries []string
	for inside := false; ; {
		entry, err := reader.ReadString(0)
		entry = strings.TrimSuffix(entry, "\x00")
		switch {
		case errors.Is(err, io.EOF):
			return nil, errNoVariables
		case err != nil:
			return nil, err
		case entry == mark && inside && len(entries) < 2:
			return nil, errNoVariables
		case entry == mark && inside:
			return entries, nil
		case entry == mark:
			inside = true
		case inside && entry != "":
			entries = append(entries, entry)
		}
	}
}

// withNewInstalls has nothing to add: installers here use folders that are already on PATH.
func withNewInstalls(entries []string) []string { return entries }
