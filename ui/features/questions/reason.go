package questions

import "quay/ui/shell"

// openReason denies one request, with words that the agent's model is given.
func openReason(w shell.Host, q question) {
	shell.Ask(w, shell.TextQuestion{Title: "Deny with a reason", Verb: "Deny", Width: 520, Caption: "The agent is told this, and goes on", Hint: "What should it do instead?"},
		func(reason string) error { return w.User().Approvals.DenyBecause(q.id.approval, reason) })
}
