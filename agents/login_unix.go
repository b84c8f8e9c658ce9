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
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// maxLoginOutput bounds what a start-up file that prints without end can cost.
const maxLoginOutput = 8 << 20

func readLoginShell(own []string, timeout time.Duration) ([]string, error) {
	env := newEnvironment(Host{}, own)
	shell := env.Get("SHELL")
	if shell == "" {
		// Some launchers and service managers set none.
		if shell = accountShell(timeout); shell == "" {
			return nil, errors.New("terminals lack the variables of your login shell: neither SHELL nor your account names one")
		}
		env.Set("SHELL", shell)
	}
	login, err := runLoginShell(shell, env, timeout)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = fmt.Errorf("it took more than %v to start", timeout)
	}
	if err != nil {
		return nil, fmt.Errorf("terminals lack the variables of your login shell, %s: %w", shell, err)
	}
	return login, nil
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

func runLoginShell(shell string, env *Environment, timeout time.Duration) ([]string, error) {
	output, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer output.Close()

	// Start-up files print too, so a mark brackets the variables. The line is
	// valid in sh, bash, zsh and fish.
	mark := rand.Text()
	printMark := `/usr/bin/printf '\0%s\0' ` + mark
	cmd := exec.Command(shell, "-l", "-i", "-c", printMark+"; /usr/bin/env -0; "+printMark)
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
		case entry == mark && inside && len(entries) == 0:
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
