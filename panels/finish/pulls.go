package finish

import (
	"errors"
	"fmt"
	"time"

	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/github"
)

// watchedPull is what is known of a worktree's pull request.
type watchedPull struct {
	known api.PullRequest
	// signs are those at which GitHub was last asked.
	signs pullSigns
	// next is the poll that is due, if there is one.
	next *time.Timer
}

// pullSigns change when a branch may have gained a pull request, or that new commits.
type pullSigns struct {
	branch, pushed string
	// turns counts those of the worktree's agents, who may open one after they have pushed.
	turns int
}

// pollPause is the time until GitHub is asked again, or 0 for never.
func pollPause(pull api.PullRequest, failed, inFront bool) time.Duration {
	pause := 3 * time.Minute
	switch {
	case pull.State != api.PullRequestOpen:
		return 0
	case failed:
		return 10 * time.Minute
	case pull.Running > 0:
		pause = time.Minute
	}
	if !inFront {
		pause *= 3
	}
	return pause
}

// watchPulls asks once about each pushed branch, and again when its signs change.
func (f *Finisher) watchPulls(snapshot *api.Snapshot) {
	f.mu.Lock()
	defer f.mu.Unlock()
	present := map[string]bool{}
	for _, project := range snapshot.Projects {
		for _, task := range project.Worktrees {
			if present[task.Dir] = true; task.Pushed == "" {
				continue
			}
			watched := f.watched(task.Dir)
			signs, busy := pullSigns{branch: task.Git.Branch, pushed: task.Pushed}, false
			for _, p := range project.Panels {
				if p.Worktree == task.Dir && p.IsAgent() {
					signs.turns, busy = signs.turns+p.Turns, busy || isInTurn(p)
				}
			}
			if busy || watched.known.Number != 0 {
				signs.turns = watched.signs.turns
			}
			if signs != watched.signs {
				watched.signs = signs
				f.poll(project.ID, task.Dir, 0)
			}
		}
	}
	for dir, watched := range f.pulls {
		if !present[dir] {
			watched.cancel()
			delete(f.pulls, dir)
		}
	}
}

// watched and poll need the lock.
func (f *Finisher) watched(dir string) *watchedPull {
	if f.pulls[dir] == nil {
		f.pulls[dir] = &watchedPull{}
	}
	return f.pulls[dir]
}

func (f *Finisher) poll(project, dir string, after time.Duration) {
	watched := f.watched(dir)
	watched.cancel()
	// With no gh, no sign-in or no GitHub, the row just shows nothing.
	watched.next = time.AfterFunc(after, func() { _, _ = f.RefreshPullRequest(project, dir) })
}

func (w *watchedPull) cancel() {
	if w.next != nil {
		w.next.Stop()
	}
}

func (f *Finisher) pullOf(dir string) api.PullRequest {
	f.mu.Lock()
	defer f.mu.Unlock()
	if watched := f.pulls[dir]; watched != nil {
		return watched.known
	}
	return api.PullRequest{}
}

// RefreshPullRequest implements api.Finisher.
func (f *Finisher) RefreshPullRequest(project, dir string) (api.PullRequest, error) {
	_, pull, err := f.ask(project, dir)
	return pull.PullRequest, err
}

func (f *Finisher) ask(project, dir string) (gh github.GH, pull github.Pull, err error) {
	if gh, err = github.Find(f.parts.Launcher, project, dir); err != nil {
		return gh, pull, err
	}
	f.asking.Lock()
	defer f.asking.Unlock()
	pull, err = gh.PullOfCheckout(f.open)
	if pull.Number != 0 && pull.State != api.PullRequestOpen && !git.HasCommit(f.open, dir, pull.Commit) {
		pull = github.Pull{} // It was of an earlier branch of this name.
	}
	before, inFront := f.pullOf(dir), f.workspace.View.InFront()
	if pull.State == api.PullRequestMerged && before.State != pull.State {
		// Only then does the work count as merged here. If this fails, the user's next fetch does it.
		_ = git.FetchBase(f.open, dir, gh.Env)
	}
	defer f.workspace.Feed.Changed()
	f.mu.Lock()
	defer f.mu.Unlock()
	watched := f.watched(dir)
	if err == nil {
		watched.known = pull.PullRequest
	}
	if pause := pollPause(watched.known, err != nil, inFront); pause > 0 && f.open.Err() == nil {
		f.poll(project, dir, pause)
	}
	return gh, pull, err
}

// SendFeedback implements api.Finisher.
func (f *Finisher) SendFeedback(project, dir string) (string, error) {
	gh, pull, err := f.ask(project, dir)
	left := ""
	if pull.Strangers > 0 {
		left = fmt.Sprintf(" Comments from people outside the repository (%d) are left out.", pull.Strangers)
	}
	switch {
	case err != nil:
		return "", err
	case pull.State != api.PullRequestOpen:
		return "", errors.New("This task has no open pull request.")
	case !pull.HasFeedback():
		return fmt.Sprintf("Pull request %d has no failed check and no open comment.%s", pull.Number, left), nil
	}
	sent, err := f.HandOver(project, dir, gh.Feedback(f.open, pull))
	return sent + left, err
}
