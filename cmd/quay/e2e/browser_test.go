package e2e

import (
	"fmt"
	"image"
	"image/color"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/assets"
	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/browser/browsertest"
)

func clickMiddle(w *rig.Window, area image.Rectangle) {
	w.Click((area.Min.X+area.Max.X)/2, (area.Min.Y+area.Max.Y)/2)
}

func TestClaudeDrivesLoopbackAloneAndAPublicSiteOnlyWhileArmed(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real("claude")
	sites := rig.WithBrowser(t, q)
	app := sites.Handle(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.Method == http.MethodPost {
			fmt.Fprintf(w, "<title>Invoices</title><h1>Invoice %d is for %s</h1>", 1040+len(r.FormValue("customer")), r.FormValue("customer"))
			return
		}
		fmt.Fprint(w, `<title>New invoice</title><form method=post><input name=customer aria-label=Customer><button>Create</button></form>`)
	})
	w := q.Window()
	builder := q.Open("claude", "builder", "--flags=--permission-mode manual").WaitStatus("idle")
	turn := func(prompt string, calls ...model.Step) []string {
		q.Model.On(prompt, calls...)
		q.Run("send", builder.ID, prompt, "--wait")
		return q.WaitRequest("the last result of "+prompt, func(r model.Request) bool {
			return strings.Contains(r.Prompt, prompt) && len(r.Results) == len(calls)
		}).Results
	}
	read := model.Call("browser_snapshot", rig.ToolArgs{})

	results := turn("check the form",
		model.Call("panel_open_browser", rig.ToolArgs{"url": app, "purpose": "drive"}),
		model.Call("browser_fill_form", map[string][]rig.ToolArgs{"fields": {{"name": "Customer", "type": "textbox", "target": "input", "value": "North Pier"}}}),
		model.Call("browser_click", rig.ToolArgs{"target": "button"}),
		read)
	if !strings.Contains(results[3], "Invoice 1050 is for North Pier") {
		t.Fatalf("the agent got %q", results)
	}
	if panel := rig.BrowsersOf(q)[0]; panel.Driver != builder.ID || panel.URL != app {
		t.Errorf("the panel is listed as %+v", panel)
	}
	armed := assets.ThemeNamed("dark").UI.Armed
	rig.FindColour(w, "the armed mark", armed)
	w.Screenshot("browser-pinned")

	unreadable := func(result string) {
		t.Helper()
		if strings.Contains(result, browsertest.MailSecret) || !strings.Contains(result, "ask the user") {
			t.Fatalf("unarmed, the agent got %q", result)
		}
	}
	results = turn("open my mail", model.Call("panel_open_browser", rig.ToolArgs{"url": sites.Mail + "/login", "purpose": "drive"}), read)
	if panels := rig.BrowsersOf(q); len(panels) != 1 || panels[0].Driver != "" || !strings.Contains(results[0], "Ask the user") {
		t.Fatalf("the agent was told %q, and the panels are %+v", results[0], panels)
	}
	unreadable(results[1])

	// The pointer icon is the fourth control from the right of the header, above the page.
	var page image.Rectangle
	w.WaitFor("the unarmed page", func(screen image.Image) bool {
		page = rig.AreaOf(screen, color.White)
		return page.Dy() > 300 && rig.AreaOf(screen, armed).Empty()
	})
	pointerIcon := func() { w.Click(page.Max.X-90, page.Min.Y-15) }
	pointerIcon()
	arm := rig.FindColour(w, "the Arm button", armed)
	w.Screenshot("browser-arm-dialog")
	unreadable(turn("read it while I decide", read)[0])
	clickMiddle(w, arm)
	q.Wait("the arming", func() bool { return rig.BrowsersOf(q)[0].Driver == builder.ID })
	if got := turn("read it now", read)[0]; !strings.Contains(got, browsertest.MailSecret) {
		t.Fatalf("armed, the agent got %q", got)
	}
	w.Screenshot("browser-armed")

	pointerIcon()
	q.Wait("the disarming", func() bool { return rig.BrowsersOf(q)[0].Driver == "" })
	unreadable(turn("read it again", read)[0])
}

