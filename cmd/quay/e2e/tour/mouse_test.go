package tour

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"quay/assets"
	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/git/gittest"
)

// Where things are in a maximised window at scale 1.
var (
	projectName, newBrowserIcon, newTerminalIcon = image.Pt(30, 96), image.Pt(207, 95), image.Pt(231, 95)
	firstPanelRow, firstOffer                    = image.Pt(100, 126), image.Pt(700, 184)
	messagesEntry, memoryEntry                   = image.Pt(80, 818), image.Pt(80, 851)
	nextEntry, firstNextAction                   = image.Pt(80, 759), image.Pt(310, 845)
	allCommands, settingsIcon                    = image.Pt(1300, 887), image.Pt(1422, 887)
)

func (s *tour) click(at image.Point) { s.Click(at.X, at.Y) }

// confirm clicks a dialog's main button, and waits until the dialog has gone.
func (s *tour) confirm(name string, c color.NRGBA) {
	s.t.Helper()
	s.dialog(name)
	s.click(s.filled(name, c))
	s.waitDimmed("the dialog to close", false)
}

// fromMenu clicks a row of the menu that a click at the pointer opens.
func (s *tour) fromMenu(name string, at image.Point, button string, row int) {
	s.t.Helper()
	s.Pointer(at.X, at.Y, "click", button)
	s.WaitFor("the menu", func(screen image.Image) bool {
		return rig.CountPixels(screen, image.Rect(at.X+20, at.Y+52, at.X+390, at.Y+56), s.ui.Selected) > 1400
	})
	s.shot(name)
	s.click(at.Add(image.Pt(100, 65+30*row)))
}

