package runner

import (
	"fmt"
	"strings"

	"quay/agents/bus"
	"quay/panels/api"
	"quay/panels/attention"
	"quay/panels/feature"
	"quay/panels/git"
	"quay/panels/orders"
	"quay/panels/terminal"
)

// runner implements orders.Runner for one project.
type runner struct {
	*Orders
	project string
}

func (r runner) Show(board orders.Board) {
	r.shown.Store(r.project, board)
	r.workspace.Feed.Changed()
}

// Announce notifies a user who is elsewhere of an order that waits for them.
func (r runner) Announce(o orders.Order) {
	news := map[orders.State]string{orders.Proposed: "waits to be admitted", orders.Passed: "has passed", orders.Failed: "needs you"}[o.State]
	notification := attention.Notification{Title: o.ID + " " + news, Body: o.Title}
	if o.State == orders.Proposed {
		r.workspace.Attention.NotifySoon(o.Proposer.Panel, notification) // which paces an agent's burst
	} else if news != "" {
		r.workspace.Attention.Notify(notification)
	}
}

func (r runner) MakeWorktree(o orders.Order) (git.Worktree, error) {
	tree, branch, err := r.parts.Checkouts.MakeFrom(r.project, o.Base, o.ID+" "+o.Title)
	if err != nil {
		return git.Worktree{}, err
	}
	r.parts.Checkouts.RunSetup(feature.Request{Task: o.ID}, tree)
	return git.Worktree{Dir: tree.Checkout, Branch: branch}, nil
}

func (r runner) NewAuthor(o orders.Order) orders.Agent {
	return orders.Agent{Panel: feature.NewID(terminal.IDPrefix), Name: r.workspace.UnusedName(strings.ToLower(o.ID))}
}

func (r runner) Start(o orders.Order, prompt string) error {
	spec := api.Spec{Name: o.Author.Name, Kind: o.Kind, Dir: o.Worktree, Flags: o.Flags, SkipPermissions: o.SkipPermissions, Prompt: prompt, Relayed: true}
	_, err := r.workspace.Start(feature.Request{Spec: spec, ID: o.Author.Panel})
	return err
}

func (r runner) Running(id string) bool {
	p := r.workspace.Snapshot().Panel(id)
	return p != nil && p.IsLiveAgent()
}

func (r runner) Tell(id, text string) (int, error) { return r.parts.Messages.Tell(id, text) }

func (r runner) DeliveryState(to orders.Agent) orders.DeliveryState {
	message, found := r.parts.Messages.Find(to.Posted)
	if !found || message.Stranded || message.To.ID != to.Panel {
		return orders.Unposted
	}
	switch text, _ := bus.Clean(to.Unsent); { // What cannot be cleaned was never posted.
	case text != message.Text && r.workspace.Mask(text) != message.Text: // A settled message comes back masked.
		return orders.Unposted
	case message.Stage == bus.Queued:
		return orders.Waiting
	}
	return orders.Told
}

func (r runner) Environment() []string { return r.parts.Launcher.UserEnvironment(r.project) }

func (r runner) CheckEnvironment(dir string) ([]string, error) {
	port, err := r.parts.Checkouts.Port(dir)
	return append(r.Environment(), fmt.Sprint("QUAY_PORT=", port)), err
}

func (r runner) Distrust(pid int) { r.parts.Distrust(pid) }

// watch prompts a manager when the workspace has changed in a way that bears on it:
// an agent with news waiting has started or been told, or a branch may have been merged by hand.
func (r runner) watch(manager *orders.Manager) {
	changes, cancel := r.workspace.Feed.Subscribe()
	defer cancel()
	var last signs
	for manager.NoticeMerges(); ; {
		select {
		case <-changes:
		case <-manager.Closed(): // as when its project moves
			return
		case <-r.workspace.Feed.Done():
			return
		}
		if now := r.readSigns(); now != last {
			last = now
			manager.NoticeMerges()
			manager.Advance()
		}
	}
}

type signs struct {
	addressees int
	deliveries [orders.Told + 1]int
	inFront    bool
	checkout   git.Status
}

func (r runner) readSigns() signs {
	now := signs{inFront: r.workspace.View.InFront(), checkout: r.parts.Checkouts.Status(r.project)}
	for _, o := range r.Shown(r.project).Orders {
		for _, to := range []orders.Agent{o.Author, o.Proposer} {
			if o.HasNewsFor(to.Panel) && r.Running(to.Panel) {
				now.addressees++
			}
			if to.Unsent != "" {
				now.deliveries[r.DeliveryState(to)]++
			}
		}
	}
	return now
}
