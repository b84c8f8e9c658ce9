// Package welcome is the screen of a project that has no panels.
package welcome

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/paths"
	"quay/ui/kit"
	"quay/ui/parts/launcher"
	"quay/ui/shell"
)

// welcome is the screen of a project that has no panels.
type welcome struct {
	w      shell.Host
	scroll kit.Scroll
	rows   kit.Buttons
	// selected counts from 1, and is 0 until an arrow is pressed: a stray Enter starts nothing.
	selected int
}

func Feature(w shell.Host) shell.Feature {
	s := &welcome{w: w}
	return shell.Feature{Home: &shell.View{Focus: s.focus, Content: s.layout}}
}

// An offer is one row of the first screen: what its key, a click, or Enter on it does.
type offer struct {
	// key is "" for a CLI that is not installed.
	key, title string
	detail     kit.Label
	// tip, if set, says what choosing it does.
	tip string
	run func(gtx layout.Context)
}

func (s *welcome) focus(gtx layout.Context) { gtx.Execute(key.FocusCmd{Tag: s}) }

// take moves the selection among count offers, and returns the last text typed and whether Enter was pressed.
// Text is asked for, and not keys, so that the digits work on any layout.
func (s *welcome) take(gtx layout.Context, count int) (text string, entered bool) {
	for {
		e, ok := gtx.Event(key.FocusFilter{Target: s}, key.Filter{Focus: s, Name: key.NameUpArrow}, key.Filter{Focus: s, Name: key.NameDownArrow},
			key.Filter{Focus: s, Name: key.NameReturn}, key.Filter{Focus: s, Name: key.NameEnter})
		if !ok {
			return text, entered
		}
		switch e := e.(type) {
		case key.EditEvent:
			text = strings.ToUpper(e.Text)
		case key.Event:
			switch {
			case e.State != key.Press:
				continue
			case e.Name == key.NameUpArrow:
				s.selected = (max(s.selected, 1)+count-2)%count + 1
			case e.Name == key.NameDownArrow:
				s.selected = s.selected%count + 1
			default:
				entered = true
			}
			// The headline is the list's first row.
			if s.scroll.Reveal(s.selected); s.selected <= 1 {
				s.scroll.ScrollTo(0)
			}
		}
	}
}

func offers(w shell.Host) []offer {
	command := func(id string) func(layout.Context) { return func(gtx layout.Context) { w.Run(gtx, id) } }
	keyed := func(key, title, detail string, run func(layout.Context)) offer {
		return offer{key: key, title: title, detail: w.Kit().Label(detail).Small().In(w.Kit().Faint), run: run}
	}
	openProject := keyed("O", "Open a project…", "Any folder", command("open_project"))
	if !w.HasProject() {
		return []offer{openProject}
	}
	start := func(kind agents.Kind) func(layout.Context) {
		return shell.Act(func() { launcher.Start(w, api.Spec{Kind: kind, Dir: w.Project().ID}) })
	}
	var offers []offer
	for _, cli := range launcher.Startable(w.Snapshot().CLIs) {
		if cli.IsAgent() && len(offers) < 9 {
			offers = append(offers, keyed(strconv.Itoa(len(offers)+1), cli.Title, paths.Short(cli.Path), start(cli.Kind)))
		}
	}
	if len(offers) > 0 {
		offers = append(offers, keyed("T", "New task…", "Say what to do; an agent starts on it in a worktree", command("new_task")))
	}
	offers = append(offers,
		keyed("S", "Shell", "Your own, in this folder", start(agents.Shell)),
		keyed("B", "Browser", "A page that agents can test, with your consent", command("new_browser")),
		keyed("N", "New terminal…", "Choose a name, a model and flags", command("new_terminal")),
		openProject,
		keyed("R", "Look for agents again", "After you install one", shell.Act(func() { lookForAgents(w) })),
	)
	for _, cli := range w.Snapshot().CLIs {
		if cli.Path == "" && cli.IsAgent() {
			offers = append(offers, installOffer(w, cli))
		}
	}
	return offers
}

func lookForAgents(w shell.Host) {
	w.Do("Looking for agents", func() error {
		w.User().CLIs.Search()
		found := 0
		for _, cli := range launcher.Startable(w.User().Snapshot().CLIs) {
			if cli.IsAgent() {
				found++
			}
		}
		w.Post(func() { w.Kit().Toast("Found " + kit.Counted(found, "agent CLI") + " on your shell's PATH.") })
		return nil
	})
}

