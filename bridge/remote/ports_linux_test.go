package remote_test

import (
	"fmt"
	"net"
	"os"
	"testing"
	"time"

	"quay/panels/api"
	. "quay/panels/panelstest"
)

// TestServe is the dev server of the test below.
func TestServe(t *testing.T) {
	if os.Getenv("SERVE") == "" {
		t.Skip("it runs in a panel")
	}
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	fmt.Println("listening at", listener.Addr())
	time.Sleep(time.Hour)
}

func TestAHostsPortIsOnItsRowAndServesOnlyItsPages(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	id := start(t, j, fmt.Sprintf("SERVE=1 exec %q -test.run TestServe", os.Args[0]))
	port := seen(j, id, "a port", func(p *api.Panel) bool { return len(p.Ports) == 1 }).Ports[0]
	shows(j, watch(t, j.Near, id, 80, 24), fmt.Sprint("127.0.0.1:", port))
	address := fmt.Sprintf("http://localhost:%d/", port)
	if s := snapshot(j); s.ServerOf(&api.Panel{Host: "far", URL: address}) != s.Panel(id) || s.ServerOf(&api.Panel{URL: address}) != nil {
		t.Error("the port is taken for the wrong machine's")
	}
}
