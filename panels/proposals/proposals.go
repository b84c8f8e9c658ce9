// Package proposals holds the agents and Next items that agents suggest, until the user answers.
package proposals

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"quay/panels/api"
	"quay/panels/feature"
	"quay/panels/identity"
	"quay/panels/launch"
	"quay/panels/store"
)

const (
	formatVersion = 1
	// maxWaiting bounds what a project gathers while the user is away.
	maxWaiting = 30
)

// Proposals implements api.Proposals.
type Proposals struct {
	workspace feature.Workspace
	launcher  *launch.Launcher
	next      api.Next
	// file has them whole, as they are to be given to an agent. Each leaves it with its answer.
	file *store.File[[]api.Proposal]

	// mu is a leaf. waiting is oldest first, and has those of closed projects too.
	mu      sync.Mutex
	serial  int
	waiting []api.Proposal
}

// New reads no proposal yet.
func New(workspace feature.Workspace, launcher *launch.Launcher, next api.Next) *Proposals {
	file := store.NewFile[[]api.Proposal](filepath.Join(workspace.Folders.Data, "proposals.json"), formatVersion)
	return &Proposals{workspace: workspace, launcher: launcher, next: next, file: file}
}

// Restore takes up those on disk, and any others that an earlier Quay left with the keeper.
func (p *Proposals) Restore(others []api.Proposal) error {
	saved, err := p.file.Load()
	p.update(func() {
		for _, proposal := range identity.Union(saved, others, repeats) {
			p.serial++
			proposal.ID = p.serial
			p.waiting = append(p.waiting, proposal)
		}
	})
	if err != nil {
		return fmt.Errorf("%w. Until then proposals end when Quay does", err)
	}
	return nil
}

// Save writes the file if it is out of date.
func (p *Proposals) Save() error {
	return p.file.Save(func() []api.Proposal { return p.where(func(api.Proposal) bool { return true }) })
}

// Of returns those that wait in a project.
func (p *Proposals) Of(project string) []api.Proposal {
	return p.where(func(proposal api.Proposal) bool { return proposal.Project == project })
}

func (p *Proposals) where(matches func(api.Proposal) bool) (found []api.Proposal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, proposal := range p.waiting {
		if matches(proposal) {
			found = append(found, proposal)
		}
	}
	return found
}

func (p *Proposals) update(change func()) {
	defer p.workspace.Feed.Changed()
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

func repeats(a, b api.Proposal) bool {
	if a.Project != b.Project || (a.Agent == nil) != (b.Agent == nil) {
		return false
	}
	return a.Item.Briefing() == b.Item.Briefing() && (a.Agent == nil || a.Agent.Prompt == b.Agent.Prompt)
}

// add reports whether the proposal is a new one.
func (p *Proposals) add(proposal api.Proposal) (added bool, err error) {
	p.update(func() {
		count := 0
		for _, other := range p.waiting {
			if repeats(proposal, other) {
				return // Saying so would tell the agent that the user has not answered.
			} else if other.Project == proposal.Project {
				count++
			}
		}
		if count >= maxWaiting {
			err = fmt.Errorf("%d proposals already wait for the user, so this one was not added. Mention it in your reply instead.", maxWaiting)
			return
		}
		p.serial++
		proposal.ID, added = p.serial, true
		p.waiting = append(p.waiting, proposal)
	})
	return added, err
}

func (p *Proposals) take(id int) (proposal api.Proposal, ok bool) {
	p.update(func() {
		if i := slices.IndexFunc(p.waiting, func(other api.Proposal) bool { return other.ID == id }); i >= 0 {
			proposal, ok = p.waiting[i], true
			p.waiting = slices.Delete(p.waiting, i, i+1)
		}
	})
	return proposal, ok
}

// Dismiss implements api.Proposals.
func (p *Proposals) Dismiss(id int) { p.take(id) }

// ConfirmAgent implements api.Proposals.
func (p *Proposals) ConfirmAgent(id int, spec api.Spec) error {
	return p.confirm(id, func(api.Proposal) error {
		if err := p.launcher.CheckTakesBrief(spec.Kind); err != nil {
			return err
		}
		spec.Relayed = true
		_, err := p.workspace.Start(feature.Request{Spec: spec, Task: spec.Prompt})
		return err
	})
}

// ConfirmNext implements api.Proposals.
func (p *Proposals) ConfirmNext(id int, title, content string) error {
	return p.confirm(id, func(proposal api.Proposal) error {
		_, err := p.next.Add(proposal.Project, title, content)
		return err
	})
}

// confirm acts on a proposal at most once, and puts it back in its place if that fails.
func (p *Proposals) confirm(id int, act func(api.Proposal) error) error {
	proposal, ok := p.take(id)
	if !ok {
		return errors.New("That proposal has been answered already.")
	}
	err := act(proposal)
	if err != nil {
		p.update(func() {
			p.waiting = append(p.waiting, proposal)
			slices.SortFunc(p.waiting, func(a, b api.Proposal) int { return a.ID - b.ID })
		})
	}
	return err
}

// Store lets the proposals follow a project that moves.
func (p *Proposals) Store() identity.Store {
	return identity.Store{Name: "proposals", Move: func(move identity.Move) error {
		p.update(func() {
			for i := range p.waiting {
				proposal := &p.waiting[i]
				if proposal.Project != move.From {
					continue
				}
				if proposal.Project = move.To; proposal.Agent != nil {
					proposal.Agent = new(*proposal.Agent) // Snapshots share the old one.
					proposal.Agent.Dir = move.Path(proposal.Agent.Dir)
				}
			}
		})
		return p.Save()
	}}
}
