package orders

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"quay/panels/git"
	"quay/panels/git/gittest"
)

// runner has real worktrees and checks, and agents that only keep what they are told.
type runner struct {
	*Manager
	t          *testing.T
	repo, data string

	mu      sync.Mutex
	hired   int
	running map[string]bool
	heard   map[string][]string
}

func newRunner(t *testing.T) *runner {
	t.Parallel()
	c := &runner{t: t, repo: gittest.Repository(t), data: gittest.Folder(t), running: map[string]bool{"lead": true}, heard: map[string][]string{}}
	c.reopen()
	t.Cleanup(func() { c.Close() })
	return c
}

func (c *runner) reopen() { c.Manager = Open(c.repo, c.data, c) }

func (*runner) Show(Board)                                {}
func (*runner) Announce(Order)                            {}
func (*runner) Distrust(int)                              {}
func (*runner) Environment() []string                     { return os.Environ() }
func (*runner) CheckEnvironment(string) ([]string, error) { return os.Environ(), nil }

func (c *runner) MakeWorktree(o Order) (git.Worktree, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ctx := context.Background()
	plan, err := git.NewPlanner(ctx, c.repo, filepath.Join(c.data, "trees")).PlanFrom(ctx, o.Base, o.ID)
	if err == nil {
		_, err = git.Create(ctx, plan, nil)
	}
	return git.Worktree{Dir: plan.Dir, Branch: plan.Branch}, err
}

func (c *runner) NewAuthor(Order) Agent {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hired++
	return Agent{Panel: fmt.Sprint("author", c.hired)}
}

func (c *runner) Start(o Order, prompt string) error {
	c.setRunning(o.Author.Panel, true)
	_, err := c.Tell(o.Author.Panel, prompt)
	return err
}

func (c *runner) setRunning(panel string, running bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running[panel] = running
}

func (c *runner) Running(panel string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.running[panel]
}

func (c *runner) Tell(panel, text string) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.running[panel] {
		return 0, errors.New("gone")
	}
	c.heard[panel] = append(c.heard[panel], text)
	return len(c.heard[panel]), nil
}

func (c *runner) DeliveryState(to Agent) DeliveryState {
	if to.Posted == 0 {
		return Unposted
	}
	return Told
}

func (c *runner) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *runner) wait(what string, done func() bool) {
	c.t.Helper()
	for began := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			c.t.Fatalf("gave up waiting for %s: %+v", what, c.Board())
		}
	}
}

func (c *runner) waitState(id string, state State) (o Order) {
	c.t.Helper()
	c.wait(id+" to be "+string(state), func() bool {
		o, _ = c.Board().Find(id)
		return o.State == state
	})
	return o
}

// waitHeard waits for one message that holds all of texts.
func (c *runner) waitHeard(panel string, texts ...string) {
	c.t.Helper()
	c.wait(fmt.Sprintf("%s to hear %q", panel, texts), func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		return slices.ContainsFunc(c.heard[panel], func(message string) bool {
			return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(message, text) })
		})
	})
}

func brief(title string, dependsOn ...string) Brief {
	return Brief{Title: title, Objective: "Do it.", Paths: Paths{"src"}, Base: "main", MaxCorrections: 1, DependsOn: dependsOn}
}

func (c *runner) admit(b Brief, checks Checks) Order {
	c.t.Helper()
	o, err := c.Propose(Agent{Panel: "lead"}, b)
	c.must(err)
	c.must(c.Admit(o.ID, b, Terms{Checks: checks}))
	return o
}

// begin returns an order that has an author and these checks.
func (c *runner) begin(commands ...string) Order {
	c.t.Helper()
	return c.waitState(c.admit(brief("Work"), Checks{Commands: commands, Seconds: 600}).ID, Working)
}

func (c *runner) deliver(o Order, file, text string) {
	c.t.Helper()
	gittest.Write(c.t, o.Worktree, file, text)
	_, err := c.Deliver(o.ID, o.Author.Panel)
	c.must(err)
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}