// installWay finds the command, or else the address, in a CLI's sentence on how to install it.
var installWay = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("with `([^`]+)`|(https://\\S*[^\\s.,])") })

func installOffer(w shell.Host, cli api.FoundCLI) offer {
	k, dir := w.Kit(), w.Project().ID
	o := offer{title: cli.Title, detail: k.Label(strings.ReplaceAll(cli.Install, "`", "")).Small().Muted().Wrap()}
	switch way := installWay().FindStringSubmatch(cli.Install); {
	case way == nil:
		o.run = shell.Act(func() { k.Warn(cli.Install) })
	case way[1] != "":
		o.detail, o.tip = k.Label(way[1]).Small().Mono().Muted().Wrap(), "Open a shell with this typed. It runs when you press Return."
		o.run = shell.Act(func() {
			w.DoThenType("Starting a shell", func() error { return w.User().Terminals.SuggestCommand(dir, "install-"+string(cli.Kind), way[1]) }, w.Report)
		})
	default:
		o.detail, o.tip = k.Label(way[2]).Small().Mono().Muted().Wrap(), "Open this page in your browser"
		o.run = shell.Act(func() { w.OpenURL(way[2]) })
	}
	return o
}

func (s *welcome) layout(gtx layout.Context) layout.Dimensions {
	w := s.w
	k, offers := w.Kit(), offers(w)
	defer s.rows.Sweep()
	typed, entered := s.take(gtx, len(offers))
	s.scroll.Page(gtx)
	// A short page stands a little above the middle; a tall one scrolls.
	top := 22 + gtx.Metric.PxToDp(max(0, gtx.Constraints.Max.Y-gtx.Dp(640))/3)
	rows := []layout.Widget{kit.Inset(layout.Inset{Top: top, Left: 8, Right: 8, Bottom: 14}, welcomeHead(w))}
	for i, o := range offers {
		b, selected := s.rows.Get(o.key+o.title), s.selected == i+1
		if b.Clicked(gtx) || o.key != "" && typed == o.key || entered && selected {
			s.selected = 0
			o.run(gtx)
		}
		row := k.Tip(b, o.tip, "", k.Item(b, selected, offerRow(w, o)))
		if o.key == "" && offers[i-1].key != "" {
			row = kit.Column(0, kit.Inset(layout.Inset{Left: 8, Top: 16, Bottom: 5}, k.Label("CHOOSE ONE TO INSTALL").Heading().Layout), row)
		}
		rows = append(rows, row)
	}
	return kit.Focusable(s, k.Scroll(&s.scroll, len(rows), func(i int) layout.Widget {
		return kit.Align(layout.N, kit.Width(620, kit.Pad(12, 0, rows[i])))
	}))(gtx)
}

func offerRow(w shell.Host, o offer) layout.Widget {
	k := w.Kit()
	if o.key == "" {
		return kit.Pad(8, 4, kit.Row(12, kit.Fit(kit.Width(110, k.Label(o.title).Small().Layout)), kit.Grow(o.detail.Layout)))
	}
	return kit.Height(32, kit.Pad(8, 0, kit.Row(12,
		kit.Fit(kit.Width(22, kit.Align(layout.W, k.Keycap(o.key)))), kit.Fit(kit.Width(150, k.Label(o.title).Layout)), kit.Grow(o.detail.Layout))))
}

func welcomeHead(w shell.Host) layout.Widget {
	k := w.Kit()
	headline, advice := "Start an agent", "Press its key. It starts in "+paths.Short(w.Project().ID)+"."
	switch found := launcher.Startable(w.Snapshot().CLIs); {
	case !w.HasProject():
		headline, advice = "No project is open", "A project is the folder that your agents work in."
	case w.Snapshot().CLIs == nil:
		return kit.Column(6, k.Label(headline).Headline().Layout, k.Waiting("Looking for agent CLIs on your shell's PATH"))
	case len(found) == 0 || !found[0].IsAgent():
		headline, advice = "No agent CLI was found", "Choose one below, with a click or with ↓ and Enter, to install it."
	}
	return kit.Column(6, k.Label(headline).Headline().Layout, k.Label(advice).Muted().Wrap().Layout)
}
