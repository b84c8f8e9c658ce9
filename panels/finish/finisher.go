// Package finish takes a task from its agent to its base: it brings the task up to date, commits,
// checks and lands it, and follows its pull request.
package finish

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/checkout"
	"quay/panels/feature"
	"quay/panels/git"
	"quay/panels/launch"
	"quay/panels/messages"
	"quay/panels/orders"
)

// followPause is the least time between two looks at the workspace.
const followPause = 100 * time.Millisecond

// Parts are what Finisher is built from.
type Parts struct {
	Launcher  *launch.Launcher
	Checkouts *checkout.Checkouts
	Messages  *messages.Messages
	// Checks are a project's, and Merged closes the order that a merged worktree was made for.
	Checks func(project string) orders.Checks
	Merged func(api.Review) error
	// UnsentComments counts a checkout's.
	UnsentComments func(ctx context.Context, checkout string) int
}

// Finisher implements api.Finisher.
type Finisher struct {
	workspace feature.Workspace
	parts     Parts
	// open ends when Quay quits.
	open      context.Context
	close     context.CancelFunc
	following sync.Once
	// landing is held for a merge, so that each is worked out on top of the last.
	landing sync.Mutex
	// asking is held while GitHub is asked, so that no answer replaces a newer one.
	asking sync.Mutex
	// named has the worktrees whose task has been recorded. Only follow uses it.
	named map[string]bool

	// mu is a leaf. steps and pulls are by checkout.
	mu    sync.Mutex
	steps map[string]string
	pulls map[string]*watchedPull
}

// New asks nothing yet.
func New(workspace feature.Workspace, parts Parts) *Finisher {
	f := &Finisher{workspace: workspace, parts: parts, named: map[string]bool{}, steps: map[string]string{}, pulls: map[string]*watchedPull{}}
	f.open, f.close = context.WithCancel(context.Background())
	return f
}

// Close ends the checks that run, and asks GitHub no more.
func (f *Finisher) Close() { f.close() }

// Of returns a project's tasks, for its snapshot.
func (f *Finisher) Of(project string) []api.Worktree {
	f.following.Do(func() { f.workspace.Feed.Follow(followPause, f.follow) })
	tasks := f.parts.Checkouts.Listed(project)
	f.mu.Lock()
	defer f.mu.Unlock()
	for i, task := range tasks {
		if tasks[i].Finishing = f.steps[task.Dir]; f.pulls[task.Dir] != nil {
			tasks[i].PullRequest = f.pulls[task.Dir].known
		}
	}
	return tasks
}

func (f *Finisher) follow() {
	snapshot, named := f.workspace.Snapshot(), map[string]bool{}
	for _, p := range snapshot.AllPanels() {
		// A panel's task is its latest prompt, which by the end may be "now fix the test".
		if task := taskOf(p); p.Worktree != "" && task != "" {
			if named[p.Worktree] = true; !f.named[p.Worktree] {
				git.RememberTask(f.open, p.Worktree, task)
			}
		}
	}
	f.named = named
	f.watchPulls(snapshot)
}

var sender = regexp.MustCompile(`^\[from ([^\]]*)\] *`)

// isQuaysTurn reports whether Quay itself gave the latest prompt, as it does after an undo. The answer then says nothing of the work.
func isQuaysTurn(p *api.Panel) bool {
	from := sender.FindStringSubmatch(p.Task)
	return from != nil && strings.HasPrefix(from[1], "Quay #")
}

// taskOf is a panel's latest prompt without its sender. What Quay itself asks for is no task.
func taskOf(p *api.Panel) string {
	if isQuaysTurn(p) {
		return ""
	}
	return sender.ReplaceAllString(p.Task, "")
}

// begin claims a checkout for one Finish or Update, which end gives back.
func (f *Finisher) begin(project, dir, step string) (end func(), err error) {
	for _, p := range f.agentsIn(project, dir) {
		if isInTurn(p) {
			return nil, fmt.Errorf("%s is in the middle of a turn. Wait for it, or interrupt it.", p.Name)
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if busy := f.steps[dir]; busy != "" {
		return nil, fmt.Errorf("%s is busy: %s.", filepath.Base(dir), busy)
	}
	f.steps[dir] = step
	f.workspace.Feed.Changed()
	return func() {
		f.setStep(dir, "")
		f.parts.Checkouts.RefreshAll()
	}, nil
}

func (f *Finisher) setStep(dir, step string) {
	defer f.workspace.Feed.Changed()
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.steps[dir] = step; step == "" {
		delete(f.steps, dir)
	}
}

func isInTurn(p *api.Panel) bool {
	return p.Status == status.Working || p.Status == status.Waiting && !p.Presumed
}

// agentsIn lists a checkout's agents, the focused one first.
func (f *Finisher) agentsIn(project, dir string) []*api.Panel {
	open := f.workspace.Snapshot().Project(project)
	if open == nil {
		return nil
	}
	agents := api.Filter(open.Panels, func(p *api.Panel) bool { return p.IsAgent() && p.Checkout == dir })
	if at := slices.IndexFunc(agents, func(p *api.Panel) bool { return p.ID == open.Focused }); at > 0 {
		agents[0], agents[at] = agents[at], agents[0]
	}
	return agents
}

// HandOver implements api.Finisher. The job is from Quay, since it may quote what a check printed or a reviewer wrote.
func (f *Finisher) HandOver(project, dir, job string) (string, error) {
	live := api.Filter(f.agentsIn(project, dir), (*api.Panel).IsLiveAgent)
	if len(live) == 0 {
		return "", fmt.Errorf("No agent is running in %s. Start one there, then try again.", filepath.Base(dir))
	}
	to := live[0]
	if open := f.workspace.Snapshot().Project(project); open != nil {
		if o, found := open.Orders.At(dir); found && slices.Contains([]orders.State{orders.Working, orders.Checking, orders.Passed}, o.State) {
			job += "\n\nThen deliver " + o.ID + " again with machina_submit_deliverable."
		}
	}
	number, err := f.parts.Messages.Tell(to.ID, f.workspace.Mask(job))
	if err != nil {
		return "", err
	}
	if message, _ := f.parts.Messages.Find(number); message.Stage == bus.Queued && message.Note != "" {
		return fmt.Sprintf("Queued for %s: %s.", to.Name, message.Note), nil
	}
	return "Sent to " + to.Name + ".", nil
}

// Update implements api.Finisher.
func (f *Finisher) Update(project, dir string) (string, error) {
	end, err := f.begin(project, dir, "Bringing it up to date")
	if err != nil {
		return "", err
	}
	defer end()
	env, stale := f.parts.Launcher.UserEnvironment(project), ""
	if err := git.FetchBase(f.open, dir, env); err != nil {
		stale = " The remote was not fetched: " + status.Headline(f.workspace.Mask(err.Error()))
	}
	before, err := git.Update(context.Background(), dir, env)
	if obstacle, conflicts := errors.AsType[*git.Obstacle](err); conflicts {
		what := fmt.Sprintf("%s conflicts with %s in %s. ", obstacle.Branch, obstacle.Into, git.SomeOf(obstacle.Files))
		sent, err := f.HandOver(project, dir, obstacle.Job())
		if err != nil {
			return "", fmt.Errorf("%s%w", what, err)
		}
		return what + sent, nil
	} else if err != nil {
		return "", err
	} else if before.Behind == 0 {
		return fmt.Sprintf("%s is up to date with %s.%s", filepath.Base(dir), before.Base, stale), nil
	}
	return fmt.Sprintf("Merged %s into %s.%s", before.Base, filepath.Base(dir), stale), nil
}
