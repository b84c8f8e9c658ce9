package e2e

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

// sizeProbe is a panel that keeps printing its terminal's size.
type sizeProbe struct {
	*rig.Panel
	q *rig.Quay
}

func openSizeProbe(q *rig.Quay, name string) sizeProbe {
	return sizeProbe{q.Open("command", name, `--command=while :; do printf '\033[H\033[2Jsize %s.' "$(stty size)"; sleep 0.2; done`), q}
}

func (p sizeProbe) waitColumns(what string, wanted func(columns int) bool) (columns int) {
	p.q.Wait(what, func() bool {
		var rows int
		_, err := fmt.Sscanf(p.Screen(), "size %d %d.", &rows, &columns)
		// 120 by 40 is the size of a terminal that no pane has shown yet.
		return err == nil && (rows != 40 || columns != 120) && wanted(columns)
	})
	return columns
}

func TestTheFirstScreenStartsAnAgentWithOneKey(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("codex", "gemini")
	w := q.Window()
	w.Screenshot("first-screen")
	// A digit does nothing until the search for CLIs has ended, and after the start it is typed into the agent.
	q.Wait("the key to start an agent", func() bool {
		w.Key("2")
		return len(q.Panels()) > 0
	})
	rig.WaitFocused(q, w, "gemini")
	if panels := q.Panels(); len(panels) != 1 || panels[0].Kind != "gemini" {
		t.Errorf("the second agent that was found is Gemini, but 2 opened %+v", panels)
	}
}

func TestTheFirstScreenTypesAnInstallCommandAndLeavesReturnToTheUser(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	q.WriteFile(filepath.Join(q.Bin, "npm"), "#!/bin/sh\necho \"npm got $*\"\n")
	w := q.Window()
	// The list of CLIs follows the five rows that have keys, once the search has ended.
	w.WaitFor("the CLIs to install", func(screen image.Image) bool {
		below := image.Rect(500, 400, 1200, 600)
		return rig.CountPixels(screen, below, rig.DarkUI.Background) < below.Dx()*below.Dy()
	})
	w.Key("Return", "Down", "Down", "Down", "Down", "Down", "Down", "Down", "Return")
	shell := q.Find("install-codex").WaitText("npm install -g @openai/codex")
	w.Type(" --typed-first\n")
	if shell.WaitText("npm got install -g @openai/codex --typed-first"); len(q.Panels()) != 1 {
		t.Errorf("the panels are %+v", q.Panels())
	}
}

func TestTheNewTerminalDialogKeepsWhatWasTypedAfterAnError(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	w := q.Window()
	w.Key("ctrl+shift+t")
	w.Type("aid\tthe builder\n")
	rig.WaitColour(w, "the dialog", rig.DarkUI.Outline, true)
	w.WaitFor("the error", func(screen image.Image) bool { return rig.CountPixels(screen, screen.Bounds(), rig.DarkUI.Danger) > 0 })
	w.Screenshot("new-terminal-missing-cli")

	w.Key("shift+Tab")
	w.Type("cl\t\t")
	w.Key("Right", "Tab", "space", "Tab")
	w.Type("--verbose\n")
	args := strings.Join(q.Find("the builder").Agent().Launch().Args, " ")
	if want := "--dangerously-skip-permissions --model claude-sonnet-5-5 --verbose "; !strings.Contains(args, want) {
		t.Errorf("Claude Code got %q, want it to hold %q", args, want)
	}
}

func TestTypingFollowsSplitsAndPaneKeysWithNoPause(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	w := q.Window()
	w.Type("secho one >> a\n")
	w.Key("ctrl+shift+d")
	w.Type("echo two >> b\n")
	w.Key("ctrl+shift+e")
	w.Type("echo three >> c\n")
	for _, step := range []struct{ key, word string }{
		{"ctrl+shift+Up", "up"}, {"ctrl+shift+Left", "left"}, {"alt+3", "third"}, {"ctrl+Tab", "next"}, {"ctrl+shift+Tab", "back"},
	} {
		w.Key(step.key)
		w.Type("echo " + step.word + "-$((1+1))\n")
	}
	want := map[string][]string{"shell": {"one", "left-2", "next-2"}, "shell-2": {"two", "up-2"}, "shell-3": {"three", "third-2", "back-2"}}
	for name, words := range want {
		for _, word := range words {
			q.Find(name).WaitText(word)
		}
	}
	for name := range want {
		for other, words := range want {
			for _, word := range words {
				if other != name && q.Find(name).Shows(word) {
					t.Errorf("%q was typed for %s and reached %s", word, other, name)
				}
			}
		}
	}
	w.Click(500, 400)
	rig.WaitFocused(q, w, "shell")
}

