package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Push sends a branch to its remote under its own name, never by force, and
// returns the remote's name. commit is the tip that the user saw: what has been
// pushed cannot be taken back, so a branch that has moved on is refused.
func Push(ctx context.Context, checkout, branch, commit string, env []string) (string, error) {
	if branch == "" {
		return "", errors.New("HEAD is detached, so there is no branch to push")
	}
	git := acting(ctx, checkout, env)
	remote, err := git.pushRemote(branch)
	if err != nil {
		return "", err
	}
	if tip, _ := git.tip(branch); tip != commit {
		return "", fmt.Errorf("nothing was pushed: %s has moved since you looked at it; close this dialog and look again", branch)
	}
	if _, err = git.output("push", "--quiet", "--", remote, localPrefix+branch+":"+localPrefix+branch); err != nil {
		return remote, err
	}
	pushed := Branch{Name: remote + "/" + branch, Remote: remote}
	if _, missing := git.output("config", "--get", "branch."+branch+".merge"); missing != nil {
		err = git.follow(pushed)
	}
	// A shallow or single-branch clone keeps no record of the push, and gh looks for one.
	if known, _ := git.commitOf(pushed.ref()); err == nil && known != commit {
		if err = git.keepFetching(pushed); err == nil {
			_, err = git.output("update-ref", pushed.ref(), commit)
		}
	}
	return remote, err
}

func (r runner) pushRemote(branch string) (string, error) {
	remotes, err := r.lines("remote")
	if err != nil {
		return "", err
	}
	for _, key := range []string{"branch." + branch + ".pushRemote", "remote.pushDefault", "branch." + branch + ".remote"} {
		if remote, _ := r.output("config", "--get", key); slices.Contains(remotes, remote) {
			return remote, nil
		}
	}
	switch {
	case len(remotes) == 0:
		return "", errors.New("this repository has no remote; add one with `git remote add origin URL`")
	case len(remotes) == 1:
		return remotes[0], nil
	case slices.Contains(remotes, "origin"):
		return "origin", nil
	}
	return "", fmt.Errorf("this repository has several remotes (%s); choose one with `git config remote.pushDefault NAME`", SomeOf(remotes))
}
