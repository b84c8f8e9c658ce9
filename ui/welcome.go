package ui

import (
	"strconv"
	"strings"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/agents"
	"quay/panels"
	"quay/ui/kit"
)

// welcome is the screen of a project that has no panels.
type welcome struct {
	scroll kit.Scroll
	rows   buttons
}

// An offer is one row of the first screen: what its key, or a click, does.
type offer struct {
	key, title, detail string
	run                func(gtx layout.Context)
}

func (s *welcome) focus(gtx layout.Context) { gtx.Execute(key.FocusCmd{Tag: s}) }

// typed returns the last text typed. Text is asked for, and not keys, so that the digits work on any layout.
func (s *welcome) typed(gtx layout.Context) (text string) {
	for {
		e, ok := gtx.Event(key.FocusFilter{Target: s})
		if !ok {
			return text
		}
		if e, ok := e.(key.EditEvent); ok {
			text = strings.ToUpper(e.Text)
		}
	}
}

func (w *Window) offers() []offer {
	command := func(id string) func(layout.Context) { return func(gtx layout.Context) { w.run(gtx, id) } }
	openProject := offer{"O", "Open a project…", "Any folder", command("open_project")}
	if !w.hasProject() {
		return []offer{openProject}
	}
	start := func(kind agents.Kind) func(layout.Context) {
		return act(func() { w.start(panels.Spec{Kind: kind, Dir: w.project.ID}) })
	}
	var offers []offer
	for _, cli := range startable(w.snapshot.CLIs) {
		if cli.IsAgent() && len(offers) < 9 {
			offers = append(offers, offer{strconv.Itoa(len(offers) + 1), cli.Title, shortPath(cli.Path), start(cli.Kind)})
		}
	}
	return append(offers,
		offer{"S", "Shell", "", start(agents.Shell)},
		offer{"B", "Browser", "", command("new_browser")},
		offer{"N", "New terminal…", "Choose a name, a model and flags", command("new_terminal")},
		openProject,
		offer{"R", "Look for agents again", "", act(func() { go w.workspace.FindCLIs() })},
	)
}

func (w *Window) layoutWelcome(gtx layout.Context) layout.Dimensions {
	k, s := w.kit, &w.welcome
	typed := s.typed(gtx)
	var rows []layout.Widget
	for _, o := range w.offers() {
		b := s.rows.get(o.key)
		if b.Clicked(gtx) || typed == o.key {
			o.run(gtx)
		}
		rows = append(rows, k.Item(b, false, kit.Height(34, kit.Pad(8, 0, kit.Row(12,
			kit.Fit(kit.Width(22, kit.Align(layout.W, k.Keycap(o.key)))),
			kit.Fit(kit.Width(150, k.Label(o.title).Layout)),
			kit.Grow(k.Label(o.detail).Small().In(k.Faint).Layout),
		)))))
	}
	headline, advice := w.welcomeText()
	page := kit.Width(620, kit.Pad(12, 28, kit.Column(18,
		kit.Pad(8, 0, kit.Column(6, k.Label(headline).Headline().Layout, k.Label(advice).Muted().Wrap().Layout)),
		kit.Column(0, rows...),
		w.installHints(),
	)))
	// A short page stands a little above the middle; a tall one scrolls.
	top := gtx.Metric.PxToDp(max(0, gtx.Constraints.Max.Y-gtx.Dp(640)) / 3)
	return kit.Focusable(s, k.Scrolled(&s.scroll, kit.Inset(layout.Inset{Top: top}, kit.Align(layout.N, page))))(gtx)
}

func (w *Window) welcomeText() (headline, advice string) {
	switch found := startable(w.snapshot.CLIs); {
	case !w.hasProject():
		return "No project is open", "A project is the folder that your agents work in."
	case w.snapshot.CLIs == nil:
		return "Start an agent", "Looking for agent CLIs on your shell's PATH…"
	case len(found) == 0 || !found[0].IsAgent():
		return "No agent CLI was found", "Install one from the list below, in a shell here if you like."
	}
	return "Start an agent", "Press its key. It starts in " + shortPath(w.project.ID) + "."
}

func (w *Window) installHints() layout.Widget {
	k := w.kit
	rows := []layout.Widget{k.Label("NOT INSTALLED").Heading().Layout}
	for _, cli := range w.snapshot.CLIs {
		if cli.Path == "" && cli.IsAgent() {
			rows = append(rows, kit.Row(8,
				kit.Fit(kit.Width(112, k.Label(cli.Title).Small().Layout)),
				kit.Grow(k.Label(cli.Install).Small().Muted().Wrap().Layout),
			))
		}
	}
	return kit.If(len(rows) > 1 && w.hasProject(), kit.Pad(8, 0, kit.Column(7, rows...)))
}
