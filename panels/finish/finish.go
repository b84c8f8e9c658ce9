package finish

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/github"
)

// pushLimit ends a push that waits for a network or a password that will not come.
const pushLimit = 5 * time.Minute

// run is one Finish.
type run struct {
	*Finisher
	seen    api.FinishPlan
	choices api.FinishChoices
	env     []string
	// head is the commit that has the work: the one that the user saw, or one that a step made from it.
	head   string
	report api.FinishReport
}

// Finish implements api.Finisher.
func (f *Finisher) Finish(ctx context.Context, seen api.FinishPlan, choices api.FinishChoices) (api.FinishReport, error) {
	needsMessage := len(seen.Pending) > 0 || choices.Landing == api.LandSquash || choices.Landing == api.LandPullRequest
	switch {
	case !slices.Contains(seen.Landings, choices.Landing):
		return api.FinishReport{}, fmt.Errorf("%q is not among this task's choices.", choices.Landing)
	case needsMessage && strings.TrimSpace(choices.Message) == "":
		return api.FinishReport{}, errors.New("Write a message first.")
	}
	end, err := f.begin(seen.Project, seen.Checkout, "Committing")
	if err != nil {
		return api.FinishReport{}, err
	}
	defer end()
	f.rememberLanding(seen.Project, choices.Landing)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(f.open, cancel)()
	r := &run{Finisher: f, seen: seen, choices: choices, env: f.parts.Launcher.UserEnvironment(seen.Project), head: seen.Head}
	// Quay does not stop in the middle of a merge.
	ended := make(chan error)
	f.workspace.Background.Finish(func() { ended <- r.all(ctx) })
	err = <-ended
	if obstacle, ok := errors.AsType[*git.Obstacle](err); ok && obstacle.Dirty == "" {
		r.report.Job = obstacle.Job()
	}
	if err != nil && ctx.Err() != nil {
		r.report.Problem = "Stopped. Nothing further was done."
	} else if err != nil {
		r.report.Problem = f.workspace.Mask(err.Error())
	}
	return r.report, nil
}

