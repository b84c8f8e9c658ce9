// Package rig runs the quay program as a user would, in a throwaway home, with a mock model,
// real or stand-in agents, and a real window. docs/contributing/testing.md shows how a test reads.
//
// Every method fails the test itself. Every wait is on a condition, with a deadline that is
// generous enough for a busy machine.
package rig

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"quay/cmd/quay/e2e/rig/model"
)

var patience = flag.Duration("patience", 90*time.Second, "how long any one wait lasts before it fails the test")

// Quay is one test's installation of the program.
type Quay struct {
	*Home
	Model *model.Server
	// Binary is the program, built with the race detector if the test was.
	Binary string
	// Process is the one that Serve or Window started last.
	Process *os.Process

	t           testing.TB
	window      *Window
	unmaximised bool
}

// New prepares a home and a mock model, and starts nothing else. When the test ends, every
// process is ended, and a race or a panic in any of Quay's fails it.
func New(t testing.TB) *Quay {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the end-to-end tests need Linux")
	}
	q := &Quay{t: t, Model: model.Start()}
	t.Cleanup(q.Model.Close)
	var err error
	q.Binary, err = quayBinary()
	q.check(err)
	q.Home, err = NewHome(q.Model.URL)
	q.check(err)
	// Without the second option, every verb would linger for a second as it exits.
	q.Env["GORACE"] = "log_path=" + filepath.Join(q.Root, "race") + " atexit_sleep_ms=0"
	t.Cleanup(q.finish)
	// When go test times out it runs no clean-up, and agents would be left running.
	if test, ok := t.(*testing.T); ok {
		if deadline, ok := test.Deadline(); ok {
			lastChance := time.AfterFunc(time.Until(deadline)-3*time.Second, q.killAll)
			t.Cleanup(func() { lastChance.Stop() })
		}
	}
	return q
}

// Slow skips a test unless it runs under make test-agents.
func Slow(t testing.TB) {
	t.Helper()
	if !RunsSlow() {
		t.Skip("slow; make test-agents runs it")
	}
}

func (q *Quay) check(err error) {
	q.t.Helper()
	if err != nil {
		q.t.Fatal(err)
	}
}

// Real puts the pinned CLIs of these kinds on PATH.
func (q *Quay) Real(kinds ...string) *Quay {
	q.t.Helper()
	for _, kind := range kinds {
		q.check(q.InstallReal(kind))
	}
	return q
}

// WriteFile writes a file, and the folders above it. A relative path is under the project.
func (q *Quay) WriteFile(path, text string) {
	q.t.Helper()
	q.check(q.Write(q.inProject(path), text))
}

// Exists reports whether there is such a file. A relative path is under the project.
func (q *Quay) Exists(path string) bool {
	_, err := os.Stat(q.inProject(path))
	return err == nil
}

func (q *Quay) inProject(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(q.Project, path)
}

// Serve starts `quay serve` on the project and waits until it answers.
func (q *Quay) Serve() *Quay {
	q.t.Helper()
	q.start("serve")
	return q
}

// start runs quay in the background, with its output in Log.
func (q *Quay) start(args ...string) {
	q.t.Helper()
	log, err := os.OpenFile(filepath.Join(q.Root, "log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	q.check(err)
	defer log.Close()
	cmd := q.Command(q.Binary, args...)
	cmd.Stdout, cmd.Stderr = log, log
	q.check(cmd.Start())
	q.Process = cmd.Process
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	q.Wait("Quay to answer", func() bool {
		select {
		case err := <-exited:
			q.check(err) // with no error, it has handed over to another process
		default:
		}
		_, err := q.Try("list")
		return err == nil
	})
}

// Log is all that the processes started by Serve and Window have printed.
func (q *Quay) Log() string {
	log, _ := os.ReadFile(filepath.Join(q.Root, "log")) // absent until one starts
	return string(log)
}

// Try runs a verb and returns its output. The error of a failed one holds its standard error.
func (q *Quay) Try(args ...string) (string, error) {
	return output(q.Command(q.Binary, args...))
}

// Run runs a verb that must succeed, and returns its output without the last newline.
func (q *Quay) Run(args ...string) string {
	q.t.Helper()
	return q.Exec(q.Binary, args...)
}

// Refused runs a verb that must fail, and returns what it said.
func (q *Quay) Refused(args ...string) string {
	q.t.Helper()
	out, err := q.Try(args...)
	if _, ok := errors.AsType[*exec.ExitError](err); !ok {
		q.t.Fatalf("quay %q was not refused: %v\n%s", args, err, out)
	}
	return err.Error()
}

// Exec is Run for another program, such as git.
func (q *Quay) Exec(program string, args ...string) string {
	q.t.Helper()
	out, err := output(q.Command(program, args...))
	if err != nil {
		q.t.Fatalf("%s %.200q: %v\n%s", filepath.Base(program), args, err, out)
	}
	return out
}

func output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = time.Second // a daemon that it started may keep the pipes open
	if err := cmd.Start(); err != nil {
		return "", err
	}
	timer := time.AfterFunc(*patience, func() { _ = cmd.Process.Kill() })
	err := cmd.Wait()
	out := strings.TrimSuffix(stdout.String(), "\n")
	switch {
	case !timer.Stop():
		return out, fmt.Errorf("still running after %v: %s", *patience, &stderr)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return out, fmt.Errorf("%w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// Wait waits until done reports true. what completes "gave up waiting for".
func (q *Quay) Wait(what string, done func() bool) {
	q.t.Helper()
	deadline := time.Now().Add(*patience)
	for pause := 5 * time.Millisecond; !done(); pause = min(2*pause, 250*time.Millisecond) {
		if time.Now().After(deadline) {
			q.t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(pause)
	}
}

// WaitRequest waits for a request to the model that match accepts, and returns the first.
func (q *Quay) WaitRequest(what string, match func(model.Request) bool) (found model.Request) {
	q.t.Helper()
	q.Wait("the model to be asked "+what, func() bool {
		for _, found = range q.Model.Requests() {
			if match(found) {
				return true
			}
		}
		return false
	})
	return found
}

// WaitPrompt waits until an agent of this kind begins a turn whose prompt contains text.
func (q *Quay) WaitPrompt(kind, text string) model.Request {
	q.t.Helper()
	return q.WaitRequest(fmt.Sprintf("%.80q by %s", text, kind), func(r model.Request) bool {
		return r.Agent == kind && strings.Contains(r.Prompt, text)
	})
}

// WaitResult waits for the first tool call of the turn whose prompt contains text, and returns
// its result as the model got it.
func (q *Quay) WaitResult(text string) string {
	q.t.Helper()
	return q.WaitRequest(fmt.Sprintf("about a tool's result in the turn %.80q", text), func(r model.Request) bool {
		return len(r.Results) > 0 && strings.Contains(r.Prompt, text)
	}).Results[0]
}

// RunsSlow reports whether this is a run of make test-agents.
func RunsSlow() bool { return os.Getenv("QUAY_TEST_AGENTS") == "all" }
