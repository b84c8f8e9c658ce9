package claude

import (
	"strings"

	"quay/agents"
	"quay/agents/status"
)

// The forms of the command line for an organisation's policy. Claude Code would refuse to start with more.
const (
	withoutServers     agents.Form = "without MCP servers"
	withoutSideloading agents.Form = "without MCP servers and plugins"
)

// policy is what an organisation forbids.
type policy struct{ ownServersOnly, noSideloading, ownHooksOnly bool }

func (p policy) allowsServers() bool { return !p.ownServersOnly && !p.noSideloading }

func readPolicy(l *agents.Launch) policy {
	p := policy{
		ownServersOnly: l.Form == withoutServers || l.ReadOwn(l.Under(managedFolder(l), "managed-mcp.json")) != nil,
		noSideloading:  l.Form == withoutSideloading,
	}
	for _, layer := range readManaged(l) {
		p.noSideloading, p.ownHooksOnly = p.noSideloading || layer.DisableSideloadFlags, p.ownHooksOnly || layer.AllowManagedHooksOnly
	}
	return p
}

// refused learns of a policy that is in no file, such as one from the organisation's server.
func refused(lastWords string, _ agents.Form) (agents.Retry, bool) {
	switch {
	case strings.Contains(lastWords, "disableSideloadFlags"):
		return agents.Retry{Form: withoutSideloading}, true
	case strings.Contains(lastWords, "enterpriseMCPconfig"):
		return agents.Retry{Form: withoutServers}, true
	}
	return agents.Retry{}, false
}

func noHooks(why, advice string) status.Lack {
	return status.Lack{Ability: status.RunsHooks, Missing: "Approvals are answered only in this agent's terminal, and Quay does not see which tools it uses.", Why: why, Advice: advice}
}

func lacks(l *agents.Launch) (all []status.Lack) {
	const askAdministrator = "Only its administrator can allow that."
	p, hooksOff := readPolicy(l), false
	for _, layer := range readLayers(l) {
		if layer.DisableAllHooks != nil {
			hooksOff = *layer.DisableAllHooks
		}
	}
	if !p.allowsServers() {
		rule := "managed-mcp.json"
		if p.noSideloading {
			rule = "disableSideloadFlags"
		}
		all = append(all, status.Lack{
			Ability: status.HasTools, Missing: "This agent answers messages, but has none of Quay's tools.",
			Why: "Your organisation's " + rule + " forbids further MCP servers.", Advice: askAdministrator,
		})
	}
	switch why := whyNoStatusLine(l); {
	case p.noSideloading:
		all = append(all, noHooks("Your organisation's disableSideloadFlags forbids Quay's plugin.", askAdministrator))
	case p.ownHooksOnly:
		all = append(all, noHooks("Your organisation's allowManagedHooksOnly forbids Quay's hooks.", askAdministrator))
	case hooksOff:
		all = append(all, noHooks("Claude Code's settings have disableAllHooks.", "Remove that, and start the agent again."))
	case strings.HasPrefix(why, "--"):
		all = append(all, status.Lack{
			Ability: status.ShowsCost, Missing: "Quay shows this agent's tokens, but not its cost, context or limits.",
			Why: "They come through a status line, which Quay does not add beside " + why + ".", Advice: "Start it without that flag to see them.",
		})
	}
	return all
}