func (r *run) all(ctx context.Context) error {
	for _, step := range []func(context.Context) error{r.commit, r.update, r.check, r.land, r.remove} {
		if err := ctx.Err(); err != nil {
			return err
		} else if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) did(format string, args ...any) {
	r.report.Done = append(r.report.Done, fmt.Sprintf(format, args...))
}

func (r *run) merges() bool {
	return r.choices.Landing == api.LandMerge || r.choices.Landing == api.LandSquash
}

func (r *run) checks() bool { return r.choices.Check && len(r.seen.Checks) > 0 }

// unmoved refuses commits that the user has not seen and the checks have not run on.
func (r *run) unmoved(ctx context.Context) error {
	if head, _ := git.Head(ctx, r.seen.Checkout); head != r.head {
		return fmt.Errorf("%s is on another commit than you were shown. Look again.", r.seen.Branch)
	}
	return nil
}

func (r *run) commit(ctx context.Context) (err error) {
	ctx = context.WithoutCancel(ctx)
	if err := r.unmoved(ctx); err != nil {
		return err
	}
	if len(r.seen.Pending) > 0 {
		if err := git.Commit(ctx, r.seen.Changes, r.choices.Message, r.env); err != nil {
			return err
		}
		r.did("Committed.")
		if r.head, err = git.Head(ctx, r.seen.Checkout); err != nil {
			return err
		}
	}
	// The checks would see these files, and the base would not get them.
	left, err := git.ReadChanges(ctx, r.seen.Checkout, git.LastCommit)
	if err == nil && len(left.Pending) > 0 {
		var names []string
		for _, file := range left.Pending {
			names = append(names, file.Path)
		}
		return fmt.Errorf("There is uncommitted work that you were not shown, in %s. Look again.", git.SomeOf(names))
	}
	return err
}

// update has the checks run on what the base will hold, and not on the task alone.
func (r *run) update(ctx context.Context) error {
	if !r.merges() || !r.checks() || git.IsMerged(ctx, r.seen.Checkout, r.head, r.seen.Into) {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	r.setStep(r.seen.Checkout, "Bringing it up to date")
	before, err := git.Update(ctx, r.seen.Checkout, r.env)
	if err != nil || before.Behind == 0 {
		return err
	}
	r.did("Brought it up to date with %s.", before.Base)
	r.head, err = git.Head(ctx, r.seen.Checkout)
	return err
}

func (r *run) check(ctx context.Context) error {
	if !r.checks() {
		return nil
	}
	place, err := r.parts.Checkouts.Unattended(r.seen.Project, r.seen.Checkout)
	if err != nil {
		return err
	}
	for _, command := range r.seen.Checks {
		r.setStep(r.seen.Checkout, "Running "+r.workspace.Headline(command))
		failure, output, err := place.Run(ctx, command)
		if err != nil {
			return err
		} else if failure != "" {
			r.report.Output = r.workspace.Mask(output)
			r.report.Job = r.workspace.Mask(fmt.Sprintf("The project's check `%s` %s in %s. Find the cause and fix it. Its output ended with:\n\n%s", command, failure, r.seen.Checkout, output))
			return fmt.Errorf("The check `%s` %s.", command, failure)
		}
	}
	r.did("The checks passed.")
	return r.unmoved(ctx)
}

func (r *run) land(ctx context.Context) error {
	if r.choices.Landing == api.LandPullRequest {
		return r.askToPull(ctx)
	} else if !r.merges() {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	r.setStep(r.seen.Checkout, "Merging into "+r.seen.Into)
	verb, message := "Merged", ""
	if r.choices.Landing == api.LandSquash {
		verb, message = "Squashed", r.choices.Message
	}
	r.landing.Lock()
	changed, err := git.Merge{Checkout: r.seen.Checkout, Branch: r.seen.Branch, Commit: r.head, Into: r.seen.Into, KeepMainLine: true}.Land(ctx, message, r.env)
	r.landing.Unlock()
	if err != nil {
		return err
	} else if changed {
		r.did("%s %s into %s.", verb, r.seen.Branch, r.seen.Into)
	} else {
		r.did("%s has this work already.", r.seen.Into)
	}
	return r.parts.Merged(api.Review{Changes: r.seen.Changes, Project: r.seen.Project})
}

// askToPull pushes the branch, and opens a pull request unless it has one.
func (r *run) askToPull(ctx context.Context) error {
	dir := r.seen.Checkout
	gh, err := github.Find(r.parts.Launcher, r.seen.Project, dir)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, pushLimit)
	defer cancel()
	r.setStep(dir, "Pushing")
	remote, err := git.Push(ctx, dir, r.seen.Branch, r.head, r.env)
	if err != nil {
		return err
	}
	r.did("Pushed %s to %s.", r.seen.Branch, remote)
	r.setStep(dir, "Opening a pull request")
	if pull, _ := r.RefreshPullRequest(r.seen.Project, dir); pull.State == api.PullRequestOpen { // An error shows below.
		r.did("Pull request %d has the new commits.", pull.Number)
		return nil
	}
	title, body, _ := strings.Cut(strings.TrimSpace(r.choices.Message), "\n")
	address, err := gh.OpenPull(ctx, r.seen.Branch, r.seen.Into, strings.TrimSpace(title), strings.TrimSpace(body), r.choices.Draft)
	if err == nil {
		r.did("Opened %s.", address)
		_, _ = r.RefreshPullRequest(r.seen.Project, dir) // It is tried again later.
	}
	return err
}

func (r *run) remove(context.Context) error {
	if !r.choices.Remove || r.seen.Removal.Dir == "" {
		return nil
	}
	r.setStep(r.seen.Checkout, "Removing the worktree")
	now, err := r.parts.Checkouts.PlanRemoval(r.seen.Checkout)
	if err != nil {
		return err
	}
	switch {
	case len(now.Uncommitted) > 0:
		return fmt.Errorf("The worktree is kept, as it has uncommitted work in %s.", git.SomeOf(now.Uncommitted))
	case now.Branch == "" && len(now.Unmerged) > 0:
		return errors.New("The worktree is kept, as its commits are on no branch.")
	case slices.ContainsFunc(now.Panels, func(p *api.Panel) bool { return p.IsAgent() && isInTurn(p) }):
		return errors.New("The worktree is kept, as its agent has begun another turn.")
	}
	// Commits that are not merged stay on their branch.
	agreed := r.seen.Removal
	agreed.Uncommitted, agreed.Unmerged = nil, now.Unmerged
	if err := r.parts.Checkouts.Remove(agreed); err != nil {
		return err
	}
	r.did("Removed the worktree.")
	return nil
}
