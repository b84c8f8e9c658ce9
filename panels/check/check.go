// Package check runs one of the user's shell commands with nobody watching, and keeps the end of its output.
package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"quay/term"
	"quay/term/pty"
)

// unattended tells test runners not to watch, page or colour.
var unattended = []string{"CI=true", "NO_COLOR=1", "PAGER=cat", "GIT_PAGER=cat", "GIT_TERMINAL_PROMPT=0"}

// Place is where and how commands run.
type Place struct {
	// Dir is also the tag of their processes, so only one may run in it at a time.
	Dir   string
	Env   []string
	Limit time.Duration
	// Distrust is told each process, which runs code that an agent wrote.
	Distrust func(pid int)
}

// Run runs a command on a terminal of its own, whose whole process tree can be ended, and
// which turns progress bars and colours into plain rows. failure follows the command in a
// sentence, and is empty if it passed. An error means that it could not be run to its end.
func (p Place) Run(ctx context.Context, text string) (failure, output string, err error) {
	const columns, rows, keptRows = 400, 40, 200
	command, err := shellCommand(text)
	if err != nil {
		return "", "", err
	}
	command.Dir, command.Tag, command.Env = p.Dir, p.Dir, slices.Concat(p.Env, unattended)
	process, err := pty.Start(command, columns, rows)
	if err != nil {
		return "", "", err
	}
	p.Distrust(process.Pid())
	screen, drained := term.New(term.Options{Cols: columns, Rows: rows, HistoryLines: keptRows}), make(chan error, 1)
	go func() { drained <- screen.Run(process) }()

	select {
	case <-process.Done():
		if code := process.Wait(); code != 0 {
			failure = fmt.Sprintf("exited with status %d", code)
		}
	case <-time.After(p.Limit):
		failure = fmt.Sprintf("was stopped at its time limit of %s", p.Limit)
	case <-ctx.Done():
	}
	process.End(pty.CloseGrace)
	pty.EndTagged(pty.CloseGrace, p.Dir)
	err = errors.Join(<-drained, process.Close(), ctx.Err())
	return failure, Tail(append(screen.History(), screen.Screen()...), keptRows), err
}

// Tail joins the last rows, as many as make a message that is worth reading. More than maxRows means that some were lost.
func Tail(rows []string, maxRows int) string {
	const maxBytes = 12_000
	first, size := len(rows), 0
	for first > 0 && size+len(rows[first-1]) < maxBytes {
		first--
		size += len(rows[first]) + 1
	}
	text := strings.Trim(strings.Join(rows[first:], "\n"), "\n")
	if first > 0 || len(rows) > maxRows {
		return "… (earlier output is left out)\n" + text
	}
	return text
}
