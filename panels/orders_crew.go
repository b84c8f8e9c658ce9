package panels

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"quay/agents"
	"quay/agents/bus"
	"quay/panels/git"
	"quay/panels/orders"
)

// crew is the workspace as one project's desk sees it.
type crew struct {
	w       *Workspace
	project string
}

func (c crew) Show(board orders.Board) {
	c.w.update(func() {
		if c.w.desks.shown == nil {
			c.w.desks.shown = map[string]orders.Board{}
		}
		c.w.desks.shown[c.project] = board
	})
}

// Announce notifies a user who is elsewhere of an order that waits for them.
func (c crew) Announce(o orders.Order) {
	w := c.w
	news := map[orders.State]string{orders.Proposed: "waits to be admitted", orders.Passed: "has passed", orders.Failed: "needs you"}[o.State]
	w.mu.Lock()
	defer w.mu.Unlock()
	if from := w.panel(o.Proposer.Panel); o.State == orders.Proposed && from != nil {
		w.notifySoon(from, o.ID+" "+news, o.Title) // which paces an agent's burst
	} else if news != "" && !w.inFront && w.config.Notify != nil && w.config.Settings.Current().Notifications {
		go w.config.Notify(w.Mask(o.ID+" "+news), w.Mask(o.Title))
	}
}

func (c crew) MakeWorktree(o orders.Order) (git.Worktree, error) {
	w, ctx := c.w, context.Background()
	w.worktrees.Lock()
	defer w.worktrees.Unlock()
	plan, err := w.WorktreePlanner(c.project).PlanFrom(ctx, o.Base, o.ID+" "+w.Mask(o.Title))
	if err != nil {
		return git.Worktree{}, err
	}
	tree, err := git.Create(ctx, plan, w.machine.environment())
	if !tree.IsWorktree() {
		return git.Worktree{}, err
	} else if err != nil {
		w.update(func() { w.notice(fmt.Sprintf("The worktree of %s was made, but %s", o.ID, err)) })
	}
	w.runSetup(Spec{task: o.ID}, tree)
	return git.Worktree{Dir: tree.Checkout, Branch: plan.Branch}, nil
}

func (c crew) NewAuthor(o orders.Order) orders.Agent {
	c.w.mu.Lock()
	defer c.w.mu.Unlock()
	return orders.Agent{Panel: newPanelID("term"), Name: c.w.unusedName(strings.ToLower(o.ID))}
}

func (c crew) Start(o orders.Order, prompt string) error {
	_, err := c.w.NewPanel(Spec{
		id: o.Author.Panel, Name: o.Author.Name, Kind: o.Kind, Dir: o.Worktree,
		Flags: o.Flags, SkipPermissions: o.SkipPermissions, Prompt: prompt,
	})
	return err
}

func (c crew) Running(id string) bool {
	c.w.mu.Lock()
	defer c.w.mu.Unlock()
	p := c.w.panel(id)
	return p != nil && p.isLivePeer()
}

func (c crew) Tell(id, text string) (int, error) {
	c.w.rouse(id)
	result, err := c.w.bus.Send(context.Background(), bus.Quay, id, text, false)
	return result.Number, err
}

// Fate takes only the bus's lock.
func (c crew) Fate(to orders.Agent) orders.Fate {
	message, found := c.w.bus.Find(to.Posted)
	if !found || message.Stranded || message.To.ID != to.Panel {
		return orders.Unposted
	}
	switch text, _ := bus.Clean(to.Unsent); { // What cannot be cleaned was never posted.
	case text != message.Text && c.w.Mask(text) != message.Text: // A settled message comes back masked.
		return orders.Unposted
	case message.Stage == bus.Queued:
		return orders.Waiting
	}
	return orders.Told
}

func (c crew) Environment() []string { return c.w.userEnvironment(c.project) }

func (c crew) CheckEnvironment(dir string) ([]string, error) {
	port, err := c.w.worktreePort(dir)
	return append(c.Environment(), fmt.Sprint("QUAY_PORT=", port)), err
}

func (c crew) Distrust(pid int) {
	if c.w.config.Mark != nil {
		c.w.config.Mark(pid)
	}
}

// watchDesk prompts a desk when the workspace has changed in a way that bears on it:
// an agent with news waiting has started or been told, or a branch may have been merged by hand.
func (w *Workspace) watchDesk(project string, desk *orders.Desk) {
	changes, cancel := w.Subscribe()
	defer cancel()
	type signs struct {
		addressees int
		fates      [orders.Told + 1]int
		inFront    bool
		checkout   git.Status
	}
	var last signs
	for desk.NoticeMerges(); ; {
		select {
		case <-changes:
		case <-w.done:
			return
		}
		w.mu.Lock()
		now := signs{inFront: w.inFront}
		if open := w.project(project); open != nil {
			now.checkout = open.branches[project]
			for _, p := range open.panels {
				if p.isLivePeer() && slices.ContainsFunc(w.desks.shown[project].Orders, func(o orders.Order) bool { return o.HasNewsFor(p.id) }) {
					now.addressees++
				}
			}
		}
		for _, o := range w.desks.shown[project].Orders {
			for _, to := range []orders.Agent{o.Author, o.Proposer} {
				if to.Unsent != "" {
					now.fates[crew{w, project}.Fate(to)]++
				}
			}
		}
		w.mu.Unlock()
		if now != last {
			last = now
			desk.NoticeMerges()
			desk.Advance()
		}
	}
}

// findCLI returns the CLI of a kind, if a terminal of the project would find its program. It blocks.
func (w *Workspace) findCLI(kind agents.Kind, project string) (agents.CLI, error) {
	cli, err := w.Catalog().Lookup(kind)
	if err == nil {
		_, err = cli.Find(w.launchOptions(Spec{Dir: project}, project), agents.ThisHost(w.machine.environment(), "", ""))
	}
	return cli, err
}

// userCommand is a program as a terminal of the project would start it. It blocks.
func (w *Workspace) userCommand(project, program string) (agents.Command, error) {
	cli, err := w.Catalog().Lookup(agents.CustomCommand)
	if err != nil {
		return agents.Command{}, err
	}
	options := w.launchOptions(Spec{Dir: project, Argv: []string{program}}, project)
	return cli.Launch(options, agents.ThisHost(w.machine.environment(), w.config.Executable, ""), agents.Link{})
}

// userEnvironment is the environment of the project's terminals, which holds no token. It blocks.
func (w *Workspace) userEnvironment(project string) []string {
	command, err := w.userCommand(project, "git")
	if err != nil { // The project's PATH may name only an agent's folder.
		return slices.Clone(w.machine.environment())
	}
	return command.Env
}