func TestDividersAndZoomResizeTheTerminals(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	w := q.Window()
	left, right := openSizeProbe(q, "left"), openSizeProbe(q, "right")
	half := right.waitColumns("half the width", func(columns int) bool { return columns < 80 })
	left.waitColumns("the other half", func(columns int) bool { return columns == half })

	pane := rig.AreaOf(w.WaitFor("the focused pane's frame", func(screen image.Image) bool {
		frame := rig.AreaOf(screen, rig.DarkUI.Accent)
		return !frame.Empty() && frame.Max.X < rig.ScreenWidth*2/3
	}), rig.DarkUI.Accent)
	// The frame's straight edge ends at its rounded corner, 7 pixels short of the 6-pixel gap.
	divider := image.Pt(pane.Max.X+9, 400)
	w.Drag(divider, divider.Add(image.Pt(240, 0)))
	wide := left.waitColumns("the left pane to grow by 240 pixels", func(columns int) bool { return columns >= half+25 })
	right.waitColumns("the right pane to shrink", func(columns int) bool { return columns <= half-25 })

	w.Key("ctrl+shift+z")
	left.waitColumns("the whole width", func(columns int) bool { return columns >= 2*half })
	w.Key("ctrl+shift+z")
	left.waitColumns("the dragged width again", func(columns int) bool { return columns >= wide && columns < 2*half })
}

func TestClosingABusyPanelAsksFirst(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	w := q.Window()
	busy := q.Open("command", "busy", "--command=cat")
	rig.WaitFocused(q, w, "busy")
	w.Key("ctrl+shift+w", "Escape")
	w.Type("still here\n")
	busy.WaitText("still here")

	rig.FromPalette(w, "rename")
	w.Type("kept\n")
	pid := q.Find("kept").Info().PID
	w.Key("ctrl+shift+w", "Return")
	q.Wait("the panel and its program to go", func() bool { return len(q.Panels()) == 0 && !rig.Alive(pid) })
}

func TestAPanesButtonActsOnThatPaneAndNotTheFocusedOne(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	w := q.Window()
	openSizeProbe(q, "focused")
	openSizeProbe(q, "clicked").waitColumns("a pane", func(int) bool { return true })
	w.Click(rig.ScreenWidth-23, 22)
	w.Key("Return")
	q.Wait("a panel to close", func() bool { return len(q.Panels()) == 1 })
	if left := q.Panels()[0].Name; left != "focused" {
		t.Errorf("the right pane's Close left %s", left)
	}
}

func TestAnExitedAgentIsResumedOrRelaunchedByKey(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	w := q.Window()
	agent := q.Agent("claude", "builder")
	agent.Submit("hello")
	agent.WaitSubmitted(1)
	q.WaitPrompt("claude", "hello")
	session := agent.Launch().SessionID
	for i, step := range []struct {
		key     string
		resumes bool
	}{{"ctrl+shift+r", true}, {"ctrl+shift+l", false}} {
		q.Exec("kill", fmt.Sprint(agent.WaitStatus("idle").Info().PID))
		agent.WaitStatus("exited")
		w.Key("Return", step.key)
		q.Wait("another launch", func() bool { return len(agent.Journal().Launches) == i+2 })
		if args := strings.Join(agent.Launch().Args, " "); strings.Contains(args, session) != step.resumes {
			t.Errorf("%s started the agent with %q; its session was %s", step.key, args, session)
		}
	}
	agent.WaitStatus("idle")
	w.Type("typed after the relaunch")
	agent.WaitText("typed after the relaunch")
}

func TestAgentsOutliveTheWindowUnlessStopped(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("codex")
	w := q.Window()
	pid := q.Agent("codex", "reviewer").Info().PID
	closeWindow := func(answer ...string) {
		w.Key("alt+F4")
		rig.WaitColour(w, "the question", rig.DarkUI.Outline, true)
		w.Screenshot("close-window")
		w.Key(answer...)
		q.Wait("the window to close", func() bool { return w.Title() == "" })
	}
	closeWindow("Return")
	q.Run()
	rig.WaitFocused(q, w, "reviewer")
	if now := q.Find("reviewer").Info().PID; now != pid {
		t.Errorf("the agent was process %d and is now %d", pid, now)
	}
	closeWindow("Tab", "Tab", "Return")
	q.Wait("the agent to end", func() bool { return !rig.Alive(pid) })
}

func TestADisplayThatIsMissingOrDeadGetsASentence(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	if said := q.Refused(); !strings.Contains(said, "There is no display") || !strings.Contains(said, "quay serve") {
		t.Errorf("with no display Quay said %q", said)
	}
	q.Env["DISPLAY"] = "not a display"
	if said := q.Refused("-e", "cat"); !strings.Contains(said, "The window could not be shown") {
		t.Errorf("with a dead display Quay said %q", said)
	}
}
