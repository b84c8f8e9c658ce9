package agents

import (
	"strings"

	"quay/agents/status"
)

// approvals says whether the launched CLI will run any shell command without asking. An agent
// that can do that can do all the rest.
func (l *Launch) approvals() status.Approvals {
	if l.CLI.Approvals != nil {
		return l.CLI.Approvals(l)
	}
	// A further CLI's flag may have a value, and may be part of its command.
	spaced := func(args ...string) string { return " " + strings.ReplaceAll(strings.Join(args, " "), "=", " ") + " " }
	return status.Approvals{ByMode: l.CLI.SkipFlag != "" && strings.Contains(spaced(l.AllFlags()...), spaced(l.CLI.SkipFlag))}
}
