package ui

import (
	"cmp"
	"runtime"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/agents"
	"quay/panels"
	"quay/panels/browser"
	"quay/ui/kit"
)

func browserFeature(w *Window) feature {
	inBrowser := func() bool { return w.browserBody() != nil }
	onPage := func(action func(*browser.Panel)) func(layout.Context) {
		return act(func() { action(w.focusedPanel().Browser) })
	}
	onPanel := func(action func(*panels.Panel)) func(layout.Context) {
		return act(func() { action(w.focusedPanel()) })
	}
	// Each system's browsers have their own keys, and terminals need them too.
	own := func(id, title, chord, macChord string, run func(layout.Context)) command {
		if runtime.GOOS == "darwin" {
			chord = macChord
		}
		return command{id: id, title: title, key: chord, when: inBrowser, run: run, sharesKey: true}
	}
	return feature{
		commands: []command{
			{id: "new_browser", title: "New browser", key: "Ctrl+Shift+B", when: w.hasProject, run: act(func() { w.startBrowser("") })},
			{id: "arm", title: "Arm or disarm this browser panel…", key: "Ctrl+Shift+A", when: inBrowser, run: onPanel(w.armOrDisarm), ofPanel: true},
			{id: "browser_identity", title: "Switch browser identity…", key: "Ctrl+Alt+Shift+B", when: inBrowser, run: onPanel(w.openIdentities), ofPanel: true},
			{id: "browser_sign_in", title: "Sign in with an ordinary browser window", when: inBrowser, run: onPage((*browser.Panel).SignInWithWindow), ofPanel: true},
			{id: "browser_answer", title: "Answer the page's question or notice", key: "F6", sharesKey: true, ofPanel: true,
				when: func() bool { return inBrowser() && w.browserBody().answerer(w.focusedPanel().Page) != nil },
				run: func(gtx layout.Context) {
					gtx.Execute(key.FocusCmd{Tag: w.browserBody().answerer(w.focusedPanel().Page)})
				}},
			own("browser_address", "Go to an address", "Ctrl+L", "Ctrl+L", func(gtx layout.Context) { w.browserBody().editAddress(gtx, w.focusedPanel().Page) }),
			own("browser_back", "Go back a page", "Alt+Left", "Cmd+[", onPage((*browser.Panel).Back)),
			own("browser_forward", "Go forward a page", "Alt+Right", "Cmd+]", onPage((*browser.Panel).Forward)),
			own("browser_reload", "Reload the page", "Ctrl+R", "Ctrl+R", onPage(func(page *browser.Panel) { page.Reload(false) })),
			own("browser_reload_fresh", "Reload the page without the cache", "Ctrl+F5", "Ctrl+F5", onPage(func(page *browser.Panel) { page.Reload(true) })),
			own("browser_stop", "Stop loading the page", "Ctrl+.", "Ctrl+.", onPage((*browser.Panel).Stop)),
		},
		bodies:   map[agents.Kind]func() paneBody{panels.BrowserKind: func() paneBody { return &browserBody{w: w} }},
		describe: w.describeBrowser,
		openURL:  w.openLoopback,
	}
}

// browserBody is the inside of the focused pane if that is a browser's, and else nil.
func (w *Window) browserBody() *browserBody {
	body, _ := w.focusedBody().(*browserBody)
	return body
}

// zoomOr makes the keys for text size zoom a browser's page by steps, when that is what has the keyboard.
func (w *Window) zoomOr(steps int, resizeText func(layout.Context)) func(layout.Context) {
	return func(gtx layout.Context) {
		if w.browserBody() == nil {
			resizeText(gtx)
		} else {
			w.focusedPanel().Browser.Zoom(steps)
		}
	}
}

func (w *Window) startBrowser(address string) {
	w.start(panels.Spec{Kind: panels.BrowserKind, Dir: w.project.ID, URL: address})
}

// openLoopback shows a dev server's link in a panel: the one that has it already, or a new one.
func (w *Window) openLoopback(address string) bool {
	if !browser.IsLoopback(address) {
		return false
	}
	for _, p := range w.project.Panels {
		if p.Browser != nil && !p.Page.Pinned && (p.Page.URL == address || p.Page.URL == address+"/") {
			w.showPanel(p.ID)
			return true
		}
	}
	w.startBrowser(address)
	return true
}

func (w *Window) describeBrowser(p *panels.Panel, look *panelLook) {
	if p.Browser == nil {
		return
	}
	k, page := w.kit, p.Page
	look.mark, look.subject, look.facts = kit.MarkGlobe, "", []string{cmp.Or(browser.Host(page.URL), p.KindTitle)}
	switch driver := w.snapshot.Panel(page.Driver.Agent()); {
	case driver != nil:
		look.mark, look.color, look.edge = kit.MarkPointer, k.Armed, k.Armed
		// In a narrow rail the host is what gets cut.
		look.counts = []coloredText{{"· armed to " + driver.Name, k.Armed}}
	case page.Prompt != nil:
		look.mark, look.color, look.factColor = kit.MarkTriangle, k.Warning, k.Warning
		look.facts = append(look.facts, "asks you")
	case page.Identity != browser.DefaultIdentity:
		look.facts = append(look.facts, page.Identity)
	}
}
