// Package git asks the git program about repositories, and makes and removes
// worktrees. Every call that takes a context starts a process, so none belongs
// on the frame loop or under a lock that the window needs.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ErrNotInstalled is the error of any call when there is no git on PATH.
var ErrNotInstalled = errors.New("git is not on Quay's PATH; install it to use branches and worktrees")

// runner runs git in one folder.
type runner struct {
	ctx context.Context
	dir string
	env []string
	// index, if set, is a file that stands in for the checkout's index.
	index string
	input string
}

// inspecting returns a runner for commands that Quay runs unasked. They take no
// lock, which would fail an agent's own git in the middle of a rebase, and they
// start nothing that the repository's configuration names: no file-system
// monitor, and no transport to fetch a missing object.
func inspecting(ctx context.Context, dir string) runner {
	r := runner{ctx: ctx, dir: dir, env: append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_ALLOW_PROTOCOL=", "GIT_LITERAL_PATHSPECS=0", "LC_ALL=C")}
	return r.withConfig("core.fsmonitor", "")
}

// acting returns a runner for what the user asked for. Hooks and filters run as
// they would from a terminal with this environment; nil means Quay's own.
func acting(ctx context.Context, dir string, env []string) runner {
	if env == nil {
		env = os.Environ()
	}
	return runner{ctx: ctx, dir: dir, env: append(slices.Clip(env), "GIT_TERMINAL_PROMPT=0")}
}

// withConfig overrides one setting. Unlike -c, the variables can carry any key.
func (r runner) withConfig(key, value string) runner {
	count, _ := strconv.Atoi(r.variable("GIT_CONFIG_COUNT"))
	r.env = append(slices.Clip(r.env),
		fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, key),
		fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, value),
		fmt.Sprintf("GIT_CONFIG_COUNT=%d", count+1))
	return r
}

// variable is a value of git's environment, or "".
func (r runner) variable(name string) string {
	for _, entry := range slices.Backward(r.env) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

// withoutHooks is for writes that the user did not ask for one by one. A hook
// may be a tracked file, which an agent has just rewritten.
func (r runner) withoutHooks() runner { return r.withConfig("core.hooksPath", os.DevNull) }

// given returns a runner whose commands read text on their standard input.
func (r runner) given(text string) runner {
	r.input = text
	return r
}

// maxOutput bounds what is kept of a command, which for a diff has no natural end.
const maxOutput = 64 << 20

// smallOutput is as far as a command's text grows by steps.
const smallOutput = 2 << 20

var errTooMuchOutput = fmt.Errorf("git printed more than the limit of %d MiB", maxOutput>>20)

type boundedText struct {
	text strings.Builder
	full bool
}

func (b *boundedText) Write(data []byte) (int, error) {
	if b.full = b.text.Len()+len(data) > maxOutput; b.full {
		return 0, errTooMuchOutput
	}
	// Growing by steps would leave four times the text as garbage. Room that is never written takes no memory.
	if b.text.Len()+len(data) > smallOutput {
		b.text.Grow(maxOutput - b.text.Len())
	}
	return b.text.Write(data)
}

// String gives up the room that a text of middling size did not need.
func (b *boundedText) String() string {
	if b.text.Cap() > smallOutput && b.text.Len() < b.text.Cap()/2 {
		return strings.Clone(b.text.String())
	}
	return b.text.String()
}

// output returns what git printed, less the last line break, even on failure.
func (r runner) output(args ...string) (string, error) {
	text, err := r.wholeOutput(args...)
	return strings.TrimSuffix(text, "\n"), err
}

func (r runner) wholeOutput(args ...string) (string, error) {
	cmd := exec.CommandContext(r.ctx, "git", append([]string{"-C", r.dir}, args...)...)
	// Quay may have been started from a hook, where these name another repository.
	cmd.Env = slices.DeleteFunc(slices.Clone(r.env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE" || name == "GIT_COMMON_DIR"
	})
	if r.index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+r.index)
	}
	if r.input != "" {
		cmd.Stdin = strings.NewReader(r.input)
	}
	var stdout boundedText
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = time.Second // a hook may leave a daemon holding the pipes
	Detach(cmd)
	err := cmd.Run()
	text := stdout.String()
	switch {
	case stdout.full:
		return text, errTooMuchOutput
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return text, nil
	case errors.Is(err, exec.ErrNotFound):
		return "", ErrNotInstalled
	case stderr.Len() > 0:
		return text, fmt.Errorf("git %s failed: %s", args[0], strings.TrimPrefix(strings.TrimSpace(stderr.String()), "fatal: "))
	default:
		return text, fmt.Errorf("git %s failed: %w", args[0], err)
	}
}

// list returns the NUL-terminated fields of a command given -z.
func (r runner) list(args ...string) ([]string, error) {
	text, err := r.output(args...)
	return nulFields(text), err
}

func nulFields(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return c == 0 })
}

func nulTerminated(fields []string) string {
	return strings.Join(append(slices.Clip(fields), ""), "\x00")
}

// lines returns the lines that a command printed.
func (r runner) lines(args ...string) ([]string, error) {
	text, err := r.output(args...)
	return strings.FieldsFunc(text, func(c rune) bool { return c == '\n' }), err
}
