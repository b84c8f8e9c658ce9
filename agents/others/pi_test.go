package others

import (
	"testing"

	"quay/agents"
	"quay/agents/agentstest"
)

func TestPisSettingsCanMoveItsConversations(t *testing.T) {
	host := agentstest.Machine("linux", map[string]string{"/bin/pi": "", "/home/me/.pi/agent/settings.json": `{"sessionDir":"kept"}`})
	if root := agentstest.Start(t, Pi(), agents.Options{Dir: "/work"}, host).Transcripts.Root; root != "/work/kept" {
		t.Errorf("got %s", root)
	}
}
