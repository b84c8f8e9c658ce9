package browser

import (
	"cmp"
	"errors"
	"strings"

	"gioui.org/layout"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/browser"
	"quay/ui/kit"
	"quay/ui/shell"
)

func armOrDisarm(w shell.Host, p *api.Panel) {
	if pageOf(w, p).Driver.Agent() != "" {
		w.Browser(p.ID).Disarm()
		return
	}
	d := &armDialog{w: w, panel: p.ID, shown: pageOf(w, p)}
	d.agents = api.Filter(w.Project().Panels, (*api.Panel).CanDrive)
	if len(d.agents) == 0 {
		w.Kit().Report(errors.New("No agent here can drive a page. Start " + drivingCLIs(w.User().CLIs.Catalog()) + " in this project first."))
		return
	}
	d.choice = agentChoice(w, p, d.agents)
	if d.reach.Options = kit.Options("This site only", "The whole identity"); browser.Host(d.shown.URL) == "" {
		d.reach.Index = int(browser.WholeIdentity)
	}
	d.modal = kit.Modal{Title: "Let an agent drive this page?", Confirm: "Arm", Tint: w.Kit().Armed, Focus: &d.choice}
	w.OpenDialog(d)
}

// armDialog says what arming grants, and to whom.
type armDialog struct {
	w      shell.Host
	modal  kit.Modal
	panel  string
	shown  browser.State
	agents []*api.Panel
	choice kit.Choice
	// reach has its options in the order of browser.Reach.
	reach kit.Choice
}

func (d *armDialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.Kit()
	d.choice.Changed(gtx)
	d.reach.Changed(gtx)
	agent, reach := d.agents[d.choice.Index], browser.Reach(d.reach.Index)
	grant := agent.Name + " will read this page and click and type in it, signed in as you. It can also take the panel to any other site, " +
		"including those you are signed in to in the identity “" + d.shown.Identity + "”."
	if site := cmp.Or(browser.Host(d.shown.URL), "this site"); reach == browser.ThisSite {
		if browser.IsLoopback(d.shown.URL) {
			site = "localhost"
		}
		grant = agent.Name + " will read this page and click and type in it, signed in as you on " + site + ". It cannot leave " + site + ", and gets no other site's sign-in."
	}
	if (reach == browser.ThisSite) != (d.shown.Pin != "") {
		grant += " The page loads again for this, and keeps what you typed."
	}
	body := kit.Column(12,
		k.Code(cmp.Or(browser.Host(d.shown.URL), "A blank page")),
		k.Labelled("Agent", k.Choice(&d.choice)),
		k.Labelled("It may use", k.Choice(&d.reach)),
		k.Label(grant).Wrap().Layout,
		k.Label("It ends when you disarm or close the panel or switch its identity, and when the agent or Quay quits. An agent drives one page at a time.").Small().Muted().Wrap().Layout,
	)
	if w.Form(gtx, d, &d.modal, body) {
		w.CloseDialog(d)
		w.Do("Arming the panel", func() error { return w.User().Browsers.Arm(d.panel, agent.ID, d.shown, reach) })
	}
}

func openIdentities(w shell.Host, p *api.Panel) {
	page := w.Browser(p.ID)
	shell.FetchThen(w, "Listing the identities", func() ([]string, error) { return w.User().Browsers.Identities(), nil }, func(names []string) {
		var choices []shell.Choice
		for _, name := range names {
			entry := kit.Entry{Title: name}
			if name == pageOf(w, p).Identity {
				entry.Hint = "in use"
			}
			choices = append(choices, shell.Choice{Entry: entry, Run: shell.Act(func() { w.Kit().Report(page.SwitchIdentity(name)) })})
		}
		w.OpenMenu("Each has its own cookies. Switching disarms.", append(choices,
			shell.Choice{Entry: kit.Entry{Title: "New identity…"}, Run: shell.Act(func() { openNewIdentity(w, page) })},
			shell.Choice{Entry: kit.Entry{Title: "Sign in with an ordinary window", Detail: "if a site refuses this one"}, Run: shell.Act(page.SignInWithWindow)},
		))
	})
}

func openNewIdentity(w shell.Host, page *browser.Panel) {
	shell.Ask(w, shell.TextQuestion{Title: "New identity", Verb: "Create and switch", Width: 420, Caption: "It starts signed out of everything, and keeps its own sign-ins", Hint: "Work"},
		func(name string) error { return page.SwitchIdentity(strings.TrimSpace(name)) })
}

// drivingCLIs names the CLIs that have the browser's tools: "A, B or C".
func drivingCLIs(catalog agents.Catalog) string {
	var titles []string
	for _, cli := range catalog {
		if cli.Level == agents.FullPeer {
			titles = append(titles, cli.Title)
		}
	}
	last := len(titles) - 1
	return strings.Join(titles[:last], ", ") + " or " + titles[last]
}
