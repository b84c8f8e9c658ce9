// Package catalog lists the CLIs that Quay knows without any settings.
package catalog

import (
	"quay/agents"
	"quay/agents/claude"
	"quay/agents/codex"
	"quay/agents/gemini"
	"quay/agents/opencode"
	"quay/agents/others"
)

// CLIs are in the order that the dialog offers them. The first is the default.
var CLIs = []agents.CLI{
	claude.CLI(),
	codex.CLI(),
	opencode.CLI(),
	others.Antigravity(),
	others.Pi(),
	gemini.CLI(),
	others.Grok(),
	others.Aider(),
	others.Kiro(),
	others.Copilot(),
	others.Archon(),
}

// New returns every kind of terminal, with the user's own. It leaves out one of those that is wrong, and says why.
func New(custom []agents.Custom) (agents.Catalog, error) { return agents.NewCatalog(CLIs, custom) }

// BuiltIn returns every kind of terminal but the user's own.
func BuiltIn() agents.Catalog {
	all, _ := New(nil) // Only the user's can be wrong.
	return all
}