func TestBrowserToolsAndVerbsWithoutAWindow(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	sites := rig.WithBrowser(t, q)
	q.Serve()
	first, second := q.Agent("claude", "first"), q.Agent("claude", "second")
	says := func(a *rig.Agent, tool string, args rig.ToolArgs, want string) string {
		t.Helper()
		got := a.Call(tool, args).Text
		if !strings.Contains(got, want) {
			t.Fatalf("%s gave %q, want %q", tool, got, want)
		}
		return got
	}
	says(first, "browser_snapshot", nil, "ask the user")
	says(first, "panel_open_browser", rig.ToolArgs{"url": "file:///etc/hostname", "purpose": "display"}, "only http")
	if said := q.Refused("new", "browser", "--url", "chrome://history"); !strings.Contains(said, "only http") || len(rig.BrowsersOf(q)) > 0 {
		t.Fatalf("a bad address gave %q and the panels %+v", said, rig.BrowsersOf(q))
	}

	app := sites.Page("<title>Private title</title>dev app")
	says(first, "panel_open_browser", rig.ToolArgs{"url": app, "purpose": "display"}, "cannot read")
	says(first, "browser_snapshot", nil, "ask the user")
	says(first, "panel_open_browser", rig.ToolArgs{"url": app + "?code=1", "purpose": "drive"}, "armed for you")
	says(first, "browser_snapshot", nil, "dev app")
	says(second, "browser_snapshot", nil, "ask the user")
	says(first, "panel_list", nil, fmt.Sprintf(`"title":"Private title","url":"%s?code=1","driver":%q`, app, first.ID))
	says(second, "panel_list", nil, fmt.Sprintf(`"title":"browser","url":%q`, app))

	q.Run("close", first.ID)
	if panels := rig.BrowsersOf(q); len(panels) != 1 || panels[0].Driver != "" {
		t.Errorf("after its agent has gone the panel is %+v", panels)
	}
}

func TestBrowserPanelsComeBackSignedInAndUnarmed(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	sites := rig.WithBrowser(t, q)
	q.Exec("sh", "-c", `echo 'on_close = "keep"' >> "$QUAY_HOME/config/settings.toml"`)
	w := q.Window()
	agent, app := q.Agent("claude", "builder"), sites.Page("dev app")
	drive := func() {
		t.Helper()
		agent.Call("panel_open_browser", rig.ToolArgs{"url": app, "purpose": "drive"})
		rig.WantText(t, agent.Call("browser_snapshot", nil).Text, "dev app")
	}
	unarmed := func() bool {
		return !slices.ContainsFunc(rig.BrowsersOf(q), func(p rig.Info) bool { return p.Driver != "" })
	}
	// The cookies are set on the way, so a later load of the panel's address is signed in only if they were kept.
	inbox := sites.Mail + "/inbox"
	q.Open("browser", "mail", "--url", sites.Mail+"/login?then=/inbox")
	visits := func(count int) {
		t.Helper()
		q.Wait("the inbox to load", func() bool { return len(sites.Hits("/inbox")) >= count && q.Find("mail").Info().URL == inbox })
		if hits := sites.Hits("/inbox"); len(hits) != count || !hits[count-1].SignedIn || !unarmed() {
			t.Fatalf("the inbox got %+v, and the panels are %+v", hits, rig.BrowsersOf(q))
		}
	}
	visits(1)

	drive()
	w.Close()
	q.Wait("the closed window to end the arming", unarmed)

	drive()
	helpers := slices.DeleteFunc(q.Processes(), func(pid int) bool {
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		return !strings.Contains(string(line), "--remote-debugging-pipe") && !strings.Contains(string(line), "cli.js")
	})
	if len(helpers) < 2 {
		t.Fatalf("Chrome and Node are not both among the processes: %v", helpers)
	}
	q.Wait("the panel's address to be saved", func() bool {
		return q.Exec("sh", "-c", `grep -rlsF "$0" "$QUAY_HOME"/data/*.json || true`, inbox) != ""
	})
	private := func() []string {
		dirs, _ := filepath.Glob(filepath.Join(q.Env["TMPDIR"], "quay-pw-*"))
		return dirs
	}
	if len(private()) == 0 {
		t.Fatal("Playwright has no folder for the crash to leave behind")
	}
	q.Crash()
	q.Wait("the dead Quay's snapshots to be deleted", func() bool { return len(private()) == 0 })
	q.Wait("the dead Quay's Chrome and Node to end", func() bool { return !slices.ContainsFunc(helpers, rig.Alive) })
	visits(2)
	rig.WantText(t, agent.Call("browser_snapshot", nil).Text, "ask the user")

	q.Run("quit")
	q.Wait("Chrome to end with Quay", func() bool {
		return q.Exec("sh", "-c", `pgrep -f -- "--user-data-dir=$QUAY_HOME/[d]ata" || true`) == ""
	})
	q.Serve()
	visits(3)
}