// TestTheTourByMouse uses the keyboard only to enter text.
func TestTheTourByMouse(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	s := startTour(t, "dark", image.Pt(rig.ScreenWidth, rig.ScreenHeight), 1)
	q := s.q

	q.StandIns("claude", "codex")
	s.changes("the agents to be found", func() { s.click(firstOffer.Add(image.Pt(0, 4*32))) })
	s.click(firstOffer)
	agent := q.Find("claude").WaitText("Stand-in for").Agent()
	s.fromMenu("panel-menu", firstPanelRow, "3", 2)
	s.Type("builder")
	s.confirm("rename", s.ui.Accent)
	s.view("builder")

	q.Model.On("Round", model.Shell("true"), model.Say("Rounded."))
	s.Type("Round invoice totals\n")
	s.click(s.filled("Allow", s.ui.Warning))
	agent.WaitText("Rounded.")

	s.click(nextEntry)
	s.view("Next")
	s.click(firstNextAction)
	s.waitDimmed("Add to Next", true)
	s.Type("Retry webhooks")
	s.confirm("add-to-next", s.ui.Accent)
	s.waitNext("Retry webhooks")
	rig.MustCall(t, agent, "next_add", rig.ToolArgs{"title": "Drop the tax table"})
	s.click(s.filled("Review", s.ui.Accent))
	s.confirm("proposal", s.ui.Accent)
	s.waitNext("Drop the tax table")
	s.click(firstNextAction)
	s.confirm("run-next", s.ui.Accent)
	s.waitPanels(2)

	s.click(newTerminalIcon)
	s.confirm("new-terminal", s.ui.Accent)
	s.waitPanels(3)
	s.click(newBrowserIcon)
	s.waitPanels(4)
	s.Type(s.app + "\n")
	page := rig.WaitColour(s.Window, "the page", tourPage, true)
	pointer := image.Pt(page.Max.X-89, page.Min.Y-15)
	s.Pointer(pointer.X, pointer.Y)
	s.WaitFor("the tooltip", func(screen image.Image) bool { return rig.CountPixels(screen, page.Inset(8), s.ui.Raised) > 1000 })
	s.shot("tooltip")
	s.click(pointer)
	s.confirm("arm", s.ui.Armed)
	q.Wait("the panel to be armed", func() bool { return rig.BrowsersOf(q)[0].Driver != "" })

	s.click(firstPanelRow)
	s.view("builder")
	s.click(messagesEntry)
	s.view("Messages")
	s.Type("Are you there?")
	s.click(s.filled("Send", s.ui.Accent))
	rig.WantText(t, agent.WaitSubmitted(2)[1], "Are you there?")

	s.importCards()
	s.click(memoryEntry)
	s.view("Memory")
	s.changes("the matches", func() { s.Type("ledger") })
	s.click(s.filled("Continue", s.ui.Accent))
	s.confirm("continue-card", s.ui.Accent)
	rig.WantText(t, strings.Join(q.Find("codex").Agent().Launch().Args, " "), "Totals match the ledger")

	gittest.Write(t, q.Project, "a.txt", "1\n2\nthree\n")
	s.click(firstPanelRow)
	s.view("builder")
	s.click(allCommands)
	s.Type("changes\n")
	added := rig.WaitColour(s.Window, "the diff", s.ui.AddedFill, true)
	s.click(added.Min.Add(image.Pt(40, 8)))
	s.Type("Digits, please")
	s.changes("the comment", func() { s.click(s.filled("Add comment", s.ui.Accent)) })
	s.click(s.filled("Send", s.ui.Accent))
	s.confirm("send-comments", s.ui.Accent)
	rig.WantText(t, agent.WaitSubmitted(3)[2], "Digits, please")
	s.Key("Escape")
	s.view("builder")

	for count := len(q.Panels()) + 1; count <= 10; count++ {
		s.click(newTerminalIcon)
		s.confirm("another-terminal", s.ui.Accent)
		s.waitPanels(count)
	}
	s.shot("ten-panels")
	s.Pointer(firstPanelRow.X, firstPanelRow.Y, "click", "--repeat", "10", "--delay", "10", "4")
	s.click(firstPanelRow)
	s.view("builder")
	pid := agent.Info().PID
	s.click(allCommands)
	s.waitDimmed("the palette", true)
	s.changes("the matches", func() { s.Type("restart quay") })
	match := rig.WaitColour(s.Window, "the command", s.ui.Selected, true)
	s.shot("restart")
	s.restarting(func() { s.click(match.Min.Add(image.Pt(100, 12))) })
	s.shot("restarted")
	if now := agent.Info().PID; now != pid || len(q.Panels()) != 10 {
		t.Errorf("after a restart the builder is process %d, not %d, among %d panels", now, pid, len(q.Panels()))
	}

	s.fromMenu("projects", projectName, "3", 0)
	s.waitDimmed("Open a project", true)
	first := rig.WaitColour(s.Window, "the folders", s.ui.Selected, true)
	s.changes("the folder", func() { s.click(image.Pt(first.Min.X+100, first.Max.Y+15)) })
	s.confirm("open-project", s.ui.Accent)
	s.view(longProject)

	// A click outside the palette closes it.
	s.click(allCommands)
	s.waitDimmed("the palette", true)
	s.click(image.Pt(50, 500))
	s.waitDimmed("the palette to close", false)
	s.click(settingsIcon)
	s.dialog("settings")
	// The theme's button has the keyboard, and so the colour of the list's selected row.
	s.changes("the themes", func() { s.click(rig.AreaOf(s.Image(), s.ui.Selected).Min.Add(image.Pt(100, 12))) })
	rig.WaitColour(s.Window, "the preview", s.ui.AddedFill, true)
	s.click(rig.AreaOf(s.Image(), s.ui.Selected).Min.Add(image.Pt(100, 45)))
	rig.WaitColour(s.Window, "the dark preview to go", s.ui.AddedFill, false)
	s.shot("themes")
	s.click(s.filled("Choose", s.ui.Accent))
	rig.WaitColour(s.Window, "the light preview to go", assets.ThemeNamed("light").UI.AddedFill, false)
	s.click(s.filled("Save", s.ui.Accent))
	rig.WaitConfigHolds(q, "settings.toml", "light")
}
