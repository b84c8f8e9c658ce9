package e2e

import (
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

// The rig gives every real CLI a proxy and no exemption. These are the ways to undo Quay's own.
func TestTheBridgeIsReachedPastAProxy(t *testing.T) {
	for name, c := range map[string]struct{ kind, variable, file, text string }{
		"claude":          {kind: "claude", variable: "no_proxy=corp.example"},
		"claude settings": {"claude", "X=1", "demo/.claude/settings.json", `{"env":{"NO_PROXY":"corp.example","no_proxy":"corp.example"}}`},
		"codex":           {kind: "codex", variable: "no_proxy=corp.example"},
		"codex star":      {kind: "codex", variable: "NO_PROXY=*"},
		"codex dotenv":    {"codex", "X=1", ".codex/.env", "export NO_PROXY=corp.example\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q := rig.New(t).Real(c.kind)
			q.Env["ALL_PROXY"], q.Env["http_proxy"] = q.Model.URL, q.Model.URL
			if c.file != "" {
				q.WriteFile(q.Dir+"/"+c.file, c.text)
			}
			q.Model.On("who is here", model.Call("quay_list_agents", nil))
			neighbour := q.Serve().StandIns("aider").Agent("aider", "neighbour")
			bridge := strings.Split(neighbour.Launch().Env["QUAY_MCP_URL"], "/")[2]
			p := q.Open(c.kind, "p", "--env", c.variable).WaitStatus("idle")
			q.Run("send", p.ID, "who is here")
			rig.WantText(t, q.WaitResult("who is here"), "neighbour")
			for _, request := range q.Model.Refused() {
				if strings.Contains(request, bridge) {
					t.Errorf("the proxy got %s", request)
				}
			}
		})
	}
}
