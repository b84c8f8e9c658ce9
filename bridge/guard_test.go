package bridge_test

import (
	"net/http"
	"strings"
	"testing"

	. "quay/panels/panelstest"
)

func TestTheBridgeAnswersOnlyALiveTokenFromThisMachine(t *testing.T) {
	t.Parallel()
	w := Open(t)
	agent := w.Agent("agent")
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	status := func(address, body string, change func(*http.Request)) int {
		request, _ := http.NewRequest(http.MethodPost, address, strings.NewReader(body))
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Accept", "application/json, text/event-stream")
		request.Header.Set("Authorization", "Bearer "+agent.Getenv("QUAY_A2A_TOKEN"))
		change(request)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		return response.StatusCode
	}
	asIs := func(*http.Request) {}

	for _, address := range []string{agent.Getenv("QUAY_MCP_URL"), agent.Getenv("QUAY_EVENTS_URL")} {
		for name, c := range map[string]struct {
			change func(*http.Request)
			want   int
		}{
			"its token":        {asIs, http.StatusOK},
			"no token":         {func(r *http.Request) { r.Header.Del("Authorization") }, http.StatusUnauthorized},
			"a wrong token":    {func(r *http.Request) { r.Header.Set("Authorization", "Bearer wrong") }, http.StatusUnauthorized},
			"a foreign Host":   {func(r *http.Request) { r.Host = "example.test" }, http.StatusForbidden},
			"a foreign Origin": {func(r *http.Request) { r.Header.Set("Origin", "http://example.test") }, http.StatusForbidden},
		} {
			if got := status(address, ping, c.change); got != c.want {
				t.Errorf("%s with %s: status %d, want %d", address, name, got, c.want)
			}
		}
	}
	Check(t, w.User.Panels.Close(agent.ID))
	if got := status(agent.Getenv("QUAY_MCP_URL"), ping, asIs); got != http.StatusUnauthorized {
		t.Errorf("a closed panel's token got status %d", got)
	}
}

func TestATokenLastsAsLongAsItsProcess(t *testing.T) {
	t.Parallel()
	w := Open(t)
	first := w.Agent("a")
	w.HandOver()
	w.Reopen()
	wantText(t, first.Call("quay_list_agents", nil), first.ID)
	first.Exit(0)
	Check(t, w.User.Terminals.Relaunch(first.ID, false))
	wantText(t, w.AgentIn("a").Call("quay_list_agents", nil), first.ID)
	_, err := first.Peer().Call(t.Context(), "quay_list_agents", nil)
	Refused(t, err, "Unauthorized")
}
