package devserver_test

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"quay/panels/api"
	"quay/panels/panelstest"
)

// TestServe is the dev server of the test below.
func TestServe(t *testing.T) {
	if os.Getenv("SERVE") == "" {
		t.Skip("it runs in a panel")
	}
	fmt.Println("listening at", panelstest.Must(net.Listen("tcp", "127.0.0.1:0"))(t).Addr())
	time.Sleep(time.Hour)
}

func TestTheRunCommandStartsOnceInAWorktreeAndItsPortIsListed(t *testing.T) {
	w := panelstest.Open(t)
	agent := w.AgentWith(api.Spec{Name: "dark-mode", Worktree: true})
	dir := agent.Panel().Dir
	panelstest.Refused(t, w.User.DevServers.Run(dir), "no run command")
	// The server leaves its parent and its session, as one does that an agent starts in the background.
	panelstest.Check(t, w.User.DevServers.SetCommand(w.Project, fmt.Sprintf("(SERVE=1 setsid %q -test.run TestServe &); cat", os.Args[0])))
	panelstest.Check(t, w.User.DevServers.Run(dir))
	server := w.WaitPanel("run-dark-mode", "a port", func(p *api.Panel) bool { return len(p.Ports) == 1 })
	w.WaitText(server.ID, fmt.Sprint("listening at 127.0.0.1:", server.Ports[0]))

	panelstest.Check(t, w.User.DevServers.Run(dir))
	snapshot := w.Snapshot()
	if len(snapshot.AllPanels()) != 2 || server.Dir != dir || len(agent.Panel().Ports) > 0 {
		t.Errorf("there are %d panels, and the server's is %+v", len(snapshot.AllPanels()), server)
	}
	if found := snapshot.ServerOf(&api.Panel{URL: fmt.Sprintf("http://localhost:%d/cart", server.Ports[0])}); found == nil || snapshot.TaskBehind(found).ID != agent.ID {
		t.Errorf("a page on that port is served by %+v", found)
	}
	if listed := agent.Call("panel_list", nil); !strings.Contains(listed, fmt.Sprintf(`"ports":[%d]`, server.Ports[0])) {
		t.Errorf("panel_list gives %s", listed)
	}
}