func TestAPersonUsesABrowserPanel(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	sites := rig.WithBrowser(t, q)
	posted := make(chan string, 1)
	red, green, blue := color.RGBA{R: 255, A: 255}, color.RGBA{G: 255, A: 255}, color.RGBA{B: 255, A: 255}
	form := sites.Handle(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if r.Method == http.MethodPost {
			_, file, _ := r.FormFile("file")
			posted <- fmt.Sprint(r.FormValue("who"), "|", r.FormValue("again"), "|", r.FormValue("size"), "|", file.Filename)
			fmt.Fprint(w, `<body style="background: #ff0">`)
			return
		}
		fmt.Fprint(w, `<title>Order</title><form method=post enctype=multipart/form-data onsubmit="return confirm('Send the order?')">
			<p><input name=who style="background: #f00" autofocus> <input name=again onpaste="style.background = '#00f'">
			<select name=size><option>Small<option>Large</select> <input type=file name=file onchange="send.style.background = '#0f0'">
			<p style="height: 1200px"><p><button id=send style="padding: 20px">Send</button></form>`)
	})
	q.WriteFile("logo.png", "picture")
	q.Display(2)
	w := q.Window("-e", "sh", "-c", "echo "+form+"; exec cat")
	q.Find("sh").WaitText(form)
	q.Wait("a Ctrl+click on the link to open it", func() bool {
		w.Pointer(600, 100, "keydown", "ctrl", "click", "1", "keyup", "ctrl")
		return len(rig.BrowsersOf(q)) == 1
	})
	clickMiddle(w, rig.FindColour(w, "the form", red))
	w.Type("Ada")
	w.Key("ctrl+a", "ctrl+c")
	waitForClipboard(q, "Ada")
	w.Key("Tab", "ctrl+v")

	// What Quay draws over the page, which is the right half of the window below its header.
	over := func(screen image.Image) image.Rectangle {
		return rig.AreaOf(rig.Crop(screen, image.Rect(1720, 90, 2800, 1600)), assets.ThemeNamed("dark").UI.Raised)
	}
	shown := func(screen image.Image) bool { return !over(screen).Empty() }
	gone := func(screen image.Image) bool { return over(screen).Empty() }
	rig.FindColour(w, "the paste", blue)
	w.Key("Tab", "space")
	w.WaitFor("the select list", shown)
	w.Screenshot("browser-select")
	w.Key("Down", "Return")
	w.WaitFor("the list to close", gone)
	w.Key("Tab", "space")
	w.WaitFor("the upload dialog", shown)
	w.Screenshot("browser-upload")
	w.Type("logo.png\n")
	w.WaitFor("the dialog to close", gone)

	w.Pointer(2200, 900, "click", "--repeat", "12", "5")
	var send, last image.Rectangle
	w.WaitFor("the button to come to rest", func(screen image.Image) bool {
		last, send = send, rig.AreaOf(screen, green)
		return !send.Empty() && send == last
	})
	clickMiddle(w, send)
	ok := assets.ThemeNamed("dark").UI.Accent
	card := over(w.WaitFor("the page's question", shown))
	w.Screenshot("browser-confirm")
	clickMiddle(w, rig.AreaOf(rig.Crop(w.Image(), card), ok))
	rig.FindColour(w, "the answer", color.RGBA{R: 255, G: 255, A: 255})
	if got := <-posted; got != "Ada|Ada|Large|logo.png" {
		t.Errorf("the server got %q", got)
	}

	w.Key("ctrl+shift+b")
	w.Type(strings.TrimPrefix(sites.Page(`<body style="background: #0f0">`), "http://") + "\n")
	rig.FindColour(w, "the typed address", green)
}
