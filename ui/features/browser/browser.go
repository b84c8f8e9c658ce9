// Package browser shows browser panels, and asks before an agent may drive one.
package browser

import (
	"cmp"
	"runtime"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/api"
	"quay/panels/browser"
	"quay/ui/kit"
	"quay/ui/parts/launcher"
	"quay/ui/shell"
)

func Feature(w shell.Host) shell.Feature {
	inPanel := func() bool { return focusedBrowser(w) != nil }
	// DevTools has its own use for the keys of a page.
	inBrowser := func() bool { return inPanel() && !pageOf(w, w.FocusedPanel()).IsDevTools }
	onBody := func(action func(*browserBody, layout.Context)) func(layout.Context) {
		return func(gtx layout.Context) { action(focusedBrowser(w), gtx) }
	}
	tool := func(id, title, chord string, run func(layout.Context)) shell.Command {
		return shell.Command{ID: id, Title: title, Key: chord, When: inBrowser, Run: run, SharesKey: true, OfPanel: true}
	}
	onPage := func(action func(*browser.Panel)) func(layout.Context) {
		return shell.Act(func() { action(focusedBrowser(w).page()) })
	}
	onPanel := func(action func(*api.Panel)) func(layout.Context) {
		return shell.Act(func() { action(w.FocusedPanel()) })
	}
	// Each system's browsers have their own keys, and terminals need them too.
	own := func(id, title, chord, macChord string, run func(layout.Context)) shell.Command {
		if runtime.GOOS == "darwin" {
			chord = macChord
		}
		return shell.Command{ID: id, Title: title, Key: chord, When: inBrowser, Run: run, SharesKey: true}
	}
	return shell.Feature{
		Commands: []shell.Command{
			{ID: "new_browser", Title: "New browser", Key: "Ctrl+Shift+B", When: w.HasProject, Run: shell.Act(func() { startBrowser(w, "") })},
			{ID: "run_project", Title: "Start the project's run command here", Key: "Ctrl+Shift+F5", When: w.HasProject, Run: shell.Act(func() { runProject(w) })},
			{ID: "arm", Title: "Arm or disarm this browser panel…", Key: "Ctrl+Shift+A", When: inBrowser, Run: onPanel(func(p *api.Panel) { armOrDisarm(w, p) }), OfPanel: true},
			{ID: "browser_identity", Title: "Switch browser identity…", Key: "Ctrl+Alt+Shift+B", When: inBrowser, Run: onPanel(func(p *api.Panel) { openIdentities(w, p) }), OfPanel: true},
			{ID: "browser_sign_in", Title: "Sign in with an ordinary browser window", When: inBrowser, Run: onPage((*browser.Panel).SignInWithWindow), OfPanel: true},
			{ID: "browser_answer", Title: "Answer the page's question or notice", Key: "F6", SharesKey: true, OfPanel: true,
				When: func() bool { return inPanel() && focusedBrowser(w).answerer(pageOf(w, w.FocusedPanel())) != nil },
				Run: func(gtx layout.Context) {
					gtx.Execute(key.FocusCmd{Tag: focusedBrowser(w).answerer(pageOf(w, w.FocusedPanel()))})
				}},
			own("browser_address", "Go to an address", "Ctrl+L", "Ctrl+L", func(gtx layout.Context) { focusedBrowser(w).editAddress(gtx, pageOf(w, w.FocusedPanel())) }),
			own("browser_back", "Go back a page", "Alt+Left", "Cmd+[", onPage((*browser.Panel).Back)),
			own("browser_forward", "Go forward a page", "Alt+Right", "Cmd+]", onPage((*browser.Panel).Forward)),
			own("browser_reload", "Reload the page", "Ctrl+R", "Ctrl+R", onPage(func(page *browser.Panel) { page.Reload(false) })),
			own("browser_refresh", "Refresh the page", "F5", "F5", onPage(func(page *browser.Panel) { page.Reload(false) })),
			own("browser_reload_fresh", "Reload the page without the cache", "Ctrl+F5", "Ctrl+F5", onPage(func(page *browser.Panel) { page.Reload(true) })),
			own("browser_stop", "Stop loading the page", "Ctrl+.", "Ctrl+.", onPage((*browser.Panel).Stop)),
			tool("browser_find", "Find in the page", "Ctrl+F", onBody((*browserBody).openFind)),
			tool("browser_point", "Point at an element and show an agent…", "F7", onBody((*browserBody).togglePointing)),
			tool("browser_errors", "List the page's errors and failed requests…", "F8", onPanel(func(p *api.Panel) { openErrors(w, p) })),
			tool("browser_screenshot", "Show an agent a screenshot of the page…", "F9", onBody((*browserBody).toggleRegion)),
			tool("browser_appearance", "Try a phone or tablet width, light or dark…", "F10", onPanel(func(p *api.Panel) { openAppearance(w, p) })),
			{ID: "browser_devtools", Title: "Open or close DevTools", Key: "F12", When: inPanel, Run: onPage((*browser.Panel).ToggleDevTools), SharesKey: true, OfPanel: true},
		},
		Describe: func(p *api.Panel, look *shell.PanelLook) { describePorts(w, p, look) },
		Choices:  func() []shell.Choice { return serverChoices(w) },
		Kinds: []shell.PanelKind{{
			Kind: api.BrowserKind, Icon: icons.ActionLanguage, Opens: "new_browser",
			Describe: func(p *api.Panel, look *shell.PanelLook) { describeBrowser(w, p, look) },
			NewBody:  func(panel string) shell.PaneBody { return &browserBody{w: w, panel: panel} },
		}},
		OpenURL: func(address string) bool { return openLoopback(w, address) },
	}
}

