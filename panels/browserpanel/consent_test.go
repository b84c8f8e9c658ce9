package browserpanel_test

import (
	"fmt"
	"strings"
	"testing"

	"quay/panels/api"
	"quay/panels/browser"
	"quay/panels/browser/browsertest"
	"quay/panels/panelstest"
	"quay/panels/settings"
)

func withBrowser(t *testing.T) (*panelstest.Workspace, *browsertest.Sites) {
	sites := browsertest.Serve()
	t.Cleanup(sites.Close)
	w := panelstest.Open(t)
	w.Configure(func(s *settings.Settings) { s.BrowserFlags = browsertest.Flags() })
	return w, sites
}

func pageIn(w *panelstest.Workspace, id, address string) *browser.Panel {
	page := w.User.Panels.Surface(id).(*browser.Panel)
	w.Wait(address+" to load", func() bool {
		state := page.State()
		return state.URL == address && state.Title != "" && state.Progress == 1
	})
	return page
}

func TestARequestForTheArmedSiteKeepsTheArmedPage(t *testing.T) {
	w, sites := withBrowser(t)
	agent, app, next := w.Agent("builder"), sites.Page("<title>Admin</title>"), sites.Page("<title>Users</title>")
	id := w.Start(api.Spec{Kind: api.BrowserKind, URL: app})
	panelstest.Check(t, pageIn(w, id, app).SwitchIdentity("admin"))
	page := pageIn(w, id, app)
	panelstest.Check(t, w.User.Browsers.Arm(id, agent.ID, page.State(), browser.WholeIdentity))

	for _, address := range []string{app, next} {
		told := agent.Call("panel_open_browser", panelstest.Args{"url": address, "purpose": "drive"})
		if w.Panel(id).Driver != agent.ID || len(w.Snapshot().AllPanels()) != 2 || !strings.Contains(told, id) || !strings.Contains(told, "admin") {
			t.Fatalf("the agent was told %q, and the panel is %+v", told, w.Panel(id))
		}
		pageIn(w, id, address)
	}

	told := agent.Call("panel_open_browser", panelstest.Args{"url": strings.Replace(app, "localhost", "127.0.0.1", 1), "purpose": "drive"})
	notices := fmt.Sprint(w.Snapshot().Notices)
	if w.Panel(id).Driver != "" || !strings.Contains(told, "no longer drive panel "+id) || !strings.Contains(notices, "disarmed") {
		t.Errorf("for another host the agent was told %q, and the user %q", told, notices)
	}
}
