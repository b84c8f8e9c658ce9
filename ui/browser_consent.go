package ui

import (
	"cmp"
	"errors"
	"strings"

	"gioui.org/layout"

	"quay/panels"
	"quay/panels/browser"
	"quay/ui/kit"
)

func (w *Window) armOrDisarm(p *panels.Panel) {
	if p.Page.Driver.Agent() != "" {
		p.Browser.Disarm()
		return
	}
	d := &armDialog{w: w, panel: p.ID, shown: p.Page}
	for _, agent := range w.project.Panels {
		if agent.CanDrive() {
			if agent.ID == p.Opener {
				d.choice.Index = len(d.agents)
			}
			d.agents, d.choice.Options = append(d.agents, agent), append(d.choice.Options, kit.Option{Text: agent.Name})
		}
	}
	if len(d.agents) == 0 {
		w.kit.Report(errors.New("No agent here can drive a page. Start Claude Code, Codex or OpenCode in this project first."))
		return
	}
	d.modal = kit.Modal{Title: "Let an agent drive this page?", Confirm: "Arm", Tint: w.kit.Armed, Focus: &d.choice}
	w.openDialog(d)
}

// armDialog says what arming grants, and to whom.
type armDialog struct {
	w      *Window
	modal  kit.Modal
	panel  string
	shown  browser.State
	agents []*panels.Panel
	choice kit.Choice
}

func (d *armDialog) layout(gtx layout.Context) {
	w, k := d.w, d.w.kit
	d.choice.Changed(gtx)
	agent := d.agents[d.choice.Index]
	grant := agent.Name + " will read this page and click and type in it, signed in as you. It can also take the panel to any other site, " +
		"including those you are signed in to in the identity “" + d.shown.Identity + "”."
	if d.shown.Pinned {
		grant = agent.Name + " will read this page and click and type in it, with your sign-ins on localhost. " +
			"The panel is pinned to loopback, and holds no other site's sign-in."
	}
	body := kit.Column(12,
		k.Code(cmp.Or(browser.Host(d.shown.URL), "A blank page")),
		k.Labelled("Agent", k.Choice(&d.choice)),
		k.Label(grant).Wrap().Layout,
		k.Label("It ends when you disarm or close the panel or switch its identity, and when the agent or Quay quits. An agent drives one page at a time.").Small().Muted().Wrap().Layout,
	)
	if w.form(gtx, d, &d.modal, body) {
		w.closeDialog(d)
		k.Report(w.workspace.ArmBrowser(d.panel, agent.ID, d.shown))
	}
}

func (w *Window) openIdentities(p *panels.Panel) {
	fetchThen(w, "Listing the identities", func() ([]string, error) { return w.workspace.Identities(), nil }, func(names []string) {
		var choices []choice
		for _, name := range names {
			entry := kit.Entry{Title: name}
			if name == p.Page.Identity {
				entry.Hint = "in use"
			}
			choices = append(choices, choice{entry, act(func() { w.kit.Report(p.Browser.SwitchIdentity(name)) })})
		}
		w.openMenu("Each has its own cookies. Switching disarms.", append(choices,
			choice{kit.Entry{Title: "New identity…"}, act(func() { w.openNewIdentity(p.Browser) })},
			choice{kit.Entry{Title: "Sign in with an ordinary window", Detail: "if a site refuses this one"}, act(p.Browser.SignInWithWindow)},
		))
	})
}

type identityDialog struct {
	w     *Window
	modal kit.Modal
	page  *browser.Panel
	name  kit.Field
}

func (w *Window) openNewIdentity(page *browser.Panel) {
	d := &identityDialog{w: w, page: page}
	d.modal = kit.Modal{Title: "New identity", Confirm: "Create and switch", Width: 420, Focus: d.name.Tag()}
	w.openDialog(d)
}

func (d *identityDialog) layout(gtx layout.Context) {
	w, k := d.w, d.w.kit
	if w.form(gtx, d, &d.modal, k.Labelled("It starts signed out of everything, and keeps its own sign-ins", k.Field(&d.name, "Work"))) {
		if d.modal.Err = d.page.SwitchIdentity(strings.TrimSpace(d.name.Text())); d.modal.Err == nil {
			w.closeDialog(d)
		}
	}
}
