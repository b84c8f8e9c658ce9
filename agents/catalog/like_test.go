package catalog_test

import (
	"strings"
	"testing"

	"quay/agents"
	"quay/agents/catalog"
)

func TestAWrongLikeOrEnvIsRefused(t *testing.T) {
	for want, c := range map[string]agents.Custom{
		"built-in agent only": {Kind: "work", Like: "shell"},
		"leave them out":      {Kind: "work", Like: "claude", SkipFlag: "--yes"},
		"needs a command":     {Kind: "work", Like: "claude", Command: []string{""}},
		"cannot name":         {Kind: "work", Like: "claude", Env: map[string]string{"A B": ""}},
	} {
		if _, err := catalog.New([]agents.Custom{c}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
