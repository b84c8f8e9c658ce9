package proposals

import (
	"cmp"
	"errors"
	"strings"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/attention"
	"quay/panels/brief"
	"quay/panels/next"
)

// agent implements api.AgentProposals.
type agent struct {
	proposals *Proposals
	id        string
}

// Agent returns the way in which the agent in that panel proposes.
func (p *Proposals) Agent(id string) api.AgentProposals { return agent{p, id} }

func (a agent) Agent(text, kind string, worktree bool) error {
	if text = brief.Tidy(text); text == "" {
		return errors.New("The brief is empty. Say what the tangent is and why it matters.")
	}
	if err := cmp.Or(brief.CheckSize("brief", text), brief.CheckReadable("brief", text), brief.CheckNoCommand("brief", text)); err != nil {
		return err
	}
	return a.propose(func(from *api.Panel, project *api.Project) (api.Proposal, error) {
		spec := a.proposals.workspace.SpecBeside(a.id)
		spec.Kind, spec.Prompt, spec.Worktree = cmp.Or(agents.Kind(strings.ToLower(strings.TrimSpace(kind))), from.Kind), text, worktree
		err := a.proposals.launcher.CheckTakesBrief(spec.Kind)
		if peers := api.Filter(api.Matching(project.Panels, kind), (*api.Panel).IsAgent); err != nil && len(peers) > 0 {
			spec.Kind, err = peers[0].Kind, nil
		}
		return api.Proposal{Agent: &spec}, err
	})
}

func (a agent) Next(title, content string) error {
	item, err := next.NewItem(title, content)
	err = cmp.Or(err, brief.CheckReadable("title", item.Title), brief.CheckReadable("content", item.Content), brief.CheckNoCommand("title", item.Title))
	if err != nil {
		return err
	}
	return a.propose(func(*api.Panel, *api.Project) (api.Proposal, error) { return api.Proposal{Item: item}, nil })
}

func (a agent) propose(build func(from *api.Panel, in *api.Project) (api.Proposal, error)) error {
	workspace := a.proposals.workspace
	from, project, err := workspace.Snapshot().Caller(a.id)
	if err != nil {
		return err
	}
	proposal, err := build(from, project)
	if err != nil {
		return err
	}
	if err := workspace.Attention.Ask(a.id); err != nil {
		return err
	}
	proposal.Project, proposal.Author = project.ID, from.Name
	added, err := a.proposals.add(proposal)
	if added {
		workspace.Attention.NotifySoon(a.id, attention.Notification{Title: from.Name + " has a proposal", Body: workspace.Headline(proposal.Subject())})
	}
	return err
}
