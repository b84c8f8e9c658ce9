package panels

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/time/rate"

	"quay/agents"
	"quay/agents/status"
)

// An agent may ask for askBurst proposals and shells at once, and then for one
// each askInterval. The pace does not depend on the user's answers, so it
// reveals nothing of them.
const (
	askBurst    = 10
	askInterval = 30 * time.Second
	// maxProposals bounds what a project gathers while the user is away.
	maxProposals = 30
)

// Proposal is work that an agent suggests. Nothing comes of it until the user confirms it in the window.
type Proposal struct {
	ID      int
	Project string
	// Author is the name that the agent had.
	Author string
	// Agent is set for a second agent, with the brief as its Prompt. Otherwise
	// the proposal is of Item.
	Agent *Spec
	Item  NextItem
}

// Headline is the proposal in one line.
func (p Proposal) Headline() string { return status.Headline(p.subject()) }

func (p Proposal) subject() string {
	if p.Agent != nil {
		return p.Agent.Prompt
	}
	return p.Item.Title
}

func (p Proposal) repeats(other Proposal) bool {
	if p.Project != other.Project || (p.Agent == nil) != (other.Agent == nil) {
		return false
	}
	return p.Item.Briefing() == other.Item.Briefing() && (p.Agent == nil || p.Agent.Prompt == other.Agent.Prompt)
}

// ProposeAgent asks the user for a second agent. kind is a kind of agent, or one
// of the project's agents whose kind is meant; empty means the caller's.
func (w *Workspace) ProposeAgent(caller, brief, kind string, worktree bool) error {
	if brief = tidyBrief(brief); brief == "" {
		return errors.New("The brief is empty. Say what the tangent is and why it matters.")
	}
	if err := cmp.Or(checkBriefSize("brief", brief), checkReadable("brief", brief), checkNoCommand("brief", brief)); err != nil {
		return err
	}
	return w.propose(caller, func(from *panel) (Proposal, error) {
		// Only the folder and variables carry over: no flag, and never Skip Permissions.
		spec := &Spec{Kind: from.cli.Kind, Dir: from.spec.Dir, Variables: from.spec.Variables, Prompt: brief, Worktree: worktree}
		if kind != "" {
			spec.Kind = agents.Kind(strings.ToLower(strings.TrimSpace(kind)))
		}
		err := w.checkTakesBrief(spec.Kind)
		if peers := filter(matching(from.project.panels, kind), func(p *panel) bool { return p.cli.IsAgent() }); err != nil && len(peers) > 0 {
			spec.Kind, err = peers[0].cli.Kind, nil
		}
		return Proposal{Agent: spec}, err
	})
}

// ProposeNext asks the user to put an item on the project's Next list.
func (w *Workspace) ProposeNext(caller, title, content string) error {
	item, err := newNextItem(title, content)
	if err = cmp.Or(err, checkReadable("title", item.Title), checkReadable("content", item.Content), checkNoCommand("title", item.Title)); err != nil {
		return err
	}
	return w.propose(caller, func(*panel) (Proposal, error) { return Proposal{Item: item}, nil })
}

func (w *Workspace) propose(caller string, build func(from *panel) (Proposal, error)) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	from := w.panel(caller)
	if from == nil {
		return errCallerGone
	}
	proposal, err := build(from)
	if err != nil {
		return err
	}
	if err := from.ask(); err != nil {
		return err
	}
	w.serial++
	proposal.ID, proposal.Project, proposal.Author = w.serial, from.project.dir, from.name
	switch {
	case slices.ContainsFunc(from.project.proposals, proposal.repeats):
		return nil // Saying so would tell the agent that the user has not answered.
	case len(from.project.proposals) >= maxProposals:
		return fmt.Errorf("%d proposals already wait for the user, so this one was not added. Mention it in your reply instead.", maxProposals)
	}
	from.project.proposals = append(from.project.proposals, proposal)
	w.notifySoon(from, from.name+" has a proposal", w.headline(proposal.subject()))
	w.changed()
	return nil
}

// ask spends one of the agent's requests for the user's attention.
func (p *panel) ask() error {
	if p.asking == nil {
		p.asking = rate.NewLimiter(rate.Every(askInterval), askBurst)
	}
	if !p.asking.Allow() {
		return errors.New("You have asked the user for too many things in a short time, so this was not passed on. Mention it in your reply instead.")
	}
	return nil
}