// focusedBrowser is the inside of the focused pane if that is a browser's, and else nil.
func focusedBrowser(w shell.Host) *browserBody {
	body, _ := w.FocusedBody().(*browserBody)
	return body
}

func startBrowser(w shell.Host, address string) {
	launcher.Start(w, api.Spec{Kind: api.BrowserKind, Dir: w.Project().ID, URL: address})
}

// openLoopback shows a dev server's link in a panel: the one that has it already, or a new one.
func openLoopback(w shell.Host, address string) bool {
	if !browser.IsLoopback(address) {
		return false
	}
	root := strings.TrimSuffix(address, "/") + "/"
	for _, p := range w.Project().Panels {
		// A server's own address leads to a panel that is anywhere on it.
		there := p.URL == address || strings.Count(root, "/") == 3 && strings.HasPrefix(p.URL, root) || p.URL == root
		if p.Kind == api.BrowserKind && there && pageOf(w, p).Pin == "" && !pageOf(w, p).IsDevTools {
			shell.ShowPanel(w, p.ID)
			return true
		}
	}
	startBrowser(w, address)
	return true
}

func describeBrowser(w shell.Host, p *api.Panel, look *shell.PanelLook) {
	k, page := w.Kit(), pageOf(w, p)
	look.Mark, look.Subject, look.Facts = kit.MarkGlobe, "", []shell.Fact{{Text: cmp.Or(browser.Host(page.URL), p.KindTitle)}}
	if p.Label != p.Name { // Agents and scripts know it only by its name.
		look.Facts = append(look.Facts, shell.Fact{Text: p.Name})
	}
	if name := serverName(w.Snapshot(), p); name != "" {
		look.Now, look.NowColor = "Server of "+name, k.Muted
	}
	switch driver := w.Snapshot().Panel(page.Driver.Agent()); {
	case driver != nil:
		look.Mark, look.Color, look.Edge = kit.MarkPointer, k.Armed, k.Armed
		look.State, look.Now, look.NowColor = "armed to "+driver.Name, "Armed to "+driver.Name, k.Armed
	case page.Prompt != nil:
		look.Mark, look.Color, look.NowColor = kit.MarkTriangle, k.Warning, k.Warning
		look.State, look.Now = "asks you", "The page asks you something"
	case page.Identity != browser.DefaultIdentity:
		look.Facts = append(look.Facts, shell.Fact{Text: page.Identity})
	}
}
