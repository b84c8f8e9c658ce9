package tools

import (
	"context"
	"fmt"

	"quay/agents"
	"quay/panels/orders"
)

// orderTools are the work-order tools of the quay server. None admits an order,
// names a check or merges: those are the user's, in the window.
func (c caller) orderTools() []tool {
	return []tool{
		newTool("machina_submit_work_order",
			"Proposes a self-contained piece of work for a new agent, and returns its id. Nothing happens until the user admits it. "+
				"Its author then gets a git worktree of its own, made from the last commit of the base branch, and sees none of your "+
				"conversation or uncommitted changes. Its work must pass the user's own checks, and only the user merges it. "+
				"The outcome reaches you as a message, so do not poll.",
			c.submitOrder),
		newTool("machina_get_work_order",
			"Gives a work order's brief, its last verdict and its state: proposed, queued, working, checking, passed, failed, merged or declined.",
			c.getOrder).readOnly(),
		newTool("machina_submit_deliverable",
			"Delivers the work order of which you are the author. Quay commits everything in its worktree, refuses changes outside "+
				"the allowed paths, and runs the user's checks on that commit. End your turn afterwards: the verdict reaches you as a message.",
			c.submitDeliverable),
	}
}

type orderArguments struct {
	Title          string   `json:"title" jsonschema:"The work in one line. It becomes the commit's subject."`
	Objective      string   `json:"objective" jsonschema:"What must be true when it is done, with all the context that its author needs."`
	Paths          []string `json:"allowed_output_paths" jsonschema:"The only files that may change, from the top of the repository: files, folders, or patterns such as src/**/*_test.go. Include tests and docs."`
	Base           string   `json:"base_branch,omitempty" jsonschema:"The local branch to start from and merge into. By default the one that the project's checkout is on."`
	Author         string   `json:"author_agent,omitempty" jsonschema:"The CLI of the new agent: claude, codex or opencode, or the name of an agent here whose CLI is meant. By default yours."`
	MaxCorrections *int     `json:"max_corrections,omitempty" jsonschema:"How many more deliveries may follow a failed one before the user is asked. 3 by default, 20 at most."`
	DependsOn      []string `json:"depends_on,omitempty" jsonschema:"The ids of earlier orders that must be merged before this one starts."`
}

func (c caller) submitOrder(_ context.Context, in orderArguments) (string, error) {
	brief := orders.Brief{
		Title: in.Title, Objective: in.Objective, Paths: in.Paths, Base: in.Base,
		Kind: agents.Kind(in.Author), MaxCorrections: orders.DefaultCorrections, DependsOn: in.DependsOn,
	}
	if in.MaxCorrections != nil {
		brief.MaxCorrections = *in.MaxCorrections
	}
	o, err := c.Orders.Propose(brief)
	return fmt.Sprintf("%s is proposed. Nothing happens until the user admits it, and its outcome will reach you as a message.", o.ID), err
}

type orderID struct {
	ID string `json:"work_order_id" jsonschema:"The order's id, such as WO-1."`
}

// orderEntry is an order as the tools describe it.
type orderEntry struct {
	ID    string       `json:"work_order_id"`
	State orders.State `json:"state"`
	Note  string       `json:"note,omitempty"`
	orders.Brief
	WaitsFor        []string        `json:"waits_for,omitempty"`
	Author          string          `json:"author_terminal_id,omitempty"`
	Branch          string          `json:"branch,omitempty"`
	Worktree        string          `json:"worktree,omitempty"`
	CorrectionsLeft int             `json:"corrections_left"`
	Verdict         *orders.Verdict `json:"last_verdict"`
}

func (c caller) getOrder(_ context.Context, in orderID) (string, error) {
	board, err := c.Orders.Board()
	if err != nil {
		return "", err
	}
	o, err := board.Find(in.ID)
	if err != nil {
		return "", err
	}
	return asJSON(orderEntry{
		ID: o.ID, State: o.State, Note: o.Note, Brief: o.Brief, WaitsFor: board.Awaited(o), Author: o.Author.Panel,
		Branch: o.Branch, Worktree: o.Worktree, CorrectionsLeft: o.CorrectionsLeft(), Verdict: o.Verdict,
	})
}

func (c caller) submitDeliverable(_ context.Context, in orderID) (string, error) {
	o, err := c.Orders.Deliver(in.ID)
	return fmt.Sprintf("Delivery %d of %s was received. End your turn now: the verdict will reach you as a message.", o.Deliveries, o.ID), err
}