// DismissProposal drops a proposal. Its author is not told.
func (w *Workspace) DismissProposal(id int) { w.takeProposal(id) }

// ConfirmAgent starts a proposed agent, as the user has edited it. It blocks.
func (w *Workspace) ConfirmAgent(id int, spec Spec) error {
	return w.confirm(id, func(Proposal) error {
		if err := w.checkTakesBrief(spec.Kind); err != nil {
			return err
		}
		spec.task = spec.Prompt
		_, err := w.NewPanel(spec)
		return err
	})
}

// ConfirmNext saves a proposed item, as the user has edited it. It blocks.
func (w *Workspace) ConfirmNext(id int, title, content string) error {
	return w.confirm(id, func(proposal Proposal) error {
		_, err := w.AddNext(proposal.Project, title, content)
		return err
	})
}

// confirm acts on a proposal at most once, and puts it back if that fails.
func (w *Workspace) confirm(id int, act func(Proposal) error) error {
	proposal, ok := w.takeProposal(id)
	if !ok {
		return errors.New("That proposal has been answered already.")
	}
	err := act(proposal)
	if err != nil {
		w.update(func() { w.putBack(proposal) })
	}
	return err
}

// putBack makes a proposal wait again, in its old place, whether or not its project is open.
func (w *Workspace) putBack(proposal Proposal) {
	list := &w.setAside
	if project := w.project(proposal.Project); project != nil {
		list = &project.proposals
	}
	*list = append(*list, proposal)
	slices.SortFunc(*list, func(a, b Proposal) int { return a.ID - b.ID })
}

func (w *Workspace) takeSetAside(project string) (taken []Proposal) {
	w.setAside = slices.DeleteFunc(w.setAside, func(p Proposal) bool {
		if p.Project == project {
			taken = append(taken, p)
		}
		return p.Project == project
	})
	return taken
}

func (w *Workspace) takeProposal(id int) (proposal Proposal, ok bool) {
	w.update(func() {
		for _, project := range w.projects {
			if i := slices.IndexFunc(project.proposals, func(p Proposal) bool { return p.ID == id }); i >= 0 {
				proposal, ok = project.proposals[i], true
				project.proposals = slices.Delete(project.proposals, i, i+1)
			}
		}
	})
	return proposal, ok
}

// checkTakesBrief refuses the kinds that are not agents: a shell would run the text.
func (w *Workspace) checkTakesBrief(kind agents.Kind) error {
	var kinds []string
	for _, cli := range w.Catalog() {
		if cli.IsAgent() {
			kinds = append(kinds, string(cli.Kind))
		}
	}
	if !slices.Contains(kinds, string(kind)) {
		return fmt.Errorf("%.60q is not a kind of agent. Choose one of %s.", kind, strings.Join(kinds, ", "))
	}
	return nil
}

// checkNoCommand refuses a start that a CLI takes for a command of its own: the
// user agrees to a brief, and would not expect it to add a folder or run a line.
func checkNoCommand(what, text string) error {
	if strings.HasPrefix(text, "/") || strings.HasPrefix(text, "!") {
		return fmt.Errorf("The %s starts with %q, which an agent's CLI would take for a command. Start it with a word.", what, text[:1])
	}
	return nil
}

// checkReadable refuses text in which a model would read what the user, who
// confirms it, cannot see. Joiners and emoji's presentation selectors are
// allowed: scripts and emoji need them, and they carry no words.
func checkReadable(what, text string) error {
	for _, r := range text {
		if isHidden(r) && !unicode.Is(unicode.Zs, r) && !strings.ContainsRune("\n\t\u200c\u200d\ufe0e\ufe0f", r) {
			return fmt.Errorf("The %s holds %U, which the user could not see. Use visible text only.", what, r)
		}
	}
	return nil
}

// isHidden reports whether r shows as nothing or as a space that it is not, or
// moves the text around it.
func isHidden(r rune) bool {
	const brailleBlank = '\u2800'
	return !unicode.IsPrint(r) || r == brailleBlank || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}
