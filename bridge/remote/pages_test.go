package remote_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"quay/panels/api"
	"quay/panels/browser"
	"quay/panels/browser/browsertest"
	"quay/panels/browser/playwright"
	. "quay/panels/panelstest"
	"quay/panels/settings"
)

// Chrome leaves names to the proxy, which is in this process. No test may reach past this machine.
func init() {
	net.DefaultResolver.PreferGo = true
	net.DefaultResolver.Dial = func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("no names in tests") }
}

func withChrome(t *testing.T, w *Workspace) {
	w.Configure(func(s *settings.Settings) { s.BrowserFlags = browsertest.Flags() })
	fetched := &playwright.Installation{Dir: browsertest.PlaywrightDir(), Environ: os.Environ, LookPath: browsertest.LookPath}
	Must(fetched.Script(t.Context()))(t)
	name := "playwright-mcp-" + playwright.Version
	Check(t, os.MkdirAll(w.Folders.Cache, 0o700))
	Check(t, os.Symlink(filepath.Join(fetched.Dir, name), filepath.Join(w.Folders.Cache, name)))
	w.Install("node", fmt.Sprintf(`exec %q "$@"`, Must(browsertest.LookPath("node"))(t)))
}

func titled(j *Joined, id, title string) *browser.Panel {
	page := j.Near.User.Panels.Surface(id).(*browser.Panel)
	j.Near.Wait("the page "+title, func() bool { return page.State().Title == title })
	return page
}

// Both machines have one loopback here, so what shows that a page goes through the link is that it cannot load without.
func TestAHostsPagesReachItsLoopbackWithCookiesAndConsentOfTheirOwn(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	withChrome(t, j.Near)
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err == nil {
			socket.Write(r.Context(), websocket.MessageText, []byte("socket"))
			socket.Close(websocket.StatusNormalClosure, "")
		}
	}))
	defer echo.Close()
	var offlineHits atomic.Int32
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/login":
			w.Header().Set("Set-Cookie", "session=local")
		case "/offline":
			offlineHits.Add(1)
		}
		fmt.Fprintf(w, `<html><h1>Shop</h1><script>new WebSocket("ws://%s").onmessage = e => document.title = e.data + " [" + document.cookie + "]"</script>`, echo.Listener.Addr())
	}))
	defer app.Close()
	address := strings.Replace(app.URL, "127.0.0.1", "localhost", 1)
	local := j.Near.Start(api.Spec{Kind: api.BrowserKind, URL: address + "/login"})
	titled(j, local, "socket [session=local]")

	agent := j.Far.Agent("builder")
	role := j.Server().Agent(agent.Role())
	opened := Must(role.Browser.Open(ctx, address, "drive"))(t)
	id := "far:" + opened.PanelID
	page := titled(j, id, "socket []")
	if p := snapshot(j).Panel(id); p.Project != j.Project || p.Driver != "far:"+agent.ID || page.State().Pin == "" {
		t.Errorf("the panel is %+v", p)
	}
	if result := Must(role.Browser.Call(ctx, "browser_snapshot", []byte("{}")))(t); !strings.Contains(fmt.Sprint(result), "Shop") {
		t.Errorf("the agent read %+v", result)
	}
	if listed := Must(role.Panels.List())(t); len(listed) != 2 || listed[1].ID != opened.PanelID || listed[1].Driver != agent.ID {
		t.Errorf("the agent's list is %+v", listed)
	}
	localPage := j.Near.User.Panels.Surface(local).(*browser.Panel)
	if j.Near.User.Browsers.Arm(local, "far:"+agent.ID, localPage.State(), browser.WholeIdentity) == nil {
		t.Error("a host's agent was armed for a page of this machine")
	}

	own := Must(j.Near.User.Panels.New(api.Spec{Kind: api.BrowserKind, Dir: j.Project, URL: app.URL, Focus: true}))(t)
	page = titled(j, own, "socket []")
	Check(t, j.Near.User.Browsers.Arm(own, "far:"+agent.ID, page.State(), browser.WholeIdentity))
	if shell := start(t, j, "exec cat"); snapshot(j).Focused().ID != shell || !snapshot(j).Shown().Layout.Shows(id) {
		t.Errorf("after a new terminal the panes are %q", snapshot(j).Shown().Layout.Panels())
	}
	agent.Exit(0)
	j.Near.Wait("the arming to end", func() bool { return snapshot(j).Panel(own).Driver == "" })

	j.Link.Down()
	waitPhase(j, false)
	Check(t, page.Navigate(app.URL+"/offline"))
	j.Near.Wait("the page to fail", func() bool { state := page.State(); return state.Progress == 1 && state.Title != "socket []" })
	if offlineHits.Load() > 0 {
		t.Error("a host's page reached this machine's loopback")
	}
	_, err := j.Server().Agent(j.Far.Agent("later").Role()).Browser.Open(ctx, address, "drive")
	Refused(t, err, "No Quay window is attached")
}
