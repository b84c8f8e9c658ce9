package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

func TestTheMCPServersPassTheConformanceScenarios(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	for _, tool := range []string{"node", "conformance"} {
		if err := q.InstallPinned(tool); err != nil {
			t.Fatal(err)
		}
	}
	agent := q.Agent("claude", "agent")
	launch := agent.Launch()
	var config struct {
		MCPServers map[string]struct{ URL string }
	}
	if err := json.Unmarshal([]byte(launch.Args[len(launch.Args)-1]), &config); err != nil || len(config.MCPServers) == 0 {
		t.Fatalf("no servers in %q: %v", launch.Args, err)
	}
	bridge, _ := url.Parse(launch.Env["QUAY_MCP_URL"])
	// The suite cannot send a token, so this adds it. Host passes through, for the rebinding check.
	front := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = bridge.Scheme, bridge.Host },
		Transport:     agent.Peer.HTTP.Transport,
		FlushInterval: -1,
	})
	defer front.Close()

	// The suite's other scenarios need its own fixture tools, or resources and prompts.
	for _, server := range config.MCPServers {
		path := strings.TrimPrefix(server.URL, "http://"+bridge.Host)
		for _, scenario := range []string{"server-initialize", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"} {
			report := q.Exec("conformance", "server", "--url", front.URL+path, "--scenario", scenario)
			rig.WantText(t, report, " 0 failed")
		}
	}
}

func TestAPinnedBridgePort(t *testing.T) {
	t.Parallel()
	// Below the range from which the system hands out ports, so no other test can take it meanwhile.
	var taken net.Listener
	for port := 20000; taken == nil; port++ {
		taken, _ = net.Listen("tcp", net.JoinHostPort("127.0.0.1", fmt.Sprint(port)))
	}
	defer taken.Close()
	_, port, _ := net.SplitHostPort(taken.Addr().String())

	for _, bad := range []string{"0", "65536", "abc", port} {
		q := rig.New(t)
		q.Env["QUAY_BRIDGE_PORT"] = bad
		q.Serve().Open("command", "shell", "--command=echo $((6 * 7))").WaitText("42")
		rig.WantText(t, q.Log(), "QUAY_BRIDGE_PORT", bad)
	}

	taken.Close()
	q := rig.New(t).StandIns("claude")
	q.Env["QUAY_BRIDGE_PORT"] = port
	env := q.Serve().Agent("claude", "agent").Launch().Env
	if got, want := env["QUAY_MCP_URL"], "http://127.0.0.1:"+port+"/mcp"; got != want || env["QUAY_BRIDGE_PORT"] != "" {
		t.Errorf("QUAY_MCP_URL is %s, want %s; QUAY_BRIDGE_PORT is %q", got, want, env["QUAY_BRIDGE_PORT"])
	}
}
