package agents

import (
	"slices"
	"strings"
)

// RelayVerb is the hidden verb of Quay's executable that serves one of the bridge's MCP servers on
// its standard input and output. It is for a CLI that cannot be kept from using a proxy for HTTP.
const RelayVerb = "quay-mcp-relay"

const bridgeHost = "127.0.0.1"

// exemptBridge keeps calls to the bridge, which carry the token, away from any proxy. It does so even
// if no proxy is set, as a wrapper script or the CLI's settings may set one later. Programs disagree
// on which spelling of the variable comes first, so both get the exemptions of both.
func (e *Environment) exemptBridge() {
	var hosts []string
	for _, host := range exemptions(e.Get("no_proxy") + "," + e.Get("NO_PROXY") + "," + bridgeHost) {
		if !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	if slices.Contains(hosts, "*") {
		hosts = []string{"*"} // To curl, Python and others it means every host only if it stands alone.
	}
	e.Set("no_proxy", strings.Join(hosts, ","))
	e.Set("NO_PROXY", strings.Join(hosts, ","))
}

func exemptions(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// DropsExemption reports whether variables that a CLI lays over its environment undo exemptBridge.
func DropsExemption(variables map[string]string) bool {
	for name, list := range variables {
		if strings.EqualFold(name, "NO_PROXY") && !slices.Contains(exemptions(list), bridgeHost) {
			return true
		}
	}
	return false
}
