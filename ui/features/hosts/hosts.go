// Package hosts opens projects on other machines, and says how the link to each stands.
package hosts

import (
	"context"
	"fmt"
	"slices"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

type hosts struct {
	w shell.Host
	// offered is the last question whose dialog opened by itself.
	offered int
	button  kit.Button
}

func Feature(w shell.Host) shell.Feature {
	f := &hosts{w: w}
	isAway := func(h api.Host) bool { return h.Phase != api.HostOnline }
	return shell.Feature{
		Commands: []shell.Command{
			{ID: "open_on_host", Title: "Open a project on a host…", Key: "Ctrl+Alt+Shift+H", When: func() bool { return w.User().Hosts != nil }, Run: shell.Act(func() { openConnectDialog(w) })},
			{ID: "answer_host", Title: "Answer the question about a host…", When: func() bool { return f.first(isAsking) != nil }, Run: shell.Act(func() { openQuestion(w, f.first(isAsking)) })},
			{ID: "open_host_link", Title: "Open the link that ssh has printed", When: func() bool { return f.first(hasLink) != nil }, Run: shell.Act(func() { w.OpenURL(signInLink(f.first(hasLink))) })},
			{ID: "reconnect_hosts", Title: "Reconnect to hosts now", When: func() bool { return f.first(isAway) != nil }, Run: shell.Act(f.retry)},
		},
		Choices: f.choices, ProjectFacts: f.projectFacts, Describe: f.describe, Banner: f.banner, Problem: f.problem, OpenURL: f.openSignIn,
	}
}

func isAsking(h api.Host) bool { return h.Question != nil }
func hasLink(h api.Host) bool  { return signInLink(&h) != "" }

func (f *hosts) first(matches func(api.Host) bool) *api.Host {
	all := f.w.Snapshot().Hosts
	if i := slices.IndexFunc(all, matches); i >= 0 {
		return &all[i]
	}
	return nil
}

// away returns the host of that name unless it is online, or there is none.
func (f *hosts) away(name string) *api.Host {
	if h := f.w.Snapshot().Host(name); h != nil && h.Phase != api.HostOnline {
		return h
	}
	return nil
}

func (f *hosts) retry() {
	for _, h := range f.w.Snapshot().Hosts {
		if h.Phase != api.HostOnline {
			f.w.User().Hosts.Retry(h.Name)
		}
	}
}

// stateOf is one word. Each new try of a host that has failed still counts as offline, so that nothing flickers.
func stateOf(h *api.Host) string {
	if h.Why == "" && h.Phase != api.HostOffline {
		return "connecting"
	}
	return "offline"
}

func (f *hosts) projectFacts(p *api.Project) []shell.Fact {
	if h := f.away(p.Host); h != nil {
		return []shell.Fact{{Text: p.Host + " is " + stateOf(h), Color: f.w.Kit().Warning, Tip: h.Why, Run: shell.Act(f.retry)}}
	}
	return nil
}

// describe says it in the pane's frame. A strip would cover the text that the pane keeps.
func (f *hosts) describe(p *api.Panel, look *shell.PanelLook) {
	if h, k := f.away(p.Host), f.w.Kit(); h != nil && p.Kind != api.BrowserKind {
		look.Mark, look.Color, look.State, look.Edge = kit.MarkDash, k.Muted, stateOf(h), kit.Mix(k.Border, k.Warning, 0.5)
		look.Now, look.Subject = "", p.Host+" is "+stateOf(h)
	}
}

func (f *hosts) problem() shell.StatusItem {
	h := f.away(f.w.Project().Host)
	if h == nil || h.Why == "" || h.Stopped {
		return shell.StatusItem{}
	}
	return shell.StatusItem{Command: "reconnect_hosts", Text: h.Name + " is offline, and Quay keeps trying. " + h.Why, Color: f.w.Kit().Warning}
}

func (f *hosts) choices() (choices []shell.Choice) {
	w := f.w
	for _, h := range w.Snapshot().Hosts {
		mark := w.Kit().Icon(icons.ActionDNS, w.Kit().Muted)
		disconnect := func() {
			w.Do("Disconnecting from "+h.Name, func() error { w.User().Hosts.Disconnect(h.Name); return nil })
		}
		remove := func() {
			w.Do("Removing Quay from "+h.Name, func() error { return w.User().Hosts.Uninstall(context.Background(), h.Name) })
		}
		choices = append(choices,
			shell.Choice{Entry: kit.Entry{Title: "Disconnect from " + h.Name, Detail: "Its agents go on", Mark: mark}, Run: shell.Act(disconnect)},
			shell.Choice{Entry: kit.Entry{Title: "Remove Quay from " + h.Name + "…", Mark: mark}, Run: shell.Act(func() {
				shell.Confirm(w, "Remove Quay from "+h.Name+"?", "This stops every panel there and deletes Quay's program. Your files, and Quay's data there, stay.", "Remove", remove)
			})})
	}
	return choices
}

// progress is what a host that is not online is doing.
func progress(h *api.Host) string {
	if h.Phase == api.HostUploading {
		return fmt.Sprintf("Copying Quay to %s: %.1f of %.1f MB", h.Name, float64(h.Sent)/1e6, float64(h.Total)/1e6)
	}
	return "Connecting to " + h.Name + "…"
}

func (f *hosts) banner(gtx layout.Context) layout.Dimensions {
	w, k := f.w, f.w.Kit()
	_, connecting := w.Dialog().(*connectDialog)
	notice, verb := shell.Notice{Mark: kit.MarkTriangle, Tint: k.Warning}, ""
	if h := f.first(isAsking); h != nil {
		// It takes the keyboard only from a user who is waiting for this host, and typing nowhere else.
		if idle := w.Dialog() == nil && w.View() == nil && w.FocusedPanel() == nil; h.Awaited && h.Question.ID > f.offered && (connecting || idle) {
			f.offered = h.Question.ID
			openQuestion(w, h)
			w.Invalidate()
		}
		notice.Title, notice.Headline, notice.Command, verb = h.Name+" needs you", h.Question.Text, "answer_host", "Answer"
	} else if h := f.first(hasLink); h != nil {
		notice.Title, notice.Headline, notice.Command, verb = "ssh has a link for "+h.Name, signInLink(h), "open_host_link", "Open"
	} else if h := f.first(func(h api.Host) bool {
		return h.Phase == api.HostUploading || h.Awaited && h.Phase == api.HostConnecting
	}); h != nil {
		notice = shell.Notice{Title: progress(h), Mark: kit.MarkDots, Tint: k.Accent}
	} else if h := f.away(w.Project().Host); h != nil && h.Stopped {
		notice.Title, notice.Headline, notice.Command, verb = h.Name+" is offline", h.Why, "reconnect_hosts", "Reconnect"
	}
	if _, asking := w.Dialog().(*questionDialog); notice.Title == "" || connecting || asking {
		return layout.Dimensions{}
	}
	if verb == "" {
		return shell.NoticeBanner(w, notice)(gtx)
	}
	return shell.NoticeBanner(w, notice, shell.TextButton(w, &f.button, verb, notice.Command, k.Accent))(gtx)
}
