// Package github reaches GitHub through the user's own gh, which has their sign-in.
// Every call starts a process and uses the network, so none belongs on the frame loop.
package github

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"quay/panels/git"
	"quay/panels/launch"
)

// callLimit ends a call that waits for a network that is not there.
const callLimit = time.Minute

// ErrNoGH is the error of Find.
var ErrNoGH = errors.New("This takes GitHub's gh, which is not on the project's PATH.")

// GH is the program gh, run in one checkout, from whose remotes it knows the repository.
type GH struct {
	Path string
	Env  []string
	Dir  string
}

// Find returns the gh that a terminal of the project would run in dir. It blocks.
func Find(launcher *launch.Launcher, project, dir string) (GH, error) {
	command, err := launcher.UserCommand(project, "gh")
	if err != nil {
		return GH{}, ErrNoGH
	}
	return GH{Path: command.Path, Env: command.Env, Dir: dir}, nil
}

// Run gives gh input and returns what it printed. It is never asked a question.
func (g GH) Run(ctx context.Context, input string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	var said bytes.Buffer
	cmd := exec.CommandContext(ctx, g.Path, args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = g.Dir, strings.NewReader(input), &said, time.Second
	cmd.Env = slices.Concat(g.Env, []string{
		"GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "GIT_TERMINAL_PROMPT=0", "NO_COLOR=1", "CLICOLOR_FORCE=0", "GH_FORCE_TTY=",
	})
	git.Detach(cmd)
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("gh %s failed: %s", strings.Join(args[:min(len(args), 2)], " "), cmp.Or(strings.TrimSpace(said.String()), cmp.Or(ctx.Err(), err).Error()))
	}
	return strings.TrimSpace(string(output)), nil
}

// JSON runs a command that prints JSON, and decodes that.
func JSON[T any](ctx context.Context, g GH, args ...string) (result T, err error) {
	text, err := g.Run(ctx, "", args...)
	if err != nil {
		return result, err
	}
	if err := json.Unmarshal([]byte(text), &result); err != nil {
		return result, fmt.Errorf("cannot read what gh printed: %w", err)
	}
	return result, nil
}
