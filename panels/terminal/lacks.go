package terminal

import (
	"slices"

	"quay/agents/status"
	"quay/panels/settings"
)

// lacks are those that the pane tells of. The offer of approvals shows only while the agent waits for one. It needs the lock.
func (p *panel) lacks() []status.Lack {
	if !p.run.isAlive() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.run.tracker.Lacks()), func(lack status.Lack) bool {
		return lack.Offered && (p.state.Status != status.Waiting || p.terminals.workspace.Settings.Current().CodexApprovals)
	})
}

// AddApprovalHook implements api.Terminals.
func (t *Terminals) AddApprovalHook(id string) error {
	p, err := t.find(id)
	if err != nil {
		return err
	}
	if err := t.workspace.Settings.Update(func(s *settings.Settings) { s.CodexApprovals = true }); err != nil {
		return err
	}
	t.workspace.Feed.Notice("The next time that you start or resume " + p.cli.Title + ", it will ask you to review Quay's hook. Trust it there to answer its requests in Quay.")
	return nil
}
