package e2e

import (
	"fmt"
	"image"
	"image/color"
	"net/http"
	"slices"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/panels/browser/browsertest"
)

const (
	onePanelSentence = "This endpoint is one Quay panel; open a new panel yourself."
	pinnedSentence   = "This panel is pinned to loopback origins and cannot navigate there; ask the user for a browser panel they arm themselves."
)

func TestPurposeAndHostDecideWhatAnAgentCanRead(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	sites := rig.WithBrowser(t, q)
	app := sites.Handle(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("login") {
			http.SetCookie(w, &http.Cookie{Name: "dev", Value: "signed-in", Path: "/", HttpOnly: true})
		}
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, "<h1>dev app: %s</h1>", r.Header.Get("Cookie"))
	})
	agent := q.Serve().Agent("claude", "builder")
	says := func(tool string, args rig.ToolArgs, wants ...string) {
		t.Helper()
		rig.WantText(t, agent.Call(tool, args).Text, wants...)
	}
	open := func(address, purpose string, armed bool) {
		t.Helper()
		told := rig.MustCall(t, agent, "panel_open_browser", rig.ToolArgs{"url": address, "purpose": purpose})
		read := agent.Call("browser_snapshot", nil)
		if panels := rig.BrowsersOf(q); len(panels) != 1 || (panels[0].Driver == agent.ID) != armed || read.IsError == armed {
			t.Fatalf("%s for %s: the agent was told %q and read %+v; the panels are %+v", address, purpose, told, read, panels)
		}
		if !armed {
			rig.WantText(t, read.Text, "ask the user")
		}
	}
	open(app+"?login", "display", false)
	open(sites.Mail+"/login", "display", false)
	for _, public := range []string{sites.Mail + "/localhost", strings.Replace(sites.Mail, "//", "//localhost@", 1)} {
		open(public, "drive", false)
	}
	// Nothing loads from [::1], which the test's Chrome cannot reach, but it is the address that decides.
	for _, host := range []string{"127.0.0.1", "[::1]", "shop.localhost", "localhost"} {
		open(strings.Replace(app, "localhost", host, 1), "drive", true)
	}
	says("browser_snapshot", nil, "dev app: dev=signed-in")

	says("browser_navigate", rig.ToolArgs{"url": sites.Mail + "/pinned"}, pinnedSentence)
	says("browser_navigate", rig.ToolArgs{"url": sites.Redirect(sites.Mail + "/pinned")}, pinnedSentence)
	says("browser_evaluate", rig.ToolArgs{"function": fmt.Sprintf(`() => fetch(%q, {credentials: "include", mode: "no-cors"}).then(() => "sent")`, sites.Mail+"/fetched")}, `"sent"`)
	if hits := slices.Concat(sites.Hits("/pinned"), sites.Hits("/fetched")); !slices.Equal(hits, []browsertest.Hit{{Path: "/fetched"}}) {
		t.Errorf("the mail site got %+v", hits)
	}
	says("browser_tabs", rig.ToolArgs{"action": "new"}, onePanelSentence)
	says("browser_tabs", rig.ToolArgs{"action": "close"}, onePanelSentence)
	says("browser_close", nil, onePanelSentence)
	says("browser_run_code_unsafe", rig.ToolArgs{"code": "async () => 1"}, "does not offer it")
	says("browser_snapshot", nil, "dev app")

	q.Run("close", rig.BrowsersOf(q)[0].ID)
	says("browser_snapshot", nil, "ask the user")
}

func TestAnAgentsScriptEndsWithItsArming(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	sites := rig.WithBrowser(t, q)
	reports := make(chan string, 8)
	report := sites.Handle(func(_ http.ResponseWriter, r *http.Request) { reports <- r.URL.RawQuery })
	app := sites.Page(fmt.Sprintf(`<input id=who oninput="fetch('%s?' + value + ':' + window.left)">`, report))
	agent := q.Serve().Agent("claude", "builder")
	rig.MustCall(t, agent, "panel_open_browser", rig.ToolArgs{"url": app, "purpose": "drive"})
	rig.MustCall(t, agent, "browser_evaluate", rig.ToolArgs{"function": "() => window.left = 'script'"})
	rig.MustCall(t, agent, "browser_type", rig.ToolArgs{"target": "#who", "text": "Ada"})
	q.Run("close", agent.ID)
	q.Wait("the field to be filled in a fresh page", func() bool { return len(reports) == 2 })
	if before, after := <-reports, <-reports; before != "Ada:script" || after != "Ada:undefined" {
		t.Errorf("the page reported %q and then %q", before, after)
	}
}

func TestAfterARestartAnAgentStillHasItsPanelAtAnAddressThatLoads(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	sites := rig.WithBrowser(t, q)
	agent, app := q.Serve().Agent("claude", "builder"), sites.Page("dev app")
	isAt := func(prefix string) {
		t.Helper()
		q.Wait("the one panel to be at "+prefix, func() bool {
			panels := rig.BrowsersOf(q)
			return len(panels) == 1 && strings.HasPrefix(panels[0].URL, prefix)
		})
	}
	rig.MustCall(t, agent, "panel_open_browser", rig.ToolArgs{"url": app, "purpose": "drive"})
	rig.MustCall(t, agent, "browser_evaluate", rig.ToolArgs{"function": `() => { location = URL.createObjectURL(new Blob(["report"], {type: "text/plain"})) }`})
	isAt("blob:")
	q.Run("restart")
	isAt(app)
	rig.MustCall(t, agent, "panel_open_browser", rig.ToolArgs{"url": sites.Mail + "/next", "purpose": "display"})
	isAt(sites.Mail + "/next")
}

func TestDisarmingOffersWhatWasTypedForCopying(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	sites := rig.WithBrowser(t, q)
	w, red := q.Window(), color.RGBA{R: 255, A: 255}
	agent := q.Agent("claude", "builder")
	rig.MustCall(t, agent, "panel_open_browser", rig.ToolArgs{"url": sites.Page("<p style='height: 100px'>app"), "purpose": "drive"})
	// The fresh page will have no such field to put the text back into.
	rig.MustCall(t, agent, "browser_evaluate", rig.ToolArgs{"function": `() => document.body.insertAdjacentHTML("beforeend", "<input id=note style='background: #f00'>")`})
	clickMiddle(w, rig.FindColour(w, "the field", red))
	w.Type("Dear all")
	q.Wait("the text to arrive", func() bool { return strings.Contains(agent.Call("browser_snapshot", nil).Text, "Dear all") })
	w.Key("ctrl+shift+a")
	w.WaitFor("the fresh page", func(screen image.Image) bool {
		return rig.AreaOf(screen, red).Empty() && !rig.AreaOf(screen, color.White).Empty()
	})
	w.Screenshot("browser-renewed")
	q.Wait("the copy", func() bool {
		w.Key("F6", "Return")
		return clipboard(q) == "Dear all"
	})
}
